package io.skerry.cli.transfer;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a bounded number of jobs at once. The first that throws keeps more from starting, and interrupts none. */
public final class Jobs implements AutoCloseable {
    private final int size;
    private final Semaphore room;
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    public Jobs(int size) {
        this.size = size;
        room = new Semaphore(size);
    }

    /** Waits for room. After a failure it throws as {@link #finish} does. */
    public void start(Runnable job) {
        room.acquireUninterruptibly();
        if (failure.get() != null) {
            room.release();
            finish();
        }
        Thread.startVirtualThread(() -> {
            try {
                job.run();
            } catch (RuntimeException e) {
                failure.compareAndSet(null, e);
            } catch (Error e) {
                failure.compareAndSet(null, new IllegalStateException(e));
            } finally {
                room.release();
            }
        });
    }

    /** Waits for the jobs, and throws what the first to fail threw. */
    public void finish() {
        close();
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    /** Waits for the jobs, and reports nothing. */
    @Override
    public void close() {
        room.acquireUninterruptibly(size);
        room.release(size);
    }
}
