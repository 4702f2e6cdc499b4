package io.skerry.server.pieces;

import io.skerry.server.codec.Id;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Learns how long peers take to send rows, so that a read can tell a slow one from a merely busy cluster. */
final class Latencies {
    private static final long LEAST_PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long MOST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SHUNNED_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Map<Id, Long> shunnedUntilNanos = new ConcurrentHashMap<>();
    /** A moving average. Racing updates may lose one another, which does no harm. */
    private volatile long usualNanos = LEAST_PATIENCE_NANOS;

    /** How long to wait before asking another node too. */
    long patienceNanos() {
        return Math.clamp(6 * usualNanos, LEAST_PATIENCE_NANOS, MOST_PATIENCE_NANOS);
    }

    void answered(long nanos) {
        long usual = usualNanos;
        usualNanos = usual + (Math.min(nanos, patienceNanos()) - usual) / 16;
    }

    void wasLate(Id node) {
        shunnedUntilNanos.put(node, System.nanoTime() + SHUNNED_NANOS);
    }

    boolean isSlow(Id node) {
        Long until = shunnedUntilNanos.get(node);
        return until != null && until - System.nanoTime() > 0;
    }
}
