package io.skerry.server.namespace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Precondition;
import io.skerry.server.namespace.Inode.Directory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts objects into the tree and takes them out, making and removing the directories that their keys imply. */
final class Tree {
    private final Edit edit;
    private final BucketView view;

    /** A name on the way down a key. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Step(long directory, byte[] name, Entry entry) {}

    Tree(Edit edit) {
        this.edit = edit;
        this.view = edit.view;
    }

    void createRoot() {
        save(Inode.ROOT, newDirectory(Inode.ROOT));
    }

    void put(String key, StoredObject object, Precondition precondition) {
        byte[] path = key.getBytes(UTF_8);
        long directory = Inode.ROOT;
        byte[] name = Bytes.nameAt(path, 0);
        for (int at = name.length; at < path.length; at += name.length) {
            directory = directoryFor(directory, name);
            name = Bytes.nameAt(path, at);
        }
        StoredObject replaced = Bytes.isDirectory(name)
                ? mark(directoryFor(directory, name), object)
                : putFile(directory, name, object);
        // A refusal drops all of the command's changes, so it can come after them.
        Preconditions.check(precondition, replaced);
        if (replaced != null) {
            release(replaced);
        }
        edit.bucket.objects++;
        edit.bucket.bytes += object.size();
    }

    void delete(String key, Precondition precondition) {
        List<Step> steps = resolve(key.getBytes(UTF_8));
        if (steps.isEmpty()) {
            return;
        }
        long number = steps.getLast().entry().inode();
        Inode inode = view.inode(number);
        StoredObject object = inode.object();
        if (object == null) {
            return;
        }
        Preconditions.check(precondition, object);
        release(object);
        if (inode instanceof Directory directory && directory.entries() > 0) {
            save(number, directory.withObject(null, edit.now));
            return;
        }
        for (Step step : steps.reversed()) {
            Directory parent = unlink(step);
            if (parent.entries() > 0 || parent.object() != null) {
                return;
            }
        }
    }

    /** Empty if the key leads nowhere. */
    private List<Step> resolve(byte[] path) {
        List<Step> steps = new ArrayList<>();
        long directory = Inode.ROOT;
        for (int at = 0; at < path.length;) {
            byte[] name = Bytes.nameAt(path, at);
            Entry entry = view.entry(directory, name);
            if (entry == null) {
                return List.of();
            }
            steps.add(new Step(directory, name, entry));
            directory = entry.inode();
            at += name.length;
        }
        return steps;
    }

    private long directoryFor(long parent, byte[] name) {
        Entry entry = view.entry(parent, name);
        if (entry != null) {
            return entry.inode();
        }
        long number = create(newDirectory(parent));
        link(parent, name, number);
        return number;
    }

    private @Nullable StoredObject mark(long number, StoredObject object) {
        Directory directory = (Directory) view.inode(number);
        save(number, directory.withObject(object, edit.now));
        return directory.object();
    }

    /** Always makes a new inode, so that a reader of the old one never sees a mixture. */
    private @Nullable StoredObject putFile(long directory, byte[] name, StoredObject object) {
        long number = create(new Inode.File(Attributes.fresh(edit.bucket.fileMode, edit.bucket, edit.now), object));
        Entry old = view.entry(directory, name);
        if (old == null) {
            link(directory, name, number);
            return null;
        }
        StoredObject replaced = view.inode(old.inode()).object();
        edit.delete(edit.keys.inode(old.inode()));
        edit.put(edit.keys.entry(directory, name), new Entry(number, old.cookie()), Entry::write);
        touch(directory, 0);
        return replaced;
    }

    /** A new inode's number is above every cookie given out, so it serves as the entry's. */
    private void link(long directory, byte[] name, long newInode) {
        edit.put(edit.keys.entry(directory, name), new Entry(newInode, newInode), Entry::write);
        edit.put(edit.keys.cookie(directory, newInode), name);
        touch(directory, 1);
    }

    private Directory unlink(Step step) {
        edit.delete(edit.keys.inode(step.entry().inode()));
        edit.delete(edit.keys.entry(step.directory(), step.name()));
        edit.delete(edit.keys.cookie(step.directory(), step.entry().cookie()));
        return touch(step.directory(), -1);
    }

    private Directory touch(long number, int addedEntries) {
        Directory before = (Directory) view.inode(number);
        Directory after = before.withEntries(before.entries() + addedEntries, edit.now);
        save(number, after);
        return after;
    }

    private void release(StoredObject object) {
        new References(edit).release(object.content());
        edit.bucket.objects--;
        edit.bucket.bytes -= object.size();
    }

    private Directory newDirectory(long parent) {
        return new Directory(Attributes.fresh(edit.bucket.directoryMode, edit.bucket, edit.now), parent, 0, null);
    }

    private long create(Inode inode) {
        long number = edit.bucket.nextNumber();
        save(number, inode);
        return number;
    }

    private void save(long number, Inode inode) {
        edit.put(edit.keys.inode(number), inode, Inode::write);
    }
}
