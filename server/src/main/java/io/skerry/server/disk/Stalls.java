package io.skerry.server.disk;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Notices that a disk is very slow, or hangs. It times one call at a time, and the others cost a volatile read. */
public final class Stalls {
    public static final Duration LIMIT = Duration.ofSeconds(3);
    private static final long LIMIT_NANOS = LIMIT.toNanos();
    private static final long SHUNNED_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** When the call that is being timed began, or 0. */
    private final AtomicLong timedSinceNanos = new AtomicLong();
    private volatile long shunnedUntilNanos = System.nanoTime();

    /** Returns what {@link #end} must be given. */
    public boolean begin() {
        return timedSinceNanos.get() == 0 && timedSinceNanos.compareAndSet(0, System.nanoTime() | 1);
    }

    public void end(boolean timed) {
        if (timed) {
            if (System.nanoTime() - timedSinceNanos.get() > LIMIT_NANOS) {
                note();
            }
            timedSinceNanos.set(0);
        }
    }

    /** Counts a stall that was seen in another way. */
    public void note() {
        shunnedUntilNanos = System.nanoTime() + SHUNNED_NANOS;
    }

    /** Whether a call is over the limit, or lately was. */
    public boolean isSlow() {
        long since = timedSinceNanos.get();
        long now = System.nanoTime();
        return (since != 0 && now - since > LIMIT_NANOS) || now - shunnedUntilNanos < 0;
    }
}
