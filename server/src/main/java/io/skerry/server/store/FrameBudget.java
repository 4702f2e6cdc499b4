package io.skerry.server.store;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.pieces.Frames;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * The memory in which bodies are sealed and opened, as reusable frames. Every admitted transfer may hold
 * {@link #OWN_FRAMES}; writers lease more from a shared budget, so that slow ones make others' chunks smaller but
 * cannot stop them.
 */
final class FrameBudget {
    static final int OWN_FRAMES = 2;

    private static final int TRANSFERS = 1024;
    /** Leaves some to other tenants and to the reads of files, however slow one tenant's clients are. */
    private static final int TRANSFERS_OF_A_TENANT = 768;
    private static final int SHARED_FRAMES = 1024;
    /** A lease of 1 MiB is worth a short wait, since each chunk costs rows and an fsync. */
    private static final int FAIR_FRAMES = 16;
    private static final Duration SHORT_WAIT = Duration.ofSeconds(1);
    private static final Duration LONG_WAIT = Duration.ofSeconds(20);

    private final Semaphore transfers = new Semaphore(TRANSFERS);
    private final Map<String, Semaphore> byTenant = new ConcurrentHashMap<>();
    private final Semaphore shared = new Semaphore(SHARED_FRAMES, true);
    private final Frames pool;

    FrameBudget(Frames pool) {
        this.pool = pool;
    }

    /** For a transfer that lasts as long as its client takes. It counts against the bucket's tenant. */
    void admit(String tenant) {
        Semaphore own = byTenant.computeIfAbsent(tenant, _ -> new Semaphore(TRANSFERS_OF_A_TENANT));
        if (!own.tryAcquire() && !acquire(own, 1, LONG_WAIT)) {
            throw busy();
        }
        try {
            admit();
        } catch (StoreException e) {
            own.release();
            throw e;
        }
    }

    void leave(String tenant) {
        leave();
        requireNonNull(byTenant.get(tenant)).release();
    }

    void admit() {
        if (!transfers.tryAcquire() && !acquire(transfers, 1, LONG_WAIT)) {
            throw busy();
        }
    }

    void leave() {
        transfers.release();
    }

    /** Leases up to that many frames, fewer as the budget runs low. Returns how many, which may be none. */
    int leaseUpTo(int frames, boolean wait) {
        int share = Math.clamp(shared.availablePermits() / 4, Math.min(FAIR_FRAMES, frames), frames);
        return acquire(shared, share, wait ? SHORT_WAIT : Duration.ZERO) ? share : 0;
    }

    int leaseExactly(int frames) {
        if (!acquire(shared, frames, LONG_WAIT)) {
            throw busy();
        }
        return frames;
    }

    /** Leases that many frames if they are free now and nobody waits for them. */
    boolean tryLease(int frames) {
        return acquire(shared, frames, Duration.ZERO);
    }

    void endLease(int frames) {
        if (frames > 0) {
            shared.release(frames);
        }
    }

    byte[] take() {
        return pool.take();
    }

    void give(byte[] frame) {
        pool.give(frame);
    }

    private static boolean acquire(Semaphore semaphore, int permits, Duration wait) {
        try {
            return semaphore.tryAcquire(permits, wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static StoreException busy() {
        return new StoreException(Refusal.BUSY, "Too many transfers are under way: try again later");
    }
}
