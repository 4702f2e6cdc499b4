package io.skerry.system.nfs.v4;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.state.Channel;
import io.skerry.nfs.v4.state.SessionId;
import io.skerry.nfs.v4.state.Stateid;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** An operation, with the way to read its result. */
public record Op<T>(int code, Consumer<XdrWriter> arguments, Function<XdrReader, T> result) {
    static final int READ = 1;
    public static final int WRITE = 2;
    public static final int BOTH = 3;
    static final long ALL = -1;
    static final int FLEX_FILES = 4;
    static final int CALLBACK_PROGRAM = 0x4000_0000;

    public record Exchanged(long client, int sequence, boolean isConfirmed, String owner, String scope) {}

    @SuppressWarnings("ArrayRecordComponent")
    public record Granted(Stateid id, byte[] device, byte[] handle, int flags) {}

    static byte[] encode(List<Op<?>> operations) {
        return Wire.encode(out -> operations.forEach(each -> each.arguments.accept(out.writeInt(each.code))));
    }

    /** One whose result is only its status, or is not expected. */
    public static Op<Boolean> of(int code, Consumer<XdrWriter> arguments) {
        return new Op<>(code, arguments, _ -> true);
    }

    public static Op<Exchanged> exchangeId(String owner, long incarnation) {
        return exchangeId(owner, incarnation, "");
    }

    /** An empty name of the implementation is not sent. */
    static Op<Exchanged> exchangeId(String owner, long incarnation, String implementation) {
        return new Op<>(42, out -> {
            out.writeLong(incarnation).writeString(owner).writeInt(0).writeInt(0);
            out.writeBoolean(!implementation.isEmpty());
            if (!implementation.isEmpty()) {
                out.writeString("example.org").writeString(implementation).writeLong(0).writeInt(0);
            }
        }, in -> {
            long client = in.readLong();
            int sequence = in.readInt();
            boolean isConfirmed = in.readInt() < 0;
            in.readFixed(12);
            Exchanged exchanged = new Exchanged(client, sequence, isConfirmed, text(in), text(in));
            in.readInt();
            return exchanged;
        });
    }

    public static Op<SessionId> createSession(long client, int sequence) {
        Channel channel = new Channel(2 << 20, 2 << 20, 8192, 1000, 1000);
        return new Op<>(43, out -> {
            channel.write(out.writeLong(client).writeInt(sequence).writeInt(0));
            channel.write(out);
            out.writeInt(CALLBACK_PROGRAM).writeInt(1).writeInt(0);
        }, in -> {
            SessionId id = SessionId.read(in);
            in.readFixed(64);
            return id;
        });
    }

    static Op<String> sequence(SessionId session, int slot, int sequence, boolean keepReply) {
        return new Op<>(53, out -> {
            session.write(out);
            out.writeInt(sequence).writeInt(slot).writeInt(slot).writeBoolean(keepReply);
        }, in -> hex(in, 36));
    }

    static Op<String> bindBackChannel(SessionId session) {
        return new Op<>(41, out -> {
            session.write(out);
            out.writeInt(2).writeBoolean(false);
        }, in -> hex(in, 24));
    }

    static Op<Boolean> reclaimComplete() {
        return of(58, out -> out.writeBoolean(false));
    }

    static Op<Boolean> putRoot() {
        return of(24, _ -> {});
    }

    static Op<Boolean> put(byte[] handle) {
        return of(22, out -> out.writeOpaque(handle));
    }

    static Op<Boolean> save() {
        return of(32, _ -> {});
    }

    static Op<byte[]> getHandle() {
        return new Op<>(10, _ -> {}, in -> in.readOpaque(128));
    }

    static Op<Boolean> lookup(String name) {
        return of(15, out -> out.writeString(name));
    }

    /** Returns the values of the attributes. */
    static Op<XdrReader> getAttribute(int number) {
        return new Op<>(9, out -> writeBit(number, out), in -> {
            skipBitmap(in);
            return in.readNested(1024);
        });
    }

    static Op<Boolean> setAttribute(int number, Consumer<XdrWriter> value) {
        return new Op<>(34, out -> {
            Stateid.ANONYMOUS.write(out);
            writeBit(number, out);
            out.writeOpaque(Wire.encode(value));
        }, Op::skipBitmap);
    }

    static Op<String> makeDirectory(String name) {
        return new Op<>(6, out -> out.writeInt(2).writeString(name).writeLong(0), in -> hex(in, 24));
    }

    public static Op<String> remove(String name) {
        return new Op<>(28, out -> out.writeString(name), in -> hex(in, 20));
    }

    /** Returns names by their cookies, and an empty name under -1 at the end of the directory. */
    static Op<Map<Long, String>> list(long cookie, int bytes) {
        return new Op<>(26, out -> out.writeLong(cookie).writeLong(0).writeInt(bytes).writeInt(bytes).writeInt(0),
                in -> {
                    Map<Long, String> entries = new LinkedHashMap<>();
                    in.readLong();
                    while (in.readBoolean()) {
                        entries.put(in.readLong(), text(in));
                        in.readLong();
                    }
                    if (in.readBoolean()) {
                        entries.put(-1L, "");
                    }
                    return entries;
                });
    }

    /** Creates the file with a mode, unless it exists. */
    public static Op<Stateid> open(String name, int access, int deny, int mode) {
        return open(access, deny, out -> {
            writeBit(33, out.writeInt(1).writeInt(0));
            out.writeInt(4).writeInt(mode).writeInt(0).writeString(name);
        });
    }

    static Op<Stateid> reclaim(int access, int deny) {
        return open(access, deny, out -> out.writeInt(0).writeInt(1).writeInt(0));
    }

    static Op<Stateid> downgrade(Stateid open, int access, int deny) {
        return new Op<>(21, out -> with(open, out).writeInt(0).writeInt(access).writeInt(deny), Stateid::read);
    }

    public static Op<Stateid> close(Stateid open) {
        return new Op<>(4, out -> open.write(out.writeInt(0)), Stateid::read);
    }

    public static Op<Stateid> lock(Stateid open, long offset, long length, boolean isReclaim) {
        return new Op<>(12, out -> with(open, out.writeInt(WRITE).writeBoolean(isReclaim).writeLong(offset)
                .writeLong(length).writeBoolean(true).writeInt(0)).writeInt(0).writeLong(0).writeString("locker"),
                Stateid::read);
    }

    public static Op<Stateid> unlock(Stateid locks, long offset, long length) {
        return new Op<>(14, out -> with(locks, out.writeInt(WRITE).writeInt(0)).writeLong(offset).writeLong(length),
                Stateid::read);
    }

    public static Op<Boolean> free(Stateid id) {
        return of(45, id::write);
    }

    public static Op<String> write(Stateid id, long offset, String text) {
        return new Op<>(38, out -> with(id, out).writeLong(offset).writeInt(2).writeString(text), in -> hex(in, 16));
    }

    public static Op<String> read(Stateid id, long offset, int count) {
        return new Op<>(25, out -> with(id, out).writeLong(offset).writeInt(count), in -> {
            in.readBoolean();
            return text(in);
        });
    }

    /** Returns segments as {@code data 0+5} and {@code hole 5+9}, and then {@code end} if the file ends there. */
    static Op<List<String>> readPlus(Stateid id, long offset, int count) {
        return new Op<>(68, out -> with(id, out).writeLong(offset).writeInt(count), in -> {
            boolean atEnd = in.readBoolean();
            List<String> segments = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                segments.add(in.readBoolean()
                        ? "hole " + in.readLong() + "+" + in.readLong()
                        : "data " + in.readLong() + "+" + text(in).length());
            }
            if (atEnd) {
                segments.add("end");
            }
            return segments;
        });
    }

    static Op<Long> seek(Stateid id, long offset, boolean forHole) {
        return new Op<>(69, out -> with(id, out).writeLong(offset).writeBoolean(forHole), in -> {
            in.readBoolean();
            return in.readLong();
        });
    }

    static Op<Boolean> deallocate(Stateid id, long offset, long length) {
        return of(62, out -> with(id, out).writeLong(offset).writeLong(length));
    }

    static Op<Boolean> cloneRange(Stateid from, Stateid to, long fromOffset, long count) {
        return of(71, out -> with(to, with(from, out)).writeLong(fromOffset).writeLong(0).writeLong(count));
    }

    public static Op<Granted> getLayout(Stateid id, int mode) {
        return new Op<>(50, out -> with(id, out.writeBoolean(false).writeInt(FLEX_FILES).writeInt(mode).writeLong(0)
                .writeLong(ALL).writeLong(1)).writeInt(4096), in -> {
                    in.readBoolean();
                    Stateid layout = Stateid.read(in);
                    in.readFixed(28);
                    XdrReader body = in.readNested(4096);
                    body.readFixed(16);
                    byte[] device = body.readFixed(16);
                    body.readFixed(24);
                    byte[] handle = body.readOpaque(64);
                    text(body);
                    text(body);
                    return new Granted(layout, device, handle, body.readInt());
                });
    }

    public static Op<InetSocketAddress> getDevice(byte[] device) {
        return new Op<>(47, out -> out.writeFixed(device).writeInt(FLEX_FILES).writeInt(4096).writeInt(0), in -> {
            in.readInt();
            XdrReader body = in.readNested(4096);
            skipBitmap(in);
            body.readInt();
            assertThat(text(body)).isEqualTo("tcp");
            List<String> parts = List.of(text(body).split("\\.", -1));
            return new InetSocketAddress(String.join(".", parts.subList(0, 4)),
                    Integer.parseInt(parts.get(4)) << 8 | Integer.parseInt(parts.get(5)));
        });
    }

    /** With a report that a write failed, unless the status is OK. Says whether some of the layout is left. */
    public static Op<Boolean> returnLayout(Granted layout, NfsStatus error) {
        byte[] body = Wire.encode(out -> {
            out.writeInt(error == NfsStatus.OK ? 0 : 1);
            if (error != NfsStatus.OK) {
                writeError(layout, error, out);
            }
            out.writeInt(0);
        });
        return new Op<>(51, out -> with(layout.id(), out.writeBoolean(false).writeInt(FLEX_FILES).writeInt(BOTH)
                .writeInt(1).writeLong(0).writeLong(ALL)).writeOpaque(body),
                in -> in.readBoolean() && Stateid.read(in).version() > 0);
    }

    public static Op<Boolean> commitLayout(Granted layout) {
        return new Op<>(49,
                out -> with(layout.id(), out.writeLong(0).writeLong(ALL).writeBoolean(false)).writeBoolean(false)
                        .writeBoolean(false).writeInt(FLEX_FILES).writeInt(0),
                XdrReader::readBoolean);
    }

    static Op<Boolean> reportError(Granted layout, NfsStatus error) {
        return of(64, out -> writeError(layout, error, out));
    }

    private static void writeError(Granted layout, NfsStatus error, XdrWriter out) {
        with(layout.id(), out.writeLong(0).writeLong(ALL)).writeInt(1).writeFixed(layout.device())
                .writeInt(error.code()).writeInt(38);
    }

    private static Op<Stateid> open(int access, int deny, Consumer<XdrWriter> how) {
        return new Op<>(18,
                out -> how.accept(out.writeInt(0).writeInt(access).writeInt(deny).writeLong(0).writeString("opener")),
                in -> {
                    Stateid id = Stateid.read(in);
                    in.readFixed(24);
                    skipBitmap(in);
                    in.readInt();
                    return id;
                });
    }

    private static XdrWriter with(Stateid id, XdrWriter out) {
        id.write(out);
        return out;
    }

    private static void writeBit(int number, XdrWriter out) {
        out.writeInt(number / 32 + 1).writeFixed(new byte[number / 32 * 4]).writeInt(1 << (number % 32));
    }

    private static boolean skipBitmap(XdrReader in) {
        in.readFixed(4 * in.readInt());
        return true;
    }

    private static String text(XdrReader in) {
        return new String(in.readOpaque(XdrReader.UNLIMITED), UTF_8);
    }

    private static String hex(XdrReader in, int bytes) {
        return HexFormat.of().formatHex(in.readFixed(bytes));
    }
}
