package io.skerry.s3.http;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Parks a connection's thread until its event loop has news. A timed park would set and cancel a timer for every
 * request, so deadlines are noticed by a slow tick instead.
 */
final class Waiter {
    private volatile @Nullable Thread parked;
    private volatile long deadlineNanos;

    static long deadlineAfter(Duration wait) {
        return System.nanoTime() + wait.toNanos();
    }

    static boolean hasPassed(long deadlineNanos) {
        return System.nanoTime() - deadlineNanos >= 0;
    }

    /** Returns false if the deadline came first. */
    boolean await(BooleanSupplier ready, long deadlineNanos) {
        this.deadlineNanos = deadlineNanos;
        parked = Thread.currentThread();
        try {
            while (!ready.getAsBoolean()) {
                if (hasPassed(deadlineNanos)) {
                    return false;
                }
                LockSupport.park(this);
            }
            return true;
        } finally {
            parked = null;
        }
    }

    /** To be called after every change that a waiting thread may be looking for. */
    void wake() {
        Thread thread = parked;
        if (thread != null) {
            LockSupport.unpark(thread);
        }
    }

    void tick() {
        if (hasPassed(deadlineNanos)) {
            wake();
        }
    }
}
