package io.skerry.nfs.v3;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.Directories.Removal;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Linked;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.Renamed;
import io.skerry.nfs.common.FileTypes;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.common.Names;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;

/** The procedures that find, add and remove names. */
final class NameProcedures {
    private static final int UNCHECKED = 0;
    private static final int GUARDED = 1;

    private final Handles handles;

    NameProcedures(Handles handles) {
        this.handles = handles;
    }

    void lookup(Target directory, XdrReader in, XdrWriter out) {
        FileInfo file = find(directory, Names.read(in));
        out.writeOpaque(handleOf(directory, file));
        Attributes.writeOptional(out, directory, file);
        Attributes.writeOptional(out, directory, null);
    }

    void create(Target directory, XdrReader in, XdrWriter out) {
        String name = readNewName(in);
        switch (in.readChoice(3)) {
            case UNCHECKED -> createOrReuse(directory, name, Attributes.readNew(in), out);
            case GUARDED -> add(directory, name, NewFile.of(FileType.REGULAR, Attributes.readNew(in)), out);
            default -> add(directory, name, NewFile.exclusive(NewAttributes.NONE, in.readLong()), out);
        }
    }

    void makeDirectory(Target directory, XdrReader in, XdrWriter out) {
        add(directory, readNewName(in), NewFile.of(FileType.DIRECTORY, readWithoutSize(in)), out);
    }

    void makeSymlink(Target directory, XdrReader in, XdrWriter out) {
        String name = readNewName(in);
        NewAttributes attributes = readWithoutSize(in);
        int length = in.readCount(XdrReader.UNLIMITED, 1);
        if (length > FileLimits.SYMLINK_BYTES) {
            throw new NfsException(NfsStatus.NAMETOOLONG);
        }
        add(directory, name, NewFile.symlink(attributes, in.readFixed(length)), out);
    }

    void makeNode(Target directory, XdrReader in, XdrWriter out) {
        String name = readNewName(in);
        FileType type = FileTypes.of(in.readInt());
        add(directory, name, switch (type) {
            case BLOCK_DEVICE, CHARACTER_DEVICE -> NewFile.device(type, readWithoutSize(in), in.readLong());
            case SOCKET, FIFO -> NewFile.of(type, readWithoutSize(in));
            case REGULAR, DIRECTORY, SYMLINK -> throw new NfsException(NfsStatus.BADTYPE);
        }, out);
    }

    void remove(Target directory, Removal expected, XdrReader in, XdrWriter out) {
        Attributes.writeChange(out, directory,
                directory.volume().directories().remove(directory.user(), directory.inode(), Names.read(in), expected));
    }

    void rename(Target from, XdrReader in, XdrWriter out) {
        String fromName = Names.read(in);
        long to = readSecondHandle(from, in);
        Renamed renamed = from.volume().directories().rename(from.user(), from.inode(), fromName, to, Names.read(in),
                true);
        Attributes.writeChange(out, from, renamed.from());
        Attributes.writeChange(out, from, renamed.to());
    }

    void link(Target file, XdrReader in, XdrWriter out) {
        long directory = readSecondHandle(file, in);
        String name = readNewName(in);
        Linked linked = file.volume().directories().link(file.user(), file.get().inode(), directory, name);
        Attributes.writeOptional(out, file, linked.file());
        Attributes.writeChange(out, file, linked.directory());
    }

    private void add(Target directory, String name, NewFile file, XdrWriter out) {
        Linked linked = directory.volume().directories().create(directory.user(), directory.inode(), name, file);
        writeCreated(directory, linked.file(), out);
        Attributes.writeChange(out, directory, linked.directory());
    }

    /** As in {@code open(O_CREAT)}, a file that exists takes the size and no other attribute. */
    private void createOrReuse(Target directory, String name, NewAttributes attributes, XdrWriter out) {
        try {
            add(directory, name, NewFile.of(FileType.REGULAR, attributes), out);
        } catch (StoreException e) {
            if (e.refusal() != Refusal.FILE_EXISTS) {
                throw e;
            }
            writeCreated(directory, reuse(directory, name, attributes), out);
            Attributes.writeUnknownChange(out, directory, null);
        }
    }

    private static FileInfo reuse(Target directory, String name, NewAttributes attributes) {
        try {
            FileInfo file = find(directory, name);
            if (file.type() != FileType.REGULAR) {
                throw new NfsException(NfsStatus.EXIST);
            }
            return attributes.size() == null
                    ? file
                    : directory.volume().inodes()
                            .set(directory.user(), file.inode(), NewAttributes.NONE.withSize(attributes.size()), null)
                            .after();
        } catch (StoreException e) {
            if (e.refusal() == Refusal.NO_SUCH_FILE) {
                throw new NfsException(NfsStatus.DELAY, "The file was removed while it was being opened");
            }
            throw e;
        }
    }

    private void writeCreated(Target directory, FileInfo file, XdrWriter out) {
        out.writeBoolean(true).writeOpaque(handleOf(directory, file));
        Attributes.writeOptional(out, directory, file);
    }

    private byte[] handleOf(Target directory, FileInfo file) {
        return handles.encode(Handle.of(directory.handle().volume(), file.inode()));
    }

    /** Returns its inode. Being of the same volume, it needs no other admission. */
    private long readSecondHandle(Target first, XdrReader in) {
        Handle second = handles.decode(in.readOpaque(Nfs3Program.HANDLE_BYTES));
        if (second.kind() != Handle.Kind.ORDINARY) {
            throw new NfsException(NfsStatus.BADHANDLE);
        }
        if (second.volume() != first.handle().volume()) {
            throw new NfsException(NfsStatus.XDEV);
        }
        return second.inode();
    }

    private static FileInfo find(Target directory, String name) {
        return directory.volume().directories().lookup(directory.user(), directory.inode(), name);
    }

    private static String readNewName(XdrReader in) {
        String name = Names.read(in);
        if (name.equals(".") || name.equals("..")) {
            throw new NfsException(NfsStatus.EXIST);
        }
        return name;
    }

    /** Some clients send a size of 0 with whatever they create. */
    private static NewAttributes readWithoutSize(XdrReader in) {
        NewAttributes attributes = Attributes.readNew(in);
        return Long.valueOf(0).equals(attributes.size()) ? attributes.withSize(null) : attributes;
    }
}
