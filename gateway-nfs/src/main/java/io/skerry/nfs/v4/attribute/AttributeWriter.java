package io.skerry.nfs.v4.attribute;

import io.skerry.api.file.Change;
import io.skerry.api.file.FileLimits;
import io.skerry.nfs.common.FileTypes;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.state.Layout;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Encodes attributes. Owners are numbers in decimal, as under AUTH_SYS they may be. */
public final class AttributeWriter {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    /** There is no limit on files, but {@code df -i} wants a number. */
    private static final long FREE_FILES = 1L << 40;

    private final Handles handles;
    private final Duration lease;
    private final BooleanSupplier offersLayouts;

    public AttributeWriter(Handles handles, Duration lease, BooleanSupplier offersLayouts) {
        this.handles = handles;
        this.lease = lease;
        this.offersLayouts = offersLayouts;
    }

    /** Writes a bitmap and the values. Attributes that are not supported are left out. */
    public void write(Described file, Bitmap wanted, int minorVersion, XdrWriter out) {
        wanted.write(out);
        int length = out.reserveInt();
        writeValues(file, wanted, minorVersion, out);
        out.setLength(length);
    }

    public void writeValues(Described file, Bitmap wanted, int minorVersion, XdrWriter out) {
        for (Attribute attribute : wanted.attributes()) {
            writeValue(file, attribute, minorVersion, out);
        }
    }

    /** What a directory or a file was before and after an operation, with nothing else in between. */
    public static void writeChange(Change change, XdrWriter out) {
        out.writeBoolean(true).writeLong(change.before().change()).writeLong(change.after().change());
    }

    private XdrWriter writeValue(Described file, Attribute attribute, int minorVersion, XdrWriter out) {
        return switch (attribute) {
            case SUPPORTED_ATTRS -> writeBitmap(Bitmap.supportedIn(minorVersion), out);
            case SUPPATTR_EXCLCREAT -> writeBitmap(Bitmap.SETTABLE, out);
            case TYPE -> out.writeInt(FileTypes.numberOf(file.info().type()));
            case CHANGE -> out.writeLong(file.info().change());
            case SIZE -> out.writeLong(file.info().size());
            case FSID -> out.writeLong(file.handle().volume()).writeLong(isExported(file) ? 1 : 0);
            case FILEHANDLE -> out.writeOpaque(handles.encode(file.handle()));
            case FILEID -> out.writeLong(file.info().inode());
            case MOUNTED_ON_FILEID -> out.writeLong(file.mountedOn());
            case MODE -> out.writeInt(file.info().mode());
            case NUMLINKS -> out.writeInt(file.info().links());
            case OWNER -> out.writeString(Integer.toUnsignedString(file.info().uid()));
            case OWNER_GROUP -> out.writeString(Integer.toUnsignedString(file.info().gid()));
            case RAWDEV -> out.writeLong(file.info().device());
            case SPACE_USED -> out.writeLong(file.info().storedBytes());
            case TIME_ACCESS -> writeTime(file.info().accessed(), out);
            case TIME_METADATA -> writeTime(file.info().changed(), out);
            case TIME_MODIFY -> writeTime(file.info().modified(), out);
            case FILES_AVAIL, FILES_FREE -> out.writeLong(FREE_FILES);
            case FILES_TOTAL -> out.writeLong(FREE_FILES + file.space().files());
            case SPACE_AVAIL, SPACE_FREE -> out.writeLong(file.space().freeBytes());
            case SPACE_TOTAL -> out.writeLong(file.space().totalBytes());
            case LEASE_TIME -> out.writeInt((int) Math.max(1, lease.toSeconds()));
            case FS_LAYOUT_TYPES -> isExported(file) && offersLayouts.getAsBoolean()
                    ? out.writeInt(1).writeInt(Layout.FLEX_FILES)
                    : out.writeInt(0);
            case MAXFILESIZE -> out.writeLong(FileLimits.FILE_BYTES);
            case MAXLINK -> out.writeInt(FileLimits.LINKS);
            case MAXNAME -> out.writeInt(FileLimits.NAME_BYTES);
            case MAXREAD, MAXWRITE -> out.writeLong(RpcProgram.PAYLOAD_BYTES);
            case TIME_DELTA -> writeTime(1, out);
            case CLONE_BLKSIZE -> out.writeInt(1);
            case FH_EXPIRE_TYPE, RDATTR_ERROR, ACLSUPPORT -> out.writeInt(0);
            case NAMED_ATTR, CASE_INSENSITIVE -> out.writeBoolean(false);
            case LINK_SUPPORT, SYMLINK_SUPPORT, UNIQUE_HANDLES, CANSETTIME, CASE_PRESERVING, CHOWN_RESTRICTED,
                    HOMOGENEOUS, NO_TRUNC, XATTR_SUPPORT ->
                out.writeBoolean(true);
            case TIME_ACCESS_SET, TIME_MODIFY_SET -> throw new IllegalArgumentException(attribute + " cannot be read");
        };
    }

    private static boolean isExported(Described file) {
        return file.handle().kind() != Handle.Kind.PSEUDO_ROOT;
    }

    private static XdrWriter writeBitmap(Bitmap bitmap, XdrWriter out) {
        bitmap.write(out);
        return out;
    }

    private static XdrWriter writeTime(long nanos, XdrWriter out) {
        return out.writeLong(Math.floorDiv(nanos, NANOS_PER_SECOND))
                .writeInt((int) Math.floorMod(nanos, NANOS_PER_SECOND));
    }
}
