package io.skerry.nfs.v3;

import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.Space;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;

/** The procedures that describe a file or its file system. */
final class InodeProcedures {
    private static final int ACCESS_READ = 0x01;
    private static final int ACCESS_LOOKUP = 0x02;
    private static final int ACCESS_MODIFY = 0x04;
    private static final int ACCESS_EXTEND = 0x08;
    private static final int ACCESS_DELETE = 0x10;
    private static final int ACCESS_EXECUTE = 0x20;

    private static final int FSF_LINK = 0x01;
    private static final int FSF_SYMLINK = 0x02;
    private static final int FSF_HOMOGENEOUS = 0x08;
    private static final int FSF_CANSETTIME = 0x10;
    private static final int BLOCK_BYTES = 4096;
    /** There is no limit on files, and no way to say so. */
    private static final long FREE_FILES = 1L << 40;

    private InodeProcedures() {}

    static void getAttributes(Target target, XdrWriter out) {
        Attributes.write(out, target, target.get());
    }

    static void setAttributes(Target target, XdrReader in, XdrWriter out) {
        NewAttributes attributes = Attributes.readNew(in);
        Long guard = in.readBoolean() ? Attributes.readTime(in) : null;
        FileInfo file = target.get();
        if (guard != null && guard != Attributes.changeTimeOf(file)) {
            throw new NfsException(NfsStatus.NOT_SYNC);
        }
        Long ifChanged = guard == null ? null : file.changed();
        Attributes.writeChange(out, target,
                target.volume().inodes().set(target.user(), file.inode(), attributes, ifChanged));
    }

    static void access(Target target, XdrReader in, XdrWriter out) {
        int wanted = in.readInt();
        FileInfo file = target.get();
        int granted = file.allows(target.user(), FileInfo.READ) ? ACCESS_READ : 0;
        if (file.allows(target.user(), FileInfo.EXECUTE)) {
            granted |= file.isDirectory() ? ACCESS_LOOKUP : ACCESS_EXECUTE;
        }
        int toModify = file.isDirectory() ? FileInfo.WRITE | FileInfo.EXECUTE : FileInfo.WRITE;
        if (!target.readOnly() && file.allows(target.user(), toModify)) {
            granted |= ACCESS_MODIFY | ACCESS_EXTEND | (file.isDirectory() ? ACCESS_DELETE : 0);
        }
        Attributes.writeOptional(out, target, file);
        out.writeInt(wanted & granted);
    }

    static void readLink(Target target, XdrWriter out) {
        Attributes.writeOptional(out, target, target.get());
        out.writeOpaque(target.volume().inodes().readLink(target.inode()));
    }

    static void fileSystemStatus(Target target, XdrWriter out) {
        Attributes.writeOptional(out, target, target.get());
        Space space = target.volume().space();
        out.writeLong(space.totalBytes()).writeLong(space.freeBytes()).writeLong(space.freeBytes());
        out.writeLong(space.files() + FREE_FILES).writeLong(FREE_FILES).writeLong(FREE_FILES);
        out.writeInt(0); // the seconds for which this stays true
    }

    static void fileSystemInfo(Target target, XdrWriter out) {
        Attributes.writeOptional(out, target, target.get());
        // The greatest size, the best size and the unit: of a READ, and then of a WRITE.
        out.writeInt(RpcProgram.PAYLOAD_BYTES).writeInt(RpcProgram.PAYLOAD_BYTES).writeInt(BLOCK_BYTES);
        out.writeInt(RpcProgram.PAYLOAD_BYTES).writeInt(RpcProgram.PAYLOAD_BYTES).writeInt(BLOCK_BYTES);
        out.writeInt(Listing.REPLY_BYTES).writeLong(FileLimits.FILE_BYTES);
        Attributes.writeTime(out, 1); // the precision of times
        out.writeInt(FSF_LINK | FSF_SYMLINK | FSF_HOMOGENEOUS | FSF_CANSETTIME);
    }

    static void pathConfiguration(Target target, XdrWriter out) {
        Attributes.writeOptional(out, target, target.get());
        out.writeInt(FileLimits.LINKS).writeInt(FileLimits.NAME_BYTES);
        out.writeBoolean(true); // long names are refused
        out.writeBoolean(true); // only root gives files away
        out.writeBoolean(false).writeBoolean(true); // case is not ignored, and is kept
    }
}
