package io.skerry.server.fabric;

import static io.skerry.server.fabric.Nodes.BULK;
import static io.skerry.server.fabric.Nodes.PATIENT;
import static io.skerry.server.fabric.Nodes.QUICK;
import static io.skerry.server.fabric.Nodes.assertAnswered;
import static io.skerry.server.fabric.Nodes.assertRefused;
import static io.skerry.server.fabric.Nodes.eventually;
import static io.skerry.server.fabric.Nodes.ping;
import static io.skerry.server.fabric.Nodes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FabricTest {
    private static final Service OTHER = new Service(42, "other", Service.Lane.QUICK);

    private final Nodes nodes = new Nodes();
    private Fabric a;
    private Fabric b;

    @BeforeEach
    void start() throws IOException {
        a = nodes.start();
        b = nodes.start();
        a.learn(b.contact());
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    @Test
    void messagesOfEveryShapeComeBackWholeToManyThreads() throws Exception {
        SplittableRandom seeded = new SplittableRandom(Seeds.next("messagesOfEveryShape"));
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> callers = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                SplittableRandom random = seeded.split();
                callers.add(threads.submit(() -> IntStream.range(0, 30).forEach(_ -> echo(random))));
            }
            for (Future<?> caller : callers) {
                caller.get();
            }
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // the whole array is meant
    private void echo(SplittableRandom random) {
        byte[] head = noise(random);
        List<byte[]> contents = Stream.generate(() -> noise(random)).limit(random.nextInt(4)).toList();
        List<ByteBuffer> parts = contents.stream().map(
                bytes -> ByteBuffer.allocate(bytes.length + 5).put(3, bytes).slice(1, bytes.length + 2).position(2))
                .toList();
        Message request = new Message(head.clone(), parts);
        CompletableFuture<Message> call = a.call(random.nextInt(8) == 0 ? a.self() : b.self(),
                random.nextBoolean() ? QUICK : BULK, request, PATIENT);
        Arrays.fill(request.head(), (byte) 0);
        parts.forEach(part -> Arrays.fill(part.array(), (byte) 0));

        Message reply = Peers.await(call);
        assertThat(parts).allMatch(part -> part.position() == 2);
        assertThat(ByteBuffer.wrap(reply.head())).isEqualTo(ByteBuffer.wrap(head));
        assertThat(reply.parts()).isEqualTo(contents.stream().map(ByteBuffer::wrap).toList())
                .allMatch(part -> part.array().length == part.remaining());
    }

    /** Empty, small, or ending near the edge of a chunk. */
    private static byte[] noise(SplittableRandom random) {
        byte[] bytes = new byte[switch (random.nextInt(4)) {
            case 0 -> 0;
            case 1 -> (128 << 10) - random.nextInt(32);
            default -> random.nextInt(300);
        }];
        random.nextBytes(bytes);
        return bytes;
    }

    @Test
    void theLargestMessageTravelsAndALargerOneIsRefused() {
        Message largest = new Message(new byte[1], List.of(ByteBuffer.allocate(Peers.MAX_MESSAGE_BYTES - 1)));
        Message larger = new Message(new byte[2], largest.parts());
        assertThat(a.ask(b.self(), BULK, largest, PATIENT).parts()).isEqualTo(largest.parts());
        assertRefused(a.call(b.self(), BULK, larger, PATIENT), Refusal.INVALID_ARGUMENT, "too large");
        b.serveInline(OTHER, (_, _) -> CompletableFuture.completedFuture(larger));
        assertRefused(a.call(b.self(), OTHER, Message.EMPTY, PATIENT), Refusal.INVALID_ARGUMENT, "too large");
    }

    @Test
    void theListenerLearnsWhoCalledAndCanCallBack() {
        b.serve(OTHER, (from, _) -> b.ask(from, QUICK, Message.of(from.toBytes()), PATIENT));
        assertThat(Id.of(a.ask(b.self(), OTHER, Message.EMPTY, PATIENT).head())).isEqualTo(a.self());
        assertThat(b.contacts()).containsExactlyInAnyOrder(a.contact(), b.contact());
        assertThat(nodes.metrics.get("skerry.peer.call").tag("service", "other").timer().count()).isOne();
        assertThat(nodes.metrics.get("skerry.peer.received").counter().count()).isPositive();
    }

    @Test
    void failuresOfHandlersReachTheCaller() {
        for (Fabric target : List.of(a, b)) {
            Supplier<CompletableFuture<Message>> call = () -> a.call(target.self(), OTHER, Message.EMPTY, PATIENT);
            assertRefused(call.get(), Refusal.UNAVAILABLE, "does not serve");
            target.serve(OTHER, (_, _) -> {
                throw new StoreException(Refusal.DAMAGED, "because ü");
            });
            assertRefused(call.get(), Refusal.DAMAGED, "because ü");
            target.serveInline(OTHER,
                    (_, _) -> CompletableFuture.failedFuture(new StoreException(Refusal.MOVING, "later")));
            assertRefused(call.get(), Refusal.MOVING, "later");
            target.serveInline(OTHER, (_, request) -> CompletableFuture.completedFuture(
                    Message.of(request.decoder().bytes())));
            assertRefused(call.get(), Refusal.UNAVAILABLE, "see its log");
        }
    }

    @Test
    void aLateReplyIsDroppedAndOtherCallsGoOn() {
        for (Fabric target : List.of(b, a)) {
            CompletableFuture<Message> late = new CompletableFuture<>();
            target.serveInline(OTHER, (_, _) -> late);
            assertAnswered(ping(a, target));
            CompletableFuture<Message> patient = a.call(target.self(), OTHER, Message.EMPTY, PATIENT);
            assertRefused(a.call(target.self(), OTHER, Message.EMPTY, Duration.ofMillis(30)), Refusal.UNAVAILABLE,
                    "no answer in 30 ms");
            late.complete(Message.of(new byte[]{7}));
            assertAnswered(patient);
            assertAnswered(ping(a, target));
        }
        assertThat(nodes.metrics.get("skerry.peer.failures").tag("service", "other").counter().count()).isOne();
    }

    @Test
    void aNodeThatComesBackElsewhereIsFoundWhenItCalls() throws IOException {
        b.serveInline(OTHER, (_, _) -> new CompletableFuture<>());
        CompletableFuture<Message> underWay = a.call(b.self(), OTHER, Message.EMPTY, PATIENT);
        assertAnswered(ping(a, b));
        b.close();
        assertRefused(underWay, Refusal.UNAVAILABLE, "Cannot reach node " + b.self());
        assertRefused(ping(a, b), Refusal.UNAVAILABLE, "refused");

        Fabric again = nodes.start(b.self(), 2, 0, InstantSource.system(), true);
        assertAnswered(ping(again, a));
        assertAnswered(ping(a, b)); // which offers the old contact in vain
        assertThat(a.contacts()).contains(again.contact());
    }

    @Test
    void forgettingAndClosingFailTheCallsUnderWay() throws Exception {
        b.serveInline(OTHER, (_, _) -> new CompletableFuture<>());
        CompletableFuture<Message> underWay = a.call(b.self(), OTHER, Message.EMPTY, PATIENT);
        a.forget(b.self());
        assertRefused(underWay, Refusal.UNAVAILABLE, "closed");
        assertRefused(a.call(b.self(), QUICK, Message.EMPTY, PATIENT), Refusal.UNAVAILABLE, "not known");
        assertThat(a.contacts()).containsExactly(a.contact());

        eventually(() -> succeeds(ping(a, b)));
        underWay = a.call(b.self(), OTHER, Message.EMPTY, PATIENT);
        a.close();
        assertRefused(underWay, Refusal.UNAVAILABLE, "closed");
        assertRefused(ping(a, b), Refusal.UNAVAILABLE, "closed");
        assertRefused(ping(a, a), Refusal.UNAVAILABLE, "stopping");
    }
}
