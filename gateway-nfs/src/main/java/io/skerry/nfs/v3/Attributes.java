package io.skerry.nfs.v3;

import io.skerry.api.file.Change;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.NewAttributes;
import io.skerry.nfs.common.FileTypes;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import org.jspecify.annotations.Nullable;

/** Attributes on the wire. */
final class Attributes {
    /** The size of {@code post_op_attr}, when it is present. */
    static final int OPTIONAL_BYTES = 88;

    private static final long SECOND = 1_000_000_000;
    private static final long LAST_TIME = (1L << Integer.SIZE) * SECOND - 1;
    private static final int DONT_CHANGE = 0;
    private static final int SET_TO_SERVER_TIME = 1;

    private Attributes() {}

    /** {@code fattr3}. */
    static void write(XdrWriter out, Target target, FileInfo file) {
        out.writeInt(FileTypes.numberOf(file.type())).writeInt(file.mode()).writeInt(file.links()).writeInt(file.uid())
                .writeInt(file.gid()).writeLong(file.size()).writeLong(file.storedBytes()).writeLong(file.device())
                .writeLong(target.handle().volume()).writeLong(file.inode());
        writeTime(out, file.accessed());
        writeTime(out, file.modified());
        writeTime(out, changeTimeOf(file));
    }

    /**
     * Linux keeps a file's pages for as long as this stays the same, and a node whose clock is behind leaves the stored
     * time as it is. The change counter is that time too, except that it grows whatever the clocks say.
     */
    static long changeTimeOf(FileInfo file) {
        return file.change();
    }

    /** {@code post_op_attr}. */
    static void writeOptional(XdrWriter out, Target target, @Nullable FileInfo file) {
        out.writeBoolean(file != null);
        if (file != null) {
            write(out, target, file);
        }
    }

    /** {@code wcc_data}. A client whose cache matches the state before knows that the change was all its own. */
    static void writeChange(XdrWriter out, Target target, Change change) {
        out.writeBoolean(true).writeLong(change.before().size());
        writeTime(out, change.before().modified());
        writeTime(out, changeTimeOf(change.before()));
        writeOptional(out, target, change.after());
    }

    /** {@code wcc_data} that makes no claim about the state before. */
    static void writeUnknownChange(XdrWriter out, Target target, @Nullable FileInfo after) {
        writeOptional(out.writeBoolean(false), target, after);
    }

    /** {@code sattr3}. */
    static NewAttributes readNew(XdrReader in) {
        Integer mode = in.readBoolean() ? in.readInt() & 07777 : null;
        Integer uid = in.readBoolean() ? in.readInt() : null;
        Integer gid = in.readBoolean() ? in.readInt() : null;
        Long size = in.readBoolean() ? in.readLong() : null;
        if (size != null && size < 0) {
            throw new NfsException(NfsStatus.FBIG);
        }
        return new NewAttributes(mode, uid, gid, size, readNewTime(in), readNewTime(in));
    }

    static long readTime(XdrReader in) {
        long seconds = in.readUnsignedInt();
        long nanos = in.readUnsignedInt();
        if (nanos >= SECOND) {
            throw new NfsException(NfsStatus.INVAL, "A time has over a second of nanoseconds");
        }
        return seconds * SECOND + nanos;
    }

    /** A time before 1970 or after 2106, which other protocols can set, shows as the nearest that fits. */
    static void writeTime(XdrWriter out, long nanos) {
        long fitting = Math.clamp(nanos, 0, LAST_TIME);
        out.writeInt((int) (fitting / SECOND)).writeInt((int) (fitting % SECOND));
    }

    private static @Nullable Long readNewTime(XdrReader in) {
        return switch (in.readChoice(3)) {
            case DONT_CHANGE -> null;
            case SET_TO_SERVER_TIME -> NewAttributes.NOW;
            default -> readTime(in);
        };
    }
}
