package io.skerry.server.blob;

import io.micrometer.core.instrument.Timer;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.disk.Stalls;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets every waiting writer share one fsync. A thread of its own makes them, so that a slow disk holds up no carrier of
 * virtual threads, and the next sync does not queue behind their hashing.
 */
final class SharedSync {
    /** A sync costs as much processor time as a small put, so under load it pays to let more writers join. */
    private static final long MAX_GATHER_NANOS = TimeUnit.MICROSECONDS.toNanos(400);

    private final Executor syncer = new ThreadPoolExecutor(0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("skerry-sync").daemon().factory());
    private final Problems problems;
    private final Timer syncs;
    private final Stalls stalls = new Stalls();

    private volatile long written;
    private volatile long synced;
    private volatile long lastSyncNanos;
    private volatile @Nullable String outOfService;

    // Guarded by this object's monitor, which is never held during I/O.
    private DiskFile file;
    private @Nullable Round running;
    private @Nullable Round next;

    private static final class Round {
        final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        long covers;
    }

    SharedSync(DiskFile file, long address, Problems problems, Timer syncs) {
        this.file = file;
        this.written = address;
        this.synced = address;
        this.problems = problems;
        this.syncs = syncs;
    }

    long written() {
        return written;
    }

    long synced() {
        return synced;
    }

    synchronized long unsyncedBytes() {
        return written - synced;
    }

    /** Everything before the address has been written. */
    void advance(long address) {
        written = address;
    }

    /** Goes on in an empty file. All of the last one must have been synced. */
    synchronized void switchTo(DiskFile newFile, long address) {
        file = newFile;
        written = address;
        synced = address;
    }

    /** Returns once everything before a written address is durable. It ignores interrupts. */
    void await(long address) {
        if (!reach(address)) {
            throw refusal();
        }
    }

    /** Makes a sync that starts after this call, for a change that moved no address. */
    void resync() {
        reach(Long.MAX_VALUE);
        checkInService();
    }

    /** Waits for at most one sync that can cover the address, and says whether it is durable. */
    private boolean reach(long address) {
        Round round;
        synchronized (this) {
            if (address <= synced) {
                return true;
            }
            round = running != null && address <= running.covers ? running : nextRound();
        }
        round.ended.join();
        return address <= synced;
    }

    private Round nextRound() {
        if (next == null) {
            Round round = new Round();
            boolean contended = running != null;
            syncer.execute(() -> run(round, contended));
            next = round;
        }
        return next;
    }

    private void run(Round round, boolean contended) {
        if (contended) {
            LockSupport.parkNanos(Math.min(lastSyncNanos / 2, MAX_GATHER_NANOS));
        }
        DiskFile target;
        synchronized (this) {
            running = round;
            next = null;
            round.covers = written;
            target = file;
        }
        boolean timed = stalls.begin();
        try {
            // After a failure the kernel may have dropped the pages, and a second sync would succeed without them.
            if (isInService()) {
                long started = System.nanoTime();
                target.sync();
                lastSyncNanos = System.nanoTime() - started;
                syncs.record(lastSyncNanos, TimeUnit.NANOSECONDS);
                synced = round.covers;
            }
        } catch (IOException | RuntimeException e) {
            fail("a sync failed", e);
        } finally {
            stalls.end(timed);
            synchronized (this) {
                running = null;
            }
            round.ended.complete(true);
        }
    }

    boolean isSlow() {
        return stalls.isSlow();
    }

    boolean isInService() {
        return outOfService == null;
    }

    void checkInService() {
        if (!isInService()) {
            throw refusal();
        }
    }

    /** Takes the device out of service until it is opened again. */
    void fail(String what, Exception cause) {
        outOfService = "A device is out of service, because " + what;
        problems.report(Problems.Part.WRITES,
                "is out of service and takes no writes, because " + what + ": " + cause.getMessage());
    }

    void close() {
        outOfService = "The device is closed";
    }

    StoreException refusal() {
        return new StoreException(Refusal.UNAVAILABLE, Objects.requireNonNullElse(outOfService, "A sync did not end"));
    }
}
