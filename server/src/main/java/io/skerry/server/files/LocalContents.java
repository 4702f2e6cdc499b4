package io.skerry.server.files;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.Change;
import io.skerry.api.file.Contents;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileMap;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.Run;
import io.skerry.api.file.User;
import io.skerry.api.file.Written;
import io.skerry.api.setting.Encryption;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.FileCommand;
import io.skerry.server.namespace.FileLookup;
import io.skerry.server.namespace.Located;
import io.skerry.server.namespace.Permissions;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.store.Bucket;
import io.skerry.server.store.Requests;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The bytes of regular files. */
final class LocalContents implements Contents {
    private static final int RUNS_PER_LOOKUP = ShardCommand.MAX_REFERENCES - 1;

    private final Home home;
    private final WriteBuffer buffer;
    private final Patcher patcher;
    private final StoredBytes stored;
    private final ReadAhead readAhead;

    LocalContents(Home home, WriteBuffer buffer, Patcher patcher, StoredBytes stored, ReadAhead readAhead) {
        this.home = home;
        this.buffer = buffer;
        this.patcher = patcher;
        this.stored = stored;
        this.readAhead = readAhead;
    }

    @Override
    public FileInfo read(User user, long inode, long offset, ByteBuffer into) {
        FileRules.checkStart(offset, 0);
        FileRules.checkTransfer(into);
        DirtyFile dirty = buffer.find(home, inode);
        int start = into.position();
        if (dirty != null) {
            long retired = dirty.retired();
            FileLookup.Read.State state = readStored(user, inode, offset, into);
            FileInfo shown = dirty.overlay(state, retired, offset, into, start);
            if (shown != null) {
                return shown;
            }
            buffer.settle(dirty);
            into.position(start);
        }
        return readStored(user, inode, offset, into).info();
    }

    @Override
    public Written write(User user, long inode, long offset, ByteBuffer bytes, long fence) {
        FileRules.checkTransfer(bytes);
        FileRules.checkRange(offset, bytes.remaining());
        boolean changes = bytes.hasRemaining();
        long end = offset + bytes.remaining();
        return buffer.write(home, inode, offset, bytes, () -> {
            FileLookup.Read.State state = changes ? writable(user, inode) : permitted(user, inode, FileInfo.WRITE);
            if (changes) {
                state.allowance().checkGrowth(end - state.info().size());
            }
            if (fence != UNFENCED && fence != state.info().fence()) {
                throw new StoreException(Refusal.FENCED, "The write was sent under a layout that has been given up");
            }
            return state;
        });
    }

    @Override
    public Written commit(long inode) {
        FileInfo landed = buffer.flush(home, inode);
        FileInfo file = landed != null ? landed : buffer.attributesOf(home, inode);
        Permissions.requireRegular(file);
        return new Written(new Change(file, file), buffer.verifierOf(home, inode));
    }

    @Override
    public Change append(User user, long inode, ByteBuffer bytes) {
        FileRules.checkTransfer(bytes);
        if (!bytes.hasRemaining()) {
            return write(user, inode, 0, bytes, UNFENCED).file();
        }
        buffer.checkRoom(bytes.remaining());
        buffer.flush(home, inode);
        return patcher.append(home.bucket(), writable(user, inode), bytes);
    }

    @Override
    public Change deallocate(User user, long inode, long offset, long length) {
        FileRules.checkRange(offset, length);
        buffer.flush(home, inode);
        FileInfo file = writable(user, inode).info();
        long within = Math.min(length, file.size() - offset);
        return within <= 0 ? new Change(file, file) : patcher.punch(home.bucket(), inode, offset, within);
    }

    @Override
    public long copy(User user, long from, long fromOffset, long to, long toOffset, long length) {
        FileRules.checkStart(fromOffset, length);
        buffer.flush(home, from);
        buffer.flush(home, to);
        long wanted = Math.clamp(permitted(user, from, FileInfo.READ).info().size() - fromOffset, 0, length);
        FileRules.checkRange(toOffset, wanted);
        FileRules.require(from != to || Math.abs(toOffset - fromOffset) >= wanted, "The ranges overlap");
        writable(user, to);
        long done = 0;
        while (done < wanted) {
            // Sharing takes rows, and a file that is copied onto its own end doubles them.
            buffer.checkRoom(0);
            long copied = copySome(from, fromOffset + done, to, toOffset + done, wanted - done);
            if (copied == 0) {
                break;
            }
            done += copied;
        }
        return done;
    }

    @Override
    public FileMap map(User user, long inode, long offset, long length) {
        FileRules.checkStart(offset, length);
        buffer.settle(buffer.find(home, inode));
        FileLookup.Read.State state = home.bucket().read(new FileLookup.Read(inode, offset, length, RUNS_PER_LOOKUP));
        Permissions.requireContent(user, state.info(), FileInfo.READ);
        long within = Math.min(length, state.info().size() - offset);
        List<Run> runs = new ArrayList<>();
        if (state.content() instanceof Content.Inline && within > 0) {
            runs.add(new Run(offset, within, false));
        }
        long at = offset;
        for (Located located : state.runs()) {
            boolean isHole = located instanceof Located.Hole;
            long start = !runs.isEmpty() && runs.getLast().isHole() == isHole ? runs.removeLast().offset() : at;
            at += located.length();
            runs.add(new Run(start, at - start, isHole));
        }
        return new FileMap(state.info(), runs);
    }

    @Override
    public FileInfo fence(long inode, long fence) {
        home.bucket().call(new FileCommand.RaiseFence(inode, fence));
        return buffer.attributesOf(home, inode);
    }

    private FileLookup.Read.State readStored(User user, long inode, long offset, ByteBuffer into) {
        Bucket bucket = home.bucket();
        int length = into.remaining();
        while (true) {
            FileLookup.Read.State state = StoredBytes.locate(bucket, inode, offset, length);
            Permissions.requireContent(user, state.info(), FileInfo.READ);
            state.allowance().checkReadable();
            readAhead.note(bucket, state.info(), offset, length);
            if (stored.read(bucket, state, offset, into)) {
                return state;
            }
        }
    }

    /** Returns 0 if the source has been cut short meanwhile. */
    private long copySome(long from, long fromOffset, long to, long toOffset, long length) {
        Bucket bucket = home.bucket();
        FileLookup.Read.State source = bucket.read(new FileLookup.Read(from, fromOffset, length, RUNS_PER_LOOKUP));
        if (source.allowance().sealing() != Encryption.Kind.BUCKET) {
            throw new StoreException(Refusal.NOT_PERMITTED,
                    "The chunks of an object under a named or a customer key cannot be shared with a file");
        }
        if (source.content() instanceof Content.Inline) {
            ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(length, Content.Inline.MAX_BYTES));
            stored.read(bucket, source, fromOffset, bytes);
            if (bytes.flip().hasRemaining()) {
                patcher.write(bucket, to, toOffset, bytes);
            }
            return bytes.limit();
        }
        return source.runs().isEmpty() ? 0 : patcher.share(bucket, to, toOffset, source.runs());
    }

    private FileLookup.Read.State permitted(User user, long inode, int wanted) {
        FileLookup.Read.State state = home.stateOf(inode);
        Permissions.requireContent(user, state.info(), wanted);
        return state;
    }

    /** A program loses its privileges before its bytes change. */
    private FileLookup.Read.State writable(User user, long inode) {
        FileLookup.Read.State state = permitted(user, inode, FileInfo.WRITE);
        state.allowance().checkWritable();
        FileInfo file = state.info();
        int mode = Permissions.withoutPrivileges(file.mode());
        if (user.isRoot() || mode == file.mode()) {
            return state;
        }
        try {
            Requests.aside(() -> patcher.set(home.bucket(), User.ROOT, inode, NewAttributes.NONE.withMode(mode),
                    file.changed()));
        } catch (StoreException e) {
            if (e.refusal() != Refusal.PRECONDITION_FAILED) {
                throw e;
            }
        }
        state = permitted(user, inode, FileInfo.WRITE);
        if (Permissions.withoutPrivileges(state.info().mode()) != state.info().mode()) {
            throw new StoreException(Refusal.BUSY, "The file's attributes keep changing: try again");
        }
        return state;
    }
}
