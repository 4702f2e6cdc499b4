package io.skerry.server.endpoint;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.internal.FairShares;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs a bounded number of blocking tasks, each on a virtual thread, which is never interrupted. */
final class Workers {
    private static final int DRAIN_SECONDS = 10;

    private final String name;
    private final int limit;
    private final Semaphore free;
    private final FairShares<String> shares;
    private volatile boolean draining;

    Workers(String name, int limit) {
        this.name = name;
        this.limit = limit;
        free = new Semaphore(limit);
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
        if (!free.tryAcquire()) { // only a drain takes them without a share
            shares.giveBack(accessKey, 1);
            throw stopping();
        }
        Thread.ofVirtual().name(name).start(() -> {
            try {
                task.run();
            } finally {
                free.release();
                shares.giveBack(accessKey, 1);
            }
        });
    }

    void drain() {
        draining = true;
        try {
            if (free.tryAcquire(limit, DRAIN_SECONDS, TimeUnit.SECONDS)) {
                free.release(limit);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static StoreException stopping() {
        return new StoreException(Refusal.BUSY, "The node is stopping");
    }
}
