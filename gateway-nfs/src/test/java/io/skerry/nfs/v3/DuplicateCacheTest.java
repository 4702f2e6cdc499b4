package io.skerry.nfs.v3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DuplicateCacheTest {
    private final DuplicateCache cache = new DuplicateCache(2, Duration.ofDays(1));
    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void theOldestResultIsForgottenFirst() {
        for (int xid : new int[]{1, 2, 3}) {
            assertThat(cache.once(key(xid), this::count, _ -> true)).containsExactly(xid);
        }
        assertThat(cache.once(key(2), this::count, _ -> true)).containsExactly(2);
        assertThat(cache.once(key(1), this::count, _ -> true)).containsExactly(4);
    }

    @Test
    void anOldResultIsNotGivenAgain() {
        DuplicateCache brief = new DuplicateCache(2, Duration.ZERO);
        assertThat(brief.once(key(1), this::count, _ -> true)).containsExactly(1);
        assertThat(brief.once(key(1), this::count, _ -> true)).containsExactly(2);
    }

    @Test
    void aDuplicateWaitsForTheRunningCallEvenIfItsResultIsNotKept() throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        FutureTask<byte[]> first = startUntilBlocked(() -> release.thenApply(_ -> count()).join());
        FutureTask<byte[]> second = startUntilBlocked(this::count);
        release.complete(null);
        assertThat(first.get()).containsExactly(1);
        assertThat(second.get()).containsExactly(1);
        assertThat(cache.once(key(1), this::count, _ -> false)).containsExactly(2);
    }

    @Test
    void aDuplicateRunsItselfIfTheFirstCallThrows() throws Exception {
        CompletableFuture<byte[]> outcome = new CompletableFuture<>();
        FutureTask<byte[]> first = startUntilBlocked(outcome::join);
        FutureTask<byte[]> second = startUntilBlocked(this::count);
        outcome.completeExceptionally(new IllegalStateException());
        assertThatThrownBy(first::get).hasRootCauseInstanceOf(IllegalStateException.class);
        assertThat(second.get()).containsExactly(1);
    }

    private FutureTask<byte[]> startUntilBlocked(Supplier<byte[]> call) throws InterruptedException {
        FutureTask<byte[]> task = new FutureTask<>(() -> cache.once(key(1), call, _ -> false));
        Thread thread = Thread.ofPlatform().start(task);
        while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        return task;
    }

    private byte[] count() {
        return new byte[]{(byte) runs.incrementAndGet()};
    }

    private static DuplicateCache.Key key(int xid) {
        return new DuplicateCache.Key(InetAddress.getLoopbackAddress(), xid, 0, 0, 0, 0);
    }
}
