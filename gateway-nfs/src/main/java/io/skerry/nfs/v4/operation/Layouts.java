package io.skerry.nfs.v4.operation;

import io.skerry.api.file.FileInfo;
import io.skerry.api.file.Share;
import io.skerry.api.file.User;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.attribute.Bitmap;
import io.skerry.nfs.v4.state.Device;
import io.skerry.nfs.v4.state.HeldFile;
import io.skerry.nfs.v4.state.Layout;
import io.skerry.nfs.v4.state.State;
import io.skerry.nfs.v4.state.Stateid;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Hands out flex files layouts, after RFC 8435. A layout is for a whole file and names one data server, which speaks
 * version 3 and knows nothing of opens: what the bearer may do is in the handle.
 */
final class Layouts {
    static final int READ = 1;
    static final int READ_WRITE = 2;
    static final int ANY_MODE = 3;
    static final long WHOLE_FILE = -1;

    /** The most that a result takes, with owners of ten digits. */
    private static final int LAYOUT_BYTES = 200;
    private static final int DATA_SERVER_VERSION = 3;

    private Layouts() {}

    static void get(Compound compound, XdrReader in, XdrWriter out) {
        in.readBoolean(); // whether to call back when a layout becomes available
        readType(in);
        int mode = in.readInt();
        checkRange(in.readLong(), in.readLong(), in.readLong());
        Stateid shown = compound.readStateid(in);
        long mostBytes = in.readUnsignedInt();
        if (mode != READ && mode != READ_WRITE) {
            throw new NfsException(NfsStatus.BADIOMODE);
        }
        if (mostBytes < LAYOUT_BYTES) {
            throw new NfsException(NfsStatus.TOOSMALL);
        }
        compound.requireRoom(out, LAYOUT_BYTES);
        ExportedFile file = compound.current().exported(NfsStatus.WRONG_TYPE);
        State state = Stateids.findAnyVersion(compound, file, shown, State.class);
        compound.client().holdings().change(state, held -> {
            checkUse(held, file, mode);
            if (mode == READ_WRITE && !compound.client().getsWriteLayouts()) {
                // Linux then writes through this gateway, and asks no more for this file and mode for two minutes.
                throw new NfsException(NfsStatus.LAYOUTUNAVAILABLE);
            }
            Layout earlier = held.layout();
            if (earlier != null && !earlier.equals(state)) {
                earlier.fence(); // The client has forgotten it, and may have given up on writes under it.
            }
            Device device = compound.services().devices()
                    .choose(file.volume().id(), file.inode(), compound.client().suspects(),
                            earlier == null ? null : earlier.device())
                    .orElseThrow(() -> new NfsException(NfsStatus.LAYOUTUNAVAILABLE));
            Layout layout = held.layoutAt(device);
            byte[] handle = compound.services().handles().encode(layout.grant(device, mode == READ_WRITE));
            out.writeBoolean(true); // It goes back with the last close.
            compound.produce(layout.id(), out);
            out.writeInt(1).writeLong(0).writeLong(WHOLE_FILE).writeInt(mode).writeInt(Layout.FLEX_FILES);
            writeBody(device, handle, file.user(), out);
        });
    }

    static void describeDevice(Compound compound, XdrReader in, XdrWriter out) {
        Device.Id id = Device.Id.read(in);
        readType(in);
        long mostBytes = in.readUnsignedInt();
        Bitmap.skip(in); // the changes that the client would like to hear of
        Device device = compound.services().devices().find(id).orElseThrow(() -> new NfsException(NfsStatus.NOENT));
        int start = out.position();
        int length = out.writeInt(Layout.FLEX_FILES).reserveInt();
        if (mostBytes > 0) {
            writeAddress(device.address(), out.writeInt(1));
            out.writeInt(1).writeInt(DATA_SERVER_VERSION).writeInt(0).writeInt(RpcProgram.PAYLOAD_BYTES)
                    .writeInt(RpcProgram.PAYLOAD_BYTES).writeBoolean(false);
            out.setLength(length);
        }
        int bytes = out.position() - start;
        if (mostBytes > 0 && bytes > mostBytes) {
            throw new Failure(NfsStatus.TOOSMALL, details -> details.writeInt(bytes));
        }
        Bitmap.EMPTY.write(out);
    }

    /** The data server has committed the size and the times with the bytes, so there is nothing left to set. */
    static void commit(Compound compound, XdrReader in, XdrWriter out) {
        in.readLong(); // the offset
        in.readLong(); // the length
        boolean isReclaim = in.readBoolean();
        Stateid shown = compound.readStateid(in);
        if (in.readBoolean()) {
            in.readLong(); // the last byte written
        }
        if (in.readBoolean()) {
            in.readLong(); // the time of that
            in.readInt();
        }
        readType(in);
        in.skipOpaque(XdrReader.UNLIMITED);
        ExportedFile file = compound.current().exported(NfsStatus.WRONG_TYPE);
        if (isReclaim) {
            compound.client().admitClaim(true);
        } else if (!isForWriting(compound.client().holdings().layoutOf(file.volume(), file.inode()), shown)) {
            // Linux may ask after it has returned the layout. It passes over this status, but fails on BAD_STATEID.
            throw new NfsException(NfsStatus.BADLAYOUT);
        }
        file.forgetAttributes();
        out.writeBoolean(false);
    }

    static void readType(XdrReader in) {
        if (in.readInt() != Layout.FLEX_FILES) {
            throw new NfsException(NfsStatus.UNKNOWN_LAYOUTTYPE);
        }
    }

    private static boolean isForWriting(@Nullable Layout layout, Stateid shown) {
        return layout != null && layout.id().withVersion(shown.version()).equals(shown) && layout.writes();
    }

    private static void checkRange(long offset, long length, long leastLength) {
        if (Long.compareUnsigned(length, leastLength) < 0 || overflows(offset, length)
                || overflows(offset, leastLength)) {
            throw new NfsException(NfsStatus.INVAL, "A range is shorter than its least length, or ends too late");
        }
    }

    private static boolean overflows(long offset, long length) {
        return length != WHOLE_FILE && Long.compareUnsigned(offset + length, offset) < 0;
    }

    /** Every layout lets its bearer read. */
    private static void checkUse(HeldFile held, ExportedFile file, int mode) {
        if (mode == READ_WRITE) {
            file.admission().requireWritable();
            if (!held.isOpenFor(Share::writes)) {
                throw new NfsException(NfsStatus.BADIOMODE);
            }
        }
        if (!held.isOpenFor(Share::reads) && file.info().uid() != file.user().uid()
                && !file.info().allows(file.user(), FileInfo.READ)) {
            throw new NfsException(NfsStatus.LAYOUTUNAVAILABLE);
        }
    }

    /**
     * No flag is set. The client must be free to write through this gateway when no data server answers. And it is only
     * for the sake of LAYOUTCOMMIT that Linux commits its writes before it asks here to copy a file or to seek in it.
     */
    private static void writeBody(Device device, byte[] handle, User user, XdrWriter out) {
        int length = out.reserveInt();
        out.writeLong(0).writeInt(1).writeInt(1); // no stripes, and one mirror of one server
        device.id().write(out);
        out.writeInt(1); // its efficiency
        Stateid.ANONYMOUS.write(out);
        out.writeInt(1).writeOpaque(handle);
        out.writeString(Integer.toUnsignedString(user.uid())).writeString(Integer.toUnsignedString(user.gid()));
        out.writeInt(0).writeInt(0); // the flags, and no hint at how often to send statistics
        out.setLength(length);
    }

    /** As a universal address, after RFC 5665. */
    private static void writeAddress(InetSocketAddress address, XdrWriter out) {
        InetAddress host = address.getAddress();
        out.writeString(host instanceof Inet4Address ? "tcp" : "tcp6");
        out.writeString(host.getHostAddress().replaceFirst("%.*", "") + "." + (address.getPort() >> Byte.SIZE) + "."
                + (address.getPort() & 0xFF));
    }
}
