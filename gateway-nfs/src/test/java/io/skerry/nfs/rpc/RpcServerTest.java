package io.skerry.nfs.rpc;

import static io.skerry.nfs.rpc.RecordAssembler.LAST_FRAGMENT;
import static io.skerry.nfs.rpc.RpcProgram.PAYLOAD_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RpcServerTest {
    private static final int PROGRAM = 200_000;
    private static final int ECHO = 1;
    private static final int FILL = 2;
    private static final int WAIT = 3;
    private static final int FAIL = 4;
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration SOON = Duration.ofMillis(100);

    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final AtomicInteger waiting = new AtomicInteger();
    private final List<Client> clients = new ArrayList<>();
    private RpcServer server;

    @AfterEach
    void everythingIsGivenBack() throws Exception {
        release.complete(null);
        for (Client client : clients) {
            client.socket.close();
        }
        await(() -> server.connections() == 0 && server.callsInFlight() == 0 && server.bufferedBytes() == 0);
        server.close();
    }

    @Test
    void aHeaderThatCannotBeServedGetsItsOwnError() throws Exception {
        start(RpcLimits.DEFAULT);
        Client client = connect();
        assertThat(client.ask(7, 0, 2, PROGRAM, 1, 0, 0, 0, 0, 0)).containsExactly(7, 1, 0, 0, 0, 0);
        assertThat(client.ask(7, 0, 3)).containsExactly(7, 1, 1, 0, 2, 2);
        assertThat(client.ask(7, 0, 2, 5, 1, 0, 0, 0, 0, 0)).containsExactly(7, 1, 0, 0, 0, 1);
        assertThat(client.ask(7, 0, 2, PROGRAM, 9, 0, 0, 0, 0, 0)).containsExactly(7, 1, 0, 0, 0, 2, 1, 1);
        assertThat(client.ask(7, 0, 2, PROGRAM, 1, -1, 0, 0, 0, 0)).containsExactly(7, 1, 0, 0, 0, 3);
        assertThat(client.ask(7, 0, 2, PROGRAM, 1, ECHO, 0, 0, 0, 0, -1)).containsExactly(7, 1, 0, 0, 0, 4);
        assertThat(client.ask(7, 0, 2, PROGRAM, 1, FAIL, 0, 0, 0, 0)).containsExactly(7, 1, 0, 0, 0, 5);

        int[] badCredential = {7, 1, 1, 1, 1};
        assertThat(client.ask(7, 0, 2, PROGRAM, 1, 0, 6, 0, 0, 0)).containsExactly(badCredential);
        assertThat(client.ask(7, 0, 2, PROGRAM, 1, 0, 1, Integer.MAX_VALUE)).containsExactly(badCredential);
        assertThat(client.ask(7, 0, 2, PROGRAM, 1, 0, 1, 20, 0, 0, 0, 0, 1 << 30, 0, 0)).containsExactly(badCredential);
    }

    @Test
    void aReplyFromAClientIsIgnored() throws Exception {
        start(RpcLimits.DEFAULT);
        Client client = connect();
        client.send(words(LAST_FRAGMENT | 8, 1, 1));
        client.echo(10);
    }

    @Test
    void whatIsNoRecordClosesTheConnection() throws Exception {
        start(RpcLimits.DEFAULT);
        for (byte[] bytes : List.of(words(-1), words(RpcProgram.RECORD_BYTES + 1), words(LAST_FRAGMENT),
                words(LAST_FRAGMENT | 8, 1, 2), words(LAST_FRAGMENT | 12, 1, 0, 2),
                words(4, 0, LAST_FRAGMENT | RpcProgram.RECORD_BYTES))) {
            Client client = connect();
            client.send(bytes);
            client.assertClosed();
        }
        connect().echo(10);
    }

    @Test
    void pipelinedCallsSurviveAnyFragmentingUnderATightBudget() throws Exception {
        start(new RpcLimits(8, 4, 3 << 20, NEVER, NEVER, NEVER, NEVER, SOON));
        long seed = Long.getLong("seed", new Random().nextLong());
        System.out.println("Seed " + seed);
        int calls = 60;
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> work = new ArrayList<>();
            for (int number = 0; number < 4; number++) {
                Client client = connect();
                Random random = new Random(seed + number);
                int[] sizes = random.ints(calls, 0, 21).map(bits -> random.nextInt(1 << bits) + 1).toArray();
                work.add(threads.submit(() -> {
                    for (int xid = 0; xid < calls; xid++) {
                        client.sendInPieces(call(xid, ECHO, noise(sizes[xid])), random);
                    }
                    return null;
                }));
                work.add(threads.submit(() -> {
                    Set<Integer> answered = new HashSet<>();
                    while (answered.size() < calls) {
                        ByteBuf reply = client.receive();
                        assertThat(answered.add(reply.getInt(0))).isTrue();
                        assertThat(Arrays.equals(resultOf(reply), noise(sizes[reply.getInt(0)]))).isTrue();
                    }
                    return null;
                }));
            }
            for (Future<?> each : work) {
                each.get();
            }
        }
    }

    @Test
    void aClaimedLengthTakesNoMemory() throws Exception {
        start(RpcLimits.DEFAULT);
        for (int count = 0; count < 100; count++) {
            connect().send(words(LAST_FRAGMENT | RpcProgram.RECORD_BYTES, 1, 0));
        }
        await(() -> server.callsInFlight() == 100);
        assertThat(server.bufferedBytes()).isZero();
        connect().echo(PAYLOAD_BYTES);
    }

    @Test
    void halfSentRecordsMakeWayForOthers() throws Exception {
        start(new RpcLimits(16, 16, 3 << 20, NEVER, NEVER, Duration.ofSeconds(1), NEVER, SOON));
        for (int count = 0; count < 3; count++) {
            connect().send(Arrays.copyOf(words(LAST_FRAGMENT | PAYLOAD_BYTES), 20_000));
        }
        await(() -> server.bufferedBytes() == 3 << 20);
        connect().echo(PAYLOAD_BYTES);
    }

    @Test
    void aClientThatTakesNoRepliesHoldsOnlyItsShare() throws Exception {
        start(RpcLimits.DEFAULT);
        Client deaf = connect();
        for (int xid = 0; xid < 200; xid++) {
            deaf.sendRecord(call(xid, FILL, new byte[0]));
        }
        await(() -> server.callsInFlight() == RpcLimits.CALLS_PER_CONNECTION);
        assertThat(server.bufferedBytes()).isLessThanOrEqualTo(RpcLimits.DEFAULT.bufferBytes() / 4);
        connect().echo(PAYLOAD_BYTES);
        for (int count = 0; count < 200; count++) {
            assertThat(resultOf(deaf.receive()).length).isEqualTo(PAYLOAD_BYTES);
        }
    }

    @Test
    void clientsThatTakeNoRepliesMakeWayForOthers() throws Exception {
        start(new RpcLimits(16, 1024, 2 << 20, NEVER, NEVER, Duration.ofSeconds(1), NEVER, SOON));
        Client deaf = connect();
        for (int xid = 0; xid < 200; xid++) {
            deaf.sendRecord(call(xid, FILL, new byte[0]));
        }
        Client other = connect();
        do {
            other.echo(PAYLOAD_BYTES);
        } while (server.connections() == 2);
        other.echo(PAYLOAD_BYTES);
    }

    @Test
    void aConnectionHasOneCallEvenWhenOthersHaveAll() throws Exception {
        start(new RpcLimits(16, 8, 3 << 20, NEVER, NEVER, SOON, NEVER, SOON));
        Client busy = connect();
        for (int xid = 0; xid < 20; xid++) {
            busy.sendRecord(call(xid, WAIT, new byte[0]));
        }
        await(() -> waiting.get() == 8);
        connect().echo(100);
        assertThat(waiting).hasValue(8);
        release.complete(null);
        for (int count = 0; count < 20; count++) {
            busy.receive();
        }
    }

    @Test
    void aStalledConnectionIsClosed() throws Exception {
        start(new RpcLimits(16, 16, 3 << 20, NEVER, SOON, NEVER, NEVER, SOON));
        Client quiet = connect();
        Client stalled = connect();
        stalled.send(new byte[2]);
        stalled.assertClosed();
        quiet.echo(1);
    }

    @Test
    void anIdleConnectionIsClosed() throws Exception {
        start(new RpcLimits(16, 16, 3 << 20, SOON, NEVER, NEVER, NEVER, SOON));
        connect().assertClosed();
    }

    @Test
    void theHostWithMostConnectionsLosesOneToANewcomer() throws Exception {
        start(new RpcLimits(3, 16, 3 << 20, NEVER, NEVER, NEVER, NEVER, SOON));
        List<Client> early = new ArrayList<>();
        for (String host : List.of("127.0.0.2", "127.0.0.1", "127.0.0.1")) {
            early.add(connect(host));
            early.getLast().echo(1);
        }
        connect().echo(1);
        early.get(1).assertClosed();
        early.get(0).echo(1);
        early.get(2).echo(1);
    }

    @Test
    void closingLetsARunningCallFinish() throws Exception {
        start(RpcLimits.DEFAULT);
        Client idle = connect();
        idle.echo(1);
        Client client = connect();
        client.sendRecord(call(5, WAIT, new byte[0]));
        await(() -> waiting.get() == 1);
        Thread closer = Thread.startVirtualThread(server::close);
        idle.assertClosed();
        release.complete(null);
        assertThat(client.receive().getInt(0)).isEqualTo(5);
        client.assertClosed();
        closer.join();
    }

    private void start(RpcLimits limits) throws IOException {
        server = new RpcServer(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), List.of(new Program()),
                limits);
    }

    private Client connect() throws IOException {
        return connect("127.0.0.1");
    }

    private Client connect(String from) throws IOException {
        clients.add(new Client(
                new Socket(server.address().getAddress(), server.address().getPort(), InetAddress.ofLiteral(from), 0)));
        return clients.getLast();
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(5);
        }
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private static byte[] words(int... words) {
        return ByteBufUtil.getBytes(Unpooled.copyInt(words));
    }

    private static byte[] call(int xid, int procedure, byte[] argument) {
        return new XdrWriter(Unpooled.buffer()).writeFixed(words(xid, 0, 2, PROGRAM, 1, procedure, 0, 0, 0, 0))
                .writeOpaque(argument).copyFrom(0);
    }

    private static byte[] resultOf(ByteBuf reply) {
        return new XdrReader(reply.skipBytes(24)).readOpaque(PAYLOAD_BYTES);
    }

    private record Client(Socket socket) {
        void send(byte[] bytes) throws IOException {
            socket.setTcpNoDelay(true);
            socket.getOutputStream().write(bytes);
        }

        void sendRecord(byte[] record) throws IOException {
            send(ByteBufUtil.getBytes(Unpooled.wrappedBuffer(words(LAST_FRAGMENT | record.length), record)));
        }

        /** In fragments, empty ones too, which are written in pieces that do not line up with them. */
        void sendInPieces(byte[] record, Random random) throws IOException {
            ByteBuf wire = Unpooled.buffer();
            for (int at = 0; at < record.length;) {
                int length = Math.min(random.nextInt(1 << random.nextInt(23)), record.length - at);
                wire.writeInt(at + length == record.length ? LAST_FRAGMENT | length : length);
                wire.writeBytes(record, at, length);
                at += length;
            }
            while (wire.isReadable()) {
                int length = Math.min(random.nextInt(1 << random.nextInt(20)), wire.readableBytes());
                send(ByteBufUtil.getBytes(wire.readSlice(length)));
            }
        }

        ByteBuf receive() throws IOException {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            return Unpooled.wrappedBuffer(in.readNBytes(in.readInt() ^ LAST_FRAGMENT));
        }

        int[] ask(int... call) throws IOException {
            sendRecord(words(call));
            ByteBuf reply = receive();
            int[] words = new int[reply.readableBytes() / Integer.BYTES];
            reply.nioBuffer().asIntBuffer().get(words);
            return words;
        }

        void echo(int length) throws IOException {
            sendRecord(call(1, ECHO, noise(length)));
            assertThat(Arrays.equals(resultOf(receive()), noise(length))).isTrue();
        }

        void assertClosed() throws IOException {
            try {
                assertThat(socket.getInputStream().read()).isEqualTo(-1);
            } catch (SocketException e) {
                assertThat(e).hasMessageContaining("reset");
            }
        }
    }

    private final class Program implements RpcProgram {
        @Override
        public int program() {
            return PROGRAM;
        }

        @Override
        public int version() {
            return 1;
        }

        @Override
        public int procedures() {
            return FAIL + 1;
        }

        @Override
        public void execute(RpcCall call, XdrReader in, XdrWriter out) {
            switch (call.procedure()) {
                case ECHO -> out.writeOpaque(in.readOpaque(PAYLOAD_BYTES));
                case FILL -> out.fillOpaque(PAYLOAD_BYTES, room -> room.position(room.limit()));
                case WAIT -> {
                    waiting.incrementAndGet();
                    release.join();
                }
                default -> {
                    out.writeLong(-1);
                    throw new RpcException(new IOException("As asked"));
                }
            }
        }
    }
}
