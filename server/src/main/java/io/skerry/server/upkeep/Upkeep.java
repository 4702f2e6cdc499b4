package io.skerry.server.upkeep;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.Shard;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the reaper, the sweeper and compaction on one thread, which works at most half of the time. */
public final class Upkeep implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

    private final Pace pace;
    private final List<Job> jobs;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final Thread thread;

    /** One failing job must not hold up the others, or fill the log. */
    private static final class Job {
        final String name;
        final BooleanSupplier step;
        volatile @Nullable String failure;

        Job(String name, BooleanSupplier step) {
            this.name = name;
            this.step = step;
        }

        boolean run() {
            try {
                boolean worked = step.getAsBoolean();
                failure = null;
                return worked;
            } catch (RuntimeException e) {
                if (failure == null) {
                    LOG.warn("{} failed, and will be tried again", name, e);
                }
                failure = name + " is failing: " + e.getMessage();
                return false;
            }
        }
    }

    private Upkeep(Shard shard, DataPlane data, Pace pace, MeterRegistry metrics) {
        Sweeper sweeper = new Sweeper(shard, data, pace, metrics);
        Reaper reaper = new Reaper(shard, data, sweeper, pace);
        this.pace = pace;
        this.jobs = List.of(new Job("Reaping", reaper::step), new Job("Sweeping", sweeper::sweepSuspects),
                new Job("The full sweep", () -> {
                    // Nothing waits for it, so it takes a step when the thread is awake anyway.
                    sweeper.sweepSome();
                    return false;
                }), new Job("Compaction", data.device()::compactOnce));
        this.thread = Thread.ofPlatform().name("upkeep").daemon().unstarted(this::run);
    }

    public static Upkeep start(Shard shard, DataPlane data, Pace pace, MeterRegistry metrics) {
        Upkeep upkeep = new Upkeep(shard, data, pace, metrics);
        upkeep.thread.start();
        return upkeep;
    }

    /** What is failing, a sentence each. */
    public List<String> problems() {
        return jobs.stream().<String>mapMulti((job, out) -> Optional.ofNullable(job.failure).ifPresent(out)).toList();
    }

    @Override
    public void close() {
        stop.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            long pause = pace.tick().toNanos();
            while (!stop.await(pause, TimeUnit.NANOSECONDS)) {
                long started = System.nanoTime();
                boolean worked = false;
                for (Job job : jobs) {
                    worked |= job.run();
                }
                pause = worked ? System.nanoTime() - started : pace.tick().toNanos();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
