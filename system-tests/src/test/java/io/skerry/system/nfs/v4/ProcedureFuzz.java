package io.skerry.system.nfs.v4;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.skerry.api.Admin;
import io.skerry.api.file.Contents;
import io.skerry.api.file.DataServer;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.FileHost;
import io.skerry.api.internal.Digests;
import io.skerry.nfs.common.Gate;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.Credential;
import io.skerry.nfs.rpc.RpcCall;
import io.skerry.nfs.rpc.RpcConnection;
import io.skerry.nfs.rpc.RpcException;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.XdrException;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v3.MountProgram;
import io.skerry.nfs.v3.Nfs3Program;
import io.skerry.nfs.v4.Nfs4Program;
import io.skerry.nfs.v4.state.Device;
import io.skerry.nfs.v4.state.SessionId;
import io.skerry.nfs.v4.state.Stateid;
import io.skerry.server.node.StartException;
import io.skerry.system.fuzz.Stage;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The arguments of MOUNT, of version 3 and of version 4's compounds, through their operations into a real store.
 * <p>
 * An input is a {@link Mode}, a procedure or a number of operations, a user id, and the arguments. In those, the words
 * below stand for what the fuzzer could not make or guess.
 */
public final class ProcedureFuzz implements Closeable {
    /** Its last byte has a kind of handle above an inode. */
    private static final int HANDLE = 0x4841_4E00;
    private static final int BUCKET = 0x4255_434B;
    private static final int CLIENT = 0x434C_4944;
    private static final int SESSION = 0x5345_5353;
    private static final int ROOT = HANDLE | 1;
    private static final int SMALL = HANDLE | 2;
    private static final int BIG = HANDLE | 4;
    private static final int HEAD_BYTES = 3;
    private static final Stateid CURRENT = Stateid.CURRENT;
    /** A lone node gives out no layouts. Nothing connects to these. */
    private static final List<DataServer> SERVERS = List.of(new DataServer("a", "127.0.0.1", 1),
            new DataServer("b", "127.0.0.1", 2));

    private enum Mode {
        MOUNT,
        VERSION_3,
        /** A whole compound, from its tag on. */
        COMPOUND,
        /** Operations that follow a SEQUENCE and the bucket's handle. */
        IN_SESSION
    }

    private final Stage stage;
    private final RpcConnection connection = new Unconnected();
    private Handles handles;
    private long volume;
    private RpcProgram mount;
    private RpcProgram version3;
    private Nfs4Program version4;
    private SessionId session;
    private int sequence;
    private int xid;

    public ProcedureFuzz(Path folder) {
        stage = new Stage(folder);
    }

    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>(List.of(input(Mode.MOUNT, 1, out -> out.writeInt(BUCKET)),
                input(Mode.MOUNT, 2, _ -> {}), input(Mode.MOUNT, 5, _ -> {}),
                compound(Op.exchangeId("other", 1)), compound(Op.of(41, words(SESSION, 3, 0))),
                compound(Op.of(43, words(CLIENT, 2, 2, 0, 999, 999, 999, 9, 9, 0, 0, 99, 99, 0, 2, 1, 0, 7, 1, 0)))));
        seeds.addAll(version3Seeds());
        seeds.addAll(sessionSeeds());
        return seeds;
    }

    public boolean accepts(byte[] input) throws IOException, StartException {
        if (input.length < HEAD_BYTES) {
            return false;
        }
        if (stage.advance()) {
            serveBucket();
        }
        int number = Byte.toUnsignedInt(input[1]);
        int uid = input[2];
        byte[] arguments = fillIn(ByteBuffer.wrap(input).position(HEAD_BYTES));
        try {
            return switch (Mode.values()[input[0] & 3]) {
                case MOUNT -> isOk(call(mount, Math.max(1, number % mount.procedures()), uid, arguments), number == 1);
                case VERSION_3 ->
                    isOk(call(version3, Math.max(1, number % version3.procedures()), uid, arguments), true);
                case COMPOUND -> isOk(call(version4, 1, uid, arguments), true);
                case IN_SESSION -> runInSession(uid, number % 16, arguments);
            };
        } catch (XdrException | RpcException _) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        version4.close();
        stage.close();
    }

    private static List<byte[]> version3Seeds() {
        int name = 'n' << 24;
        int other = 'o' << 24;
        return Stream.of(new int[][]{{1, BIG}, {2, BIG, 1, 0644, 1, 0, 1, 0, 1, 0, 9000, 1, 2, 5, 6, 0},
                {3, ROOT, 1, 'k' << 24}, {4, ROOT, 0x3F}, {6, BIG | 0x20, 0, 1, 4500}, {7, BIG, 0, 4999, 4, 0, 4, 7},
                {7, SMALL, 0, 4094, 4, 2, 4, 7}, {8, ROOT, 1, name, 0, 0, 0, 0, 1, 0, 5, 0, 0},
                {8, ROOT, 1, 'x' << 24, 2, 1, 2}, {9, ROOT, 1, 'm' << 24, 1, 0755, 0, 0, 0, 0, 0},
                {10, ROOT, 1, 's' << 24, 0, 0, 0, 0, 0, 0, 1, name},
                {11, ROOT, 1, 'b' << 24, 3, 0, 0, 0, 0, 0, 0, 8, 1},
                {15, SMALL, ROOT, 1, 'l' << 24}, {14, ROOT, 1, name, ROOT, 1, other}, {12, ROOT, 1, other},
                {13, ROOT, 1, 'm' << 24}, {16, ROOT, 0, 0, 0, 0, 300}, {17, ROOT, 0, 2, 0, 0, 99, 999}, {18, ROOT},
                {19, ROOT}, {20, ROOT}, {21, BIG, 0, 0, 0}})
                .map(call -> input(Mode.VERSION_3, call[0], words(Arrays.copyOfRange(call, 1, call.length)))).toList();
    }

    private static List<byte[]> sessionSeeds() {
        Op<?> small = Op.open("k", Op.BOTH, 0, 0666);
        Op<?> big = Op.open("big", Op.BOTH, 0, 0666);
        Op<?> down = Op.lookup("d");
        Op<?> layout = Op.getLayout(CURRENT, Op.WRITE);
        byte[] device = Arrays.copyOf(Digests.sha256().digest("a 127.0.0.1 1".getBytes(UTF_8)), Device.Id.BYTES);
        Op.Granted granted = new Op.Granted(CURRENT, device, new byte[0], 0);
        int name = 'a' << 24;
        return List.of(
                inSession(Op.of(9, words(3, -1, -1 ^ 1 << 16 ^ 1 << 22, -1)), Op.of(3, words(0x1FF)), Op.getHandle()),
                inSession(Op.of(26, words(0, 0, 0, 0, 999, 999, 2, 0x18_091A, 0x3A)), Op.of(16, words()),
                        Op.list(0, 999), Op.of(52, words(0))),
                inSession(Op.makeDirectory("e"), Op.setAttribute(33, words(0700)),
                        Op.setAttribute(54, words(1, 0, 5, 6)),
                        Op.setAttribute(36, out -> out.writeString("0")), Op.of(37, words(1, 2, 4, 2))),
                inSession(Op.of(6, words(5, 1, name, 1, 'y' << 24, 0, 0)), Op.of(27, words())),
                inSession(Op.of(22, words(SMALL)), Op.save(), Op.of(22, words(ROOT)), Op.of(11, words(1, name)),
                        Op.save(), Op.of(29, words(1, name, 1, 'c' << 24)), Op.of(31, words()), Op.remove("c")),
                inSession(small, Op.write(CURRENT, 5000, "abc"), Op.read(CURRENT, 1, 9000), Op.of(5, words(0, 0, 0)),
                        Op.downgrade(CURRENT, Op.READ, 0), Op.close(CURRENT)),
                inSession(down, big, Op.deallocate(CURRENT, 10, 4500), Op.readPlus(CURRENT, 0, 9000),
                        Op.seek(CURRENT, 1, true), Op.setAttribute(4, words(1, 0))),
                inSession(small, Op.lock(CURRENT, 1, 9, false), Op.of(13, words(1, 0, 20, 0, 1, 0, 0, 1, name)),
                        Op.unlock(CURRENT, 0, Op.ALL), Op.of(55, words(1, 0, CLIENT, 1)), Op.free(CURRENT)),
                inSession(small, Op.save(), Op.of(22, words(ROOT)), down, big, Op.cloneRange(CURRENT, CURRENT, 1, 5),
                        Op.of(60, words(1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0))),
                inSession(Op.of(73, words(0, 1, name, 1, name)), Op.of(72, words(1, name)), Op.of(74, words(0, 0, 99)),
                        Op.of(75, words(1, name)), Op.of(40, words(7, 1, 1, 0, 0, 0, 0, 0))),
                inSession(Op.open("f", Op.BOTH, 0, 0666), layout, Op.getDevice(granted.device()),
                        Op.commitLayout(granted), Op.reportError(granted, NfsStatus.DELAY),
                        Op.of(65, words(0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, Op.FLEX_FILES, 0)),
                        Op.returnLayout(granted, NfsStatus.ACCESS)));
    }

    private void serveBucket() {
        if (version4 != null) {
            version4.close();
        }
        Admin admin = stage.node().root().admin();
        admin.listExports().forEach(export -> admin.removeExports(export.bucket(), null));
        admin.addExport(new Export(stage.bucket(), Subnet.parse("127.0.0.1"), false, false, true));
        FileHost host = withDataServers(stage.node().fileHost());
        volume = host.find(stage.bucket()).orElseThrow().volume().id();
        handles = new Handles(host.handleKey());
        Gate gate = new Gate(host);
        MeterRegistry metrics = new CompositeMeterRegistry();
        mount = new MountProgram(handles, gate, metrics);
        version3 = new Nfs3Program(handles, gate, metrics);
        version4 = new Nfs4Program(host, handles, gate, Site.LONG_LEASE, metrics);
        Op.Exchanged client = send(Op.exchangeId("fuzzer", xid)).result(0);
        session = send(Op.createSession(client.client(), client.sequence())).result(0);
        sequence = 1;
        send(Op.sequence(session, 0, sequence, false), Op.reclaimComplete()).result(1);
    }

    private boolean runInSession(int uid, int count, byte[] operations) {
        List<Op<?>> first = List.of(Op.sequence(session, 0, ++sequence, uid % 2 != 0),
                Op.put(handles.encode(Handle.of(volume, Volume.ROOT))));
        XdrReader results = call(version4, 1, uid, Wire.encode(out -> out.writeString("").writeInt(2)
                .writeInt(first.size() + count).writeFixed(Op.encode(first)).writeFixed(operations)));
        boolean ok = isOk(results, true);
        results.skipOpaque(0);
        if (results.readInt() < first.size()) {
            stage.renewBucket(); // An earlier input has ended the session.
        }
        return ok;
    }

    private Answer send(Op<?>... operations) {
        return Answer.read(call(version4, 1, 0, Wire.encode(compoundOf(List.of(operations)))), List.of(operations));
    }

    private XdrReader call(RpcProgram program, int procedure, int uid, byte[] arguments) {
        ByteBuf results = Unpooled.buffer();
        program.execute(
                new RpcCall(++xid, program.program(), program.version(), procedure,
                        new Credential(Credential.AUTH_SYS, uid, uid, List.of()), arguments.length, connection),
                new XdrReader(Unpooled.wrappedBuffer(arguments)), new XdrWriter(results));
        assertThat(results.readableBytes()).isLessThanOrEqualTo(RpcProgram.RECORD_BYTES);
        return new XdrReader(results);
    }

    private static boolean isOk(XdrReader results, boolean hasStatus) {
        NfsStatus status = hasStatus ? Answer.statusOf(results.readInt()) : NfsStatus.OK;
        assertThat(status).isNotIn(NfsStatus.SERVERFAULT, NfsStatus.IO);
        return status == NfsStatus.OK;
    }

    private byte[] fillIn(ByteBuffer arguments) {
        return Wire.encode(out -> {
            while (arguments.remaining() >= Integer.BYTES) {
                int word = arguments.getInt();
                if ((word & ~0xFF) == HANDLE) {
                    Handle.Kind kind = List.of(Handle.Kind.values()).get(word >> 4 & 3);
                    out.writeOpaque(handles.encode(new Handle(kind, volume, word & 0xF, Contents.UNFENCED)));
                    continue;
                }
                switch (word) {
                    case BUCKET -> out.writeString(stage.bucket());
                    case CLIENT -> out.writeLong(session.client());
                    case SESSION -> session.write(out);
                    default -> out.writeInt(word);
                }
            }
        });
    }

    private static Consumer<XdrWriter> words(int... words) {
        return out -> IntStream.of(words).forEach(out::writeInt);
    }

    private static Consumer<XdrWriter> compoundOf(List<Op<?>> operations) {
        return out -> out.writeString("").writeInt(2).writeInt(operations.size()).writeFixed(Op.encode(operations));
    }

    private static byte[] compound(Op<?> only) {
        return input(Mode.COMPOUND, 1, compoundOf(List.of(only)));
    }

    private static byte[] inSession(Op<?>... operations) {
        return input(Mode.IN_SESSION, operations.length, out -> out.writeFixed(Op.encode(List.of(operations))));
    }

    private static byte[] input(Mode mode, int number, Consumer<XdrWriter> arguments) {
        byte[] encoded = Wire.encode(arguments);
        return ByteBuffer.allocate(HEAD_BYTES + encoded.length).put((byte) List.of(Mode.values()).indexOf(mode))
                .put((byte) number).put((byte) 0).put(encoded).array();
    }

    private static FileHost withDataServers(FileHost host) {
        return (FileHost) Proxy.newProxyInstance(FileHost.class.getClassLoader(), new Class<?>[]{FileHost.class},
                (_, method, arguments) -> {
                    try {
                        return method.getName().equals("dataServers") ? SERVERS : method.invoke(host, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private static final class Unconnected implements RpcConnection {
        @Override
        public InetSocketAddress remoteAddress() {
            return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 1);
        }

        @Override
        public InetSocketAddress localAddress() {
            return remoteAddress();
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public XdrReader callBack(Consumer<XdrWriter> fromProgramOn, Duration patience) throws IOException {
            throw new IOException("Nobody is there");
        }

        @Override
        public void onClose(Runnable hook) {}

        @Override
        public void close() {}
    }
}
