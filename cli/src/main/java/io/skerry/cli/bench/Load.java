package io.skerry.cli.bench;

import io.skerry.api.ObjectStore;
import io.skerry.cli.transfer.ReadRoom;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.HdrHistogram.Recorder;

/** Keeps a number of calls in flight against one bucket, phase by phase. The first failure ends it. */
public final class Load {
    private static final int MOST_KEYS = 1_000_000;
    private static final int DIGITS = 3;
    private static final long PROGRESS_SECONDS = 1;

    private final List<Worker> workers = new ArrayList<>();
    private final Recorder micros = new Recorder(DIGITS);
    private final LongAdder done = new LongAdder();
    private volatile boolean stopped;

    /** @param spaceBytes what its objects may add up to, which is enough for one for each call in flight */
    public Load(ObjectStore objects, String bucket, long size, int inFlight, long spaceBytes) {
        int keys = Math.clamp(spaceBytes / Math.max(1, size), inFlight, MOST_KEYS) / inFlight;
        Payloads payloads = new Payloads();
        ReadRoom room = new ReadRoom();
        for (int number = 0; number < inFlight; number++) {
            workers.add(new Worker(objects, bucket, number + "/", size, keys, payloads, room));
        }
    }

    /**
     * Runs a phase, and lets its last calls finish. Empty if it was stopped.
     *
     * @param progress is told the number of calls of each second
     */
    public Optional<Figures> run(Mix mix, Duration duration, LongConsumer progress) throws InterruptedException {
        micros.reset();
        done.reset();
        long startNanos = System.nanoTime();
        List<Future<?>> running = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            workers.forEach(worker -> running.add(threads.submit(() -> repeat(worker, mix, startNanos, duration))));
            threads.shutdown();
            while (!threads.awaitTermination(PROGRESS_SECONDS, TimeUnit.SECONDS)) {
                progress.accept(done.sumThenReset());
            }
        }
        long nanos = System.nanoTime() - startNanos;
        for (Future<?> worker : running) {
            if (worker.state() == Future.State.FAILED) {
                throw worker.exceptionNow() instanceof RuntimeException failure
                        ? failure
                        : new IllegalStateException(worker.exceptionNow());
            }
        }
        return stopped ? Optional.empty() : Optional.of(Figures.of(mix, micros.getIntervalHistogram(), nanos));
    }

    /** Starts no more calls. */
    public void stop() {
        stopped = true;
    }

    private boolean repeat(Worker worker, Mix mix, long startNanos, Duration duration) throws IOException {
        try {
            while (!stopped && System.nanoTime() - startNanos < duration.toNanos()) {
                micros.recordValue(worker.call(mix) / 1000);
                done.increment();
            }
            return true;
        } catch (IOException | RuntimeException | Error e) {
            stop();
            throw e;
        }
    }
}
