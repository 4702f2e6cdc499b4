package io.skerry.server.upkeep;

import io.skerry.api.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that runs some jobs in turn, in bounded steps, and rests when none has anything to do. */
public final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    /** Elections and restarts make steps fail for a moment, which is no news. */
    private static final long TOLERANCE_NANOS = TimeUnit.SECONDS.toNanos(20);

    private final List<Job> jobs;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;

    /** One failing job must not hold up the others, or fill the log. */
    public static final class Job {
        private final String name;
        private final BooleanSupplier step;
        private volatile @Nullable String problem;
        private long soundAtNanos = System.nanoTime();

        /** {@code step} says whether it did any work. */
        public Job(String name, BooleanSupplier step) {
            this.name = name;
            this.step = step;
        }

        private boolean run() {
            try {
                boolean worked = step.getAsBoolean();
                problem = null;
                soundAtNanos = System.nanoTime();
                return worked;
            } catch (RuntimeException e) {
                failed(e);
                return false;
            }
        }

        private void failed(RuntimeException e) {
            boolean expected = e instanceof StoreException;
            if (expected && System.nanoTime() - soundAtNanos < TOLERANCE_NANOS) {
                LOG.debug("{} failed", name, e);
                return;
            }
            if (problem == null) {
                LOG.atWarn().setCause(expected ? null : e).log("{} is failing, and will be tried again: {}", name,
                        e.getMessage());
            }
            problem = name + " is failing: " + e.getMessage();
        }
    }

    /** @param rest how many nanoseconds to rest after work that took so many */
    public Worker(String name, Duration tick, LongUnaryOperator rest, Job... jobs) {
        this.jobs = List.of(jobs);
        this.thread = Thread.ofPlatform().name(name).daemon().unstarted(() -> run(tick.toNanos(), rest));
    }

    void start() {
        thread.start();
    }

    Stream<String> problems() {
        return jobs.stream().flatMap(job -> Stream.ofNullable(job.problem));
    }

    void stop() {
        stop.countDown();
    }

    void join() throws InterruptedException {
        thread.join();
    }

    private void run(long tickNanos, LongUnaryOperator rest) {
        try {
            for (long pause = 0; !stop.await(pause, TimeUnit.NANOSECONDS);) {
                long started = System.nanoTime();
                boolean worked = false;
                for (Job job : jobs) {
                    worked |= stop.getCount() > 0 && job.run();
                }
                pause = worked ? rest.applyAsLong(System.nanoTime() - started) : tickNanos;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
