package io.skerry.server.fabric;

import static io.skerry.server.fabric.Nodes.BULK;
import static io.skerry.server.fabric.Nodes.PATIENT;
import static io.skerry.server.fabric.Nodes.assertAnswered;
import static io.skerry.server.fabric.Nodes.assertRefused;
import static io.skerry.server.fabric.Nodes.eventually;
import static io.skerry.server.fabric.Nodes.ping;
import static io.skerry.server.fabric.Nodes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Peers that are slow, overloaded or gone without a word. */
class PressureTest {
    private static final Service SLOW_BULK = new Service(50, "slow-bulk", Service.Lane.BULK);
    private static final Service SLOW_QUICK = new Service(51, "slow-quick", Service.Lane.QUICK);
    private static final Message MEGABYTE = new Message(new byte[0], List.of(ByteBuffer.allocate(1 << 20)));

    private final Nodes nodes = new Nodes();
    private final CompletableFuture<Message> release = new CompletableFuture<>();
    private final Semaphore entered = new Semaphore(0);
    private Fabric a;
    private Fabric b;

    @BeforeEach
    void start() throws IOException {
        a = nodes.start();
        b = nodes.start();
        a.learn(b.contact());
        for (Service service : List.of(SLOW_BULK, SLOW_QUICK)) {
            b.serveInline(service, (_, _) -> {
                entered.release();
                return release;
            });
        }
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    @Test
    void aFullReceiverHoldsBackItsCallerAndNobodyElse() throws Exception {
        List<CompletableFuture<Message>> calls = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            calls.add(a.call(b.self(), SLOW_BULK, MEGABYTE, PATIENT));
        }
        entered.acquire(16);
        // A sender waits for room until its deadline, and the queue then stays full of patient calls.
        AtomicBoolean enough = new AtomicBoolean();
        Thread sender = Thread.startVirtualThread(() -> {
            while (!enough.get()) {
                calls.add(a.call(b.self(), SLOW_BULK, MEGABYTE, PATIENT));
            }
        });
        eventually(() -> a.call(b.self(), BULK, MEGABYTE, Duration.ofMillis(100))
                .handle((_, failure) -> failure instanceof StoreException e && e.refusal() == Refusal.BUSY).join());
        enough.set(true);

        assertAnswered(ping(a, b));
        Fabric c = nodes.start();
        c.learn(b.contact());
        assertThat(c.ask(b.self(), BULK, MEGABYTE, PATIENT).parts()).isEqualTo(MEGABYTE.parts());
        assertThat(entered.availablePermits()).as("requests past the caller's 16 MiB").isZero();

        release.complete(Message.of(new byte[]{7}));
        sender.join();
        calls.forEach(Nodes::assertAnswered);
        assertThat(entered.availablePermits()).isEqualTo(calls.size() - 16);
    }

    @Test
    void aFullQuickServiceRefusesAndLetsOthersPass() throws Exception {
        List<CompletableFuture<Message>> calls = Stream
                .generate(() -> a.call(b.self(), SLOW_QUICK, Message.EMPTY, PATIENT)).limit(2048).toList();
        entered.acquire(2048);
        assertRefused(a.call(b.self(), SLOW_QUICK, MEGABYTE, PATIENT), Refusal.BUSY, "too many calls");
        assertAnswered(ping(a, b));
        release.complete(Message.of(new byte[]{7}));
        calls.forEach(Nodes::assertAnswered);
        assertAnswered(a.call(b.self(), SLOW_QUICK, MEGABYTE, PATIENT));
    }

    /** In one test, as each part takes the seconds after which a connection counts as silent. */
    @Test
    void silentAndStalledPeersAreCutOffAndSlowHandlersAreNot() throws Exception {
        List<CompletableFuture<Message>> slow = Stream
                .generate(() -> a.call(b.self(), SLOW_BULK, MEGABYTE, PATIENT)).limit(17).collect(Collectors.toList());
        slow.add(a.call(b.self(), SLOW_QUICK, Message.EMPTY, PATIENT));
        entered.acquire(17);

        Fabric c = nodes.start();
        AtomicInteger made = new AtomicInteger();
        b.serveInline(BULK, (_, _) -> {
            made.incrementAndGet();
            return CompletableFuture.completedFuture(MEGABYTE);
        });
        try (Relay relay = new Relay(b.contact().port());
                PlainCaller deaf = new PlainCaller(nodes, b, nodes.authority)) {
            c.learn(new Contact(b.self(), 1, Nodes.HOST, relay.port()));
            assertAnswered(ping(c, b));
            deaf.greet(1, deaf.node);
            relay.silenceOpenConnections();
            CompletableFuture<Message> lost = ping(c, b);

            assertThatThrownBy(() -> {
                for (long call = 1;; call++) {
                    deaf.send(PlainCaller.header(2, BULK.code(), 0, call, 0, 0));
                    Thread.sleep(5);
                }
            }).isInstanceOf(IOException.class);
            assertThat(made).as("replies made for a caller that reads none").hasValueBetween(8, 100);

            assertRefused(lost, Refusal.UNAVAILABLE, "gone silent");
            eventually(() -> succeeds(ping(c, b)));
        }
        assertThat(slow).noneMatch(CompletableFuture::isDone);
        release.complete(Message.of(new byte[]{7}));
        slow.forEach(Nodes::assertAnswered);
    }
}
