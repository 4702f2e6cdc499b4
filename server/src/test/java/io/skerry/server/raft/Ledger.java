package io.skerry.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A writer and a reader on each node. Every write must count once, or at most once if its outcome is unknown, and no
 * read may see less than was acknowledged, or read, before it began.
 */
final class Ledger {
    private static final String NAME = "ledger";

    private final Set<Long> results = ConcurrentHashMap.newKeySet();
    private final AtomicLong floor = new AtomicLong();
    private final AtomicLong unknown = new AtomicLong();
    private final AtomicLong reads = new AtomicLong();
    private final List<CompletableFuture<?>> workers = new ArrayList<>();
    private volatile boolean running = true;

    Ledger(List<Voters.Node> nodes) {
        for (Voters.Node node : nodes) {
            repeat(() -> write(node));
            repeat(() -> read(node));
        }
    }

    /** Waits until more writes and reads have succeeded. */
    void awaitProgress() throws Exception {
        int written = results.size();
        long read = reads.get();
        Hosts.await(() -> {
            workers.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
            return results.size() > written + 20 && reads.get() > read + 20;
        });
    }

    /** Ends the work, and returns the count. */
    long audit(Voters.Node node) {
        running = false;
        workers.forEach(CompletableFuture::join);
        long count = node.add(NAME) - 1;
        assertThat(count).isGreaterThanOrEqualTo(floor.get()).isBetween((long) results.size(),
                results.size() + unknown.get());
        return count + 1;
    }

    static long heldBy(Voters.Node node) {
        return node.holds(NAME);
    }

    void abandon() {
        running = false;
    }

    private void write(Voters.Node node) {
        long before = floor.get();
        try {
            long count = node.add(NAME);
            assertThat(count).isGreaterThan(before);
            assertThat(results.add(count)).as("count %d is new", count).isTrue();
            floor.accumulateAndGet(count, Math::max);
        } catch (StoreException e) {
            assertThat(e.refusal()).isEqualTo(Refusal.UNAVAILABLE);
            unknown.incrementAndGet();
            Hosts.awaitQuietly(() -> node.up || !running);
        }
    }

    private void read(Voters.Node node) {
        long before = floor.get();
        try {
            long count = node.count(NAME);
            assertThat(count).isGreaterThanOrEqualTo(before);
            floor.accumulateAndGet(count, Math::max);
            reads.incrementAndGet();
        } catch (StoreException e) {
            assertThat(e.refusal()).isEqualTo(Refusal.UNAVAILABLE);
        }
    }

    private void repeat(Runnable step) {
        workers.add(CompletableFuture.runAsync(() -> {
            while (running) {
                step.run();
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(5_000_000));
            }
        }, Thread::startVirtualThread));
    }
}
