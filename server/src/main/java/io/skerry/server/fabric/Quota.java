package io.skerry.server.fabric;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A number of bytes that may be held at once, perhaps as a share of a larger quota. Whoever finds any room may take all
 * that it needs: small messages cannot starve a large one, and the limit is passed by one message at most.
 */
final class Quota {
    private final long limitBytes;
    private final @Nullable Quota whole;
    private final Object lock;
    private long heldBytes;

    Quota(long limitBytes) {
        this(limitBytes, null, new Object());
    }

    private Quota(long limitBytes, @Nullable Quota whole, Object lock) {
        this.limitBytes = limitBytes;
        this.whole = whole;
        this.lock = lock;
    }

    /** A part for one peer, so that a stalled peer leaves room for the others. */
    Quota share(long shareBytes) {
        return new Quota(shareBytes, this, lock);
    }

    boolean hasRoom() {
        synchronized (lock) {
            return heldBytes < limitBytes && (whole == null || whole.hasRoom());
        }
    }

    /** Takes the bytes if there is room within that time. An interrupt is kept for later. */
    boolean take(long bytes, long patienceNanos) {
        synchronized (lock) {
            boolean room = hasRoom() || awaitRoom(patienceNanos);
            if (room) {
                add(bytes);
            }
            return room;
        }
    }

    /** Counts bytes that exist already, whether or not there is room. */
    void add(long bytes) {
        synchronized (lock) {
            heldBytes += bytes;
            if (whole != null) {
                whole.add(bytes);
            }
        }
    }

    void release(long bytes) {
        synchronized (lock) {
            boolean wasFull = !hasRoom();
            add(-bytes);
            if (wasFull) {
                lock.notifyAll();
            }
        }
    }

    private boolean awaitRoom(long patienceNanos) {
        long end = System.nanoTime() + patienceNanos;
        boolean interrupted = false;
        for (long left = patienceNanos; left > 0 && !hasRoom(); left = end - System.nanoTime()) {
            try {
                TimeUnit.NANOSECONDS.timedWait(lock, left);
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return hasRoom();
    }
}
