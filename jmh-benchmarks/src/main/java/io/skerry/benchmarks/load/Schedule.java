package io.skerry.benchmarks.load;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** When operations start, and from when their latency counts. All workers follow one, which runs from its making. */
public final class Schedule {
    private static final Duration MOST_LATE = Duration.ofSeconds(30);

    interface Clock {
        long nanos();

        void sleepUntil(long nanos);
    }

    interface Operation {
        void run() throws IOException;
    }

    private final Clock clock;
    private final long startNanos;
    private final long lengthNanos;
    private final double perSecond;
    private final AtomicLong taken = new AtomicLong();

    Schedule(Clock clock, Duration length, double perSecond) {
        this.clock = clock;
        this.startNanos = clock.nanos();
        this.lengthNanos = length.toNanos();
        this.perSecond = perSecond;
    }

    public static Duration seconds(double seconds) {
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    /** Each worker starts an operation when its last has ended. So a stall delays only those in flight. */
    public static Schedule closedLoop(Duration length) {
        return fixedRate(length, Double.POSITIVE_INFINITY);
    }

    /**
     * Operations fall due at even intervals, and each is timed from then, however long it waits for a worker. All that
     * fall due are made. So a stall shows in every operation that it would have delayed for independent users.
     */
    public static Schedule fixedRate(Duration length, double perSecond) {
        return new Schedule(new SystemClock(), length, perSecond);
    }

    /** Makes one worker's share of the operations, and reports the nanoseconds of each. */
    void follow(Operation operation, LongConsumer latencies) throws IOException {
        for (long due = nextDue(); due < lengthNanos; due = nextDue()) {
            if (elapsedNanos() - due > MOST_LATE.toNanos()) {
                throw new IOException("The server is over " + MOST_LATE.toSeconds() + " s behind the fixed rate");
            }
            clock.sleepUntil(startNanos + due);
            operation.run();
            latencies.accept(elapsedNanos() - due);
        }
    }

    /** Waits for the end, since at a low rate the last operation is over well before it. */
    long awaitEnd() {
        clock.sleepUntil(startNanos + lengthNanos);
        return elapsedNanos();
    }

    private long elapsedNanos() {
        return clock.nanos() - startNanos;
    }

    private long nextDue() {
        return Double.isInfinite(perSecond) ? elapsedNanos() : Math.round(taken.getAndIncrement() * 1e9 / perSecond);
    }

    private static final class SystemClock implements Clock {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public void sleepUntil(long nanos) {
            for (long left = nanos - nanos(); left > 0; left = nanos - nanos()) {
                LockSupport.parkNanos(left);
            }
        }
    }
}
