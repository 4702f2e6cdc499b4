package io.skerry.server.endpoint;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs a bounded number of blocking tasks, each on a virtual thread, which is never interrupted. */
final class Workers {
    private static final int DRAIN_SECONDS = 10;

    private final String name;
    private final int limit;
    private final Semaphore free;
    private volatile boolean draining;

    Workers(String name, int limit) {
        this.name = name;
        this.limit = limit;
        free = new Semaphore(limit);
    }

    /** Starts the task, or refuses with {@link Refusal#BUSY}. */
    void start(Runnable task) {
        if (draining) {
            throw new StoreException(Refusal.BUSY, "The node is stopping");
        }
        if (!free.tryAcquire()) {
            throw new StoreException(Refusal.BUSY, "The node is already running " + limit + " calls");
        }
        Thread.ofVirtual().name(name).start(() -> {
            try {
                task.run();
            } finally {
                free.release();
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
}
