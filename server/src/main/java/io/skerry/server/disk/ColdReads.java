package io.skerry.server.disk;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/**
 * Makes reads {@link Aside} while many of them wait for a disk, and on their caller while the page cache answers, where
 * the hop would cost more than the read.
 */
final class ColdReads {
    static final int MOST_ASIDE = 64;

    /** A read is cold if it takes this long, and half a nanosecond for each byte. The page cache takes far less. */
    private static final long COLD_NANOS = 60_000;
    /** Against one for a warm read, so the score rises once one read in nine is cold. */
    private static final int COLD_WEIGHT = 8;
    private static final int MOST_SCORE = 64;

    private final LongSupplier nanos;
    private final Semaphore room = new Semaphore(MOST_ASIDE, true);
    /** A race loses one read's vote. */
    private volatile int score;

    ColdReads(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** Ignores interrupts. */
    void run(int bytes, Aside.Call read) throws IOException {
        if (score < MOST_SCORE / 2 || !Thread.currentThread().isVirtual()) {
            runTimed(bytes, read);
            return;
        }
        room.acquireUninterruptibly();
        try {
            Aside.run(() -> runTimed(bytes, read));
        } finally {
            room.release();
        }
    }

    private void runTimed(int bytes, Aside.Call read) throws IOException {
        long started = nanos.getAsLong();
        read.run();
        boolean wasCold = nanos.getAsLong() - started > COLD_NANOS + bytes / 2;
        int before = score;
        int after = Math.clamp(before + (wasCold ? COLD_WEIGHT : -1L), 0, MOST_SCORE);
        if (after != before) {
            score = after;
        }
    }
}
