package io.skerry.server.endpoint;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.internal.FairShares;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Runs a bounded number of blocking tasks, each on a virtual thread, which is never interrupted. */
final class Workers {
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final String name;
    private final int limit;
    private final FairShares<String> shares;
    private volatile boolean draining;

    Workers(String name, int limit) {
        this.name = name;
        this.limit = limit;
        shares = new FairShares<>(limit);
    }

    /** For a caller without a key. All of those have one share together. */
    void start(Runnable task) {
        start("", task);
    }

    /** Starts the task, or refuses with {@link Refusal#BUSY}. */
    void start(String accessKey, Runnable task) {
        if (draining) {
            throw stopping();
        }
        if (!shares.tryTake(accessKey, 1)) {
            throw new StoreException(Refusal.BUSY,
                    "The node is already running " + limit + " calls, or this key's share of them");
        }
        if (draining) { // it began meanwhile, and may not have counted this one
            shares.giveBack(accessKey, 1);
            throw stopping();
        }
        Thread.ofVirtual().name(name).start(() -> {
            try {
                task.run();
            } finally {
                shares.giveBack(accessKey, 1);
            }
        });
    }

    /** Refuses new tasks, and waits some seconds for those that are running. */
    void drain() {
        draining = true;
        long endNanos = System.nanoTime() + DRAIN_NANOS;
        while (shares.used() > 0 && System.nanoTime() - endNanos < 0 && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private static StoreException stopping() {
        return new StoreException(Refusal.BUSY, "The node is stopping");
    }
}
