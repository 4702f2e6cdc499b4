package io.skerry.benchmarks.load;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import java.util.random.RandomGenerator;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Workers with a thread and a client each. The first error of any ends the load for good. */
public final class Load implements Closeable {
    private static final int STALL_SECONDS = 60;
    private static final int HISTOGRAM_DIGITS = 3;
    /** Stored objects count from 0, and those that the measured puts make from here. */
    private static final long FIRST_NEW_ID = 1L << 40;

    private final LongFunction<Payload> payloads;
    private final List<Worker> workers = new ArrayList<>();
    private final ExecutorService threads;
    private final LongAdder progress = new LongAdder();
    private volatile boolean ended;
    private long stored;

    private interface Task {
        void run(Worker worker) throws IOException;
    }

    public Load(Driver driver, int inFlight, LongFunction<Payload> payloads) throws IOException {
        this(driver, inFlight, payloads, Thread.ofPlatform().daemon());
    }

    public Load(Driver driver, int inFlight, LongFunction<Payload> payloads, Thread.Builder kind) throws IOException {
        this.payloads = payloads;
        this.threads = Executors.newFixedThreadPool(inFlight, kind.name("load-", 0).factory());
        for (int number = 0; number < inFlight; number++) {
            workers.add(new Worker(driver.connect(number), FIRST_NEW_ID + number));
        }
    }

    /** Has gets choose among so many objects, which another load has stored. */
    public void inherit(long count) {
        stored = count;
    }

    /** Adds to the objects that gets choose among, until there are so many. */
    public void store(long count) throws IOException {
        AtomicLong next = new AtomicLong(stored);
        onAll(worker -> {
            for (long id = next.getAndIncrement(); id < count; id = next.getAndIncrement()) {
                worker.store(payloads.apply(id));
            }
        });
        stored = Math.max(stored, count);
    }

    public Tally run(Shape shape, Schedule schedule) throws IOException {
        onAll(worker -> worker.follow(shape, schedule));
        long elapsedNanos = schedule.awaitEnd();
        Histogram latencies = new Histogram(HISTOGRAM_DIGITS);
        workers.forEach(worker -> latencies.add(worker.latencies));
        return new Tally(latencies, workers.stream().mapToLong(worker -> worker.bytes).sum(), elapsedNanos);
    }

    /** Reads each worker's last put, so that a server cannot pass by dropping what it is given. */
    public void readBack() throws IOException {
        onAll(Worker::readBack);
    }

    @Override
    public void close() throws IOException {
        ended = true;
        threads.shutdown(); // A thread inside a Store must not be interrupted.
        for (Worker worker : workers) {
            worker.client.close();
        }
    }

    private void onAll(Task task) throws IOException {
        CompletionService<Worker> runs = new ExecutorCompletionService<>(threads);
        for (Worker worker : workers) {
            var _ = runs.submit(() -> {
                task.run(worker);
                return worker;
            });
        }
        try {
            for (int left = workers.size(); left > 0; left--) {
                awaitOne(runs);
            }
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            ended = true;
            Throwable reason = requireNonNullElse(e.getCause(), e);
            throw new IOException(requireNonNullElse(reason.getMessage(), reason.toString()), reason);
        }
    }

    /** Blocking sockets have no timeout, so this watches for a server that has stopped answering. */
    private void awaitOne(CompletionService<Worker> runs)
            throws ExecutionException, TimeoutException, InterruptedException {
        long before;
        do {
            before = progress.sum();
            Future<Worker> run = runs.poll(STALL_SECONDS, TimeUnit.SECONDS);
            if (run != null) {
                run.get();
                return;
            }
        } while (progress.sum() != before);
        throw new TimeoutException("No operation has started or ended for " + STALL_SECONDS + " s");
    }

    private final class Worker {
        final Client client;
        final Histogram latencies = new Histogram(HISTOGRAM_DIGITS);
        long bytes;
        private long nextId;
        private @Nullable Payload lastPut;

        Worker(Client client, long firstId) {
            this.client = client;
            this.nextId = firstId;
        }

        void store(Payload payload) throws IOException {
            begin();
            client.put(payload);
            client.prepare(payload);
        }

        void follow(Shape shape, Schedule schedule) throws IOException {
            latencies.reset();
            bytes = 0;
            schedule.follow(() -> operate(shape), latencies::recordValue);
        }

        void readBack() throws IOException {
            if (lastPut != null) {
                client.get(lastPut);
            }
        }

        private void operate(Shape shape) throws IOException {
            begin();
            RandomGenerator random = ThreadLocalRandom.current();
            Payload payload;
            if (shape.choosesPut(random)) {
                payload = payloads.apply(nextId);
                nextId += workers.size();
                client.put(payload);
                lastPut = payload;
            } else {
                payload = payloads.apply(random.nextLong(stored));
                client.get(payload);
            }
            bytes += payload.size();
        }

        private void begin() throws IOException {
            if (ended) {
                throw new IOException("The load has ended");
            }
            progress.increment();
        }
    }
}
