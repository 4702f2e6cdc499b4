package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the commands that wait for a group into log entries: all of them into one, and one in flight at a time.
 *
 * <p>Under load the thread that applied an entry sends the next, so no thread is woken in between. A caller never
 * enters the log's code itself, because Ratis shuts a group down if such a thread is interrupted.
 */
final class Proposer {
    private static final Logger LOG = LoggerFactory.getLogger(Proposer.class);
    private static final long RETRY_MILLIS = 50;

    /** What a waiting command costs beside its own bytes. */
    private static final int COMMAND_OVERHEAD_BYTES = 256;

    /** The log, as a proposer needs it. */
    interface Log {
        long committedIndex();

        /** Throws a StoreException if no entry should be tried now. */
        void admit();

        /** The outcomes, in order. After a failure the entry may or may not be in the log. */
        CompletableFuture<List<Outcome>> append(Entry entry);
    }

    /**
     * @param queueWait how long a call waits for room in the queue before it is BUSY
     * @param deadline how long it then waits for its outcomes before it is UNAVAILABLE
     */
    record Bounds(int queueBytes, Duration queueWait, Duration deadline) {
        static final Bounds DEFAULT = new Bounds(16 << 20, Duration.ofSeconds(5), Duration.ofSeconds(30));
    }

    private final Log log;
    private final Session session;
    private final AtomicLong sequences;
    private final Bounds bounds;
    private final GroupMetrics metrics;
    private final ScheduledExecutorService sender;
    private final Semaphore room;

    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Call> queue = new ArrayDeque<>();
    private List<Slot> inFlight = List.of();
    private boolean sending;
    private volatile @Nullable String stopped;

    /** All groups of a node share {@code sequences}, so that a scope's results stay valid in another group. */
    Proposer(String name, Log log, Session session, AtomicLong sequences, Bounds bounds, GroupMetrics metrics) {
        this.log = log;
        this.session = session;
        this.sequences = sequences;
        this.bounds = bounds;
        this.metrics = metrics;
        sender = Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().name(name).daemon().factory());
        room = new Semaphore(bounds.queueBytes(), true);
    }

    List<byte[]> submit(long scope, List<byte[]> commands) {
        if (commands.isEmpty()) {
            return List.of();
        }
        Call call = new Call(scope, commands, cost(commands));
        try {
            if (!room.tryAcquire(call.cost, bounds.queueWait().toNanos(), TimeUnit.NANOSECONDS)) {
                metrics.busy().increment();
                throw new StoreException(Refusal.BUSY, "Too many changes are waiting for the metadata log");
            }
            enqueue(call);
            call.done.get(bounds.deadline().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw abandon(call, "The wait for the metadata log was interrupted");
        } catch (TimeoutException e) {
            throw abandon(call, "The metadata log did not answer within " + bounds.deadline().toSeconds() + " s");
        } catch (ExecutionException e) {
            throw abandon(call, requireNonNull(stopped));
        }
        List<byte[]> results = new ArrayList<>(commands.size());
        for (Outcome outcome : call.outcomes) {
            results.add(outcome.get());
        }
        return results;
    }

    /** The calls that are not yet wholly in an entry. */
    int waiting() {
        lock.lock();
        try {
            return queue.size();
        } finally {
            lock.unlock();
        }
    }

    /** Fails every call, present and future, with UNAVAILABLE and the first reason given. */
    void stop(String reason) {
        lock.lock();
        try {
            if (stopped == null) {
                stopped = reason;
                Exception failure = new StoreException(Refusal.UNAVAILABLE, reason);
                inFlight.forEach(slot -> slot.call.done.completeExceptionally(failure));
                queue.forEach(call -> call.done.completeExceptionally(failure));
                sender.shutdown();
            }
        } finally {
            lock.unlock();
        }
    }

    private int cost(List<byte[]> commands) {
        long cost = 0;
        for (byte[] command : commands) {
            if (command.length > Group.MAX_COMMAND_BYTES) {
                throw new StoreException(Refusal.TOO_LARGE, "A metadata change of " + command.length
                        + " bytes is over the limit of " + Group.MAX_COMMAND_BYTES);
            }
            cost += command.length + COMMAND_OVERHEAD_BYTES;
        }
        return (int) Math.min(cost, bounds.queueBytes());
    }

    private void enqueue(Call call) {
        lock.lock();
        try {
            String reason = stopped;
            if (reason != null) {
                room.release(call.cost);
                throw new StoreException(Refusal.UNAVAILABLE, reason);
            }
            queue.add(call);
            if (!sending) {
                sending = true;
                sender.execute(this::sendNext);
            }
        } finally {
            lock.unlock();
        }
    }

    private StoreException abandon(Call call, String reason) {
        lock.lock();
        try {
            if (queue.remove(call)) {
                room.release(call.cost);
            }
        } finally {
            lock.unlock();
        }
        return new StoreException(Refusal.UNAVAILABLE, reason);
    }

    private void sendNext() {
        for (List<Slot> batch = takeBatch(); !batch.isEmpty(); batch = takeBatch()) {
            try {
                log.admit();
            } catch (StoreException e) {
                Outcome refusal = Outcome.refused(e.refusal(), e.getMessage());
                batch.forEach(slot -> slot.answer(refusal));
                continue;
            }
            send(batch, entryOf(batch));
            return;
        }
    }

    /** The oldest commands that fit one entry. If there are none, the next call to arrive starts the sender. */
    private List<Slot> takeBatch() {
        List<Slot> batch = new ArrayList<>();
        int bytes = 0;
        lock.lock();
        try {
            while (stopped == null && !queue.isEmpty() && batch.size() < Entry.MAX_COMMANDS) {
                Call call = queue.element();
                bytes += call.commands.get(call.taken).length;
                if (bytes > Entry.MAX_BYTES) {
                    break;
                }
                batch.add(new Slot(call, call.taken++));
                if (call.taken == call.commands.size()) {
                    room.release(queue.remove().cost);
                }
            }
            inFlight = batch;
            sending = !batch.isEmpty();
            return batch;
        } finally {
            lock.unlock();
        }
    }

    private Entry entryOf(List<Slot> batch) {
        long first = sequences.getAndAdd(batch.size());
        List<Entry.Command> commands = new ArrayList<>(batch.size());
        for (Slot slot : batch) {
            commands.add(new Entry.Command(first + commands.size(), slot.call.scope,
                    slot.call.commands.get(slot.place)));
        }
        // Every earlier entry has been answered, since only one is ever in flight.
        return new Entry(log.committedIndex(), session, first, commands);
    }

    private void send(List<Slot> batch, Entry entry) {
        long started = System.nanoTime();
        var _ = log.append(entry).whenComplete((outcomes, failure) -> {
            if (failure != null) {
                retry(batch, entry, failure);
                return;
            }
            metrics.commits().record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
            try {
                sendNext(); // first, so that the disk works while the callers wake
            } finally {
                for (int i = 0; i < batch.size(); i++) {
                    batch.get(i).answer(outcomes.get(i));
                }
            }
        });
    }

    /** Goes on until the entry is answered or the proposer is stopped. Callers leave at their own deadline. */
    private void retry(List<Slot> batch, Entry entry, Throwable failure) {
        try {
            var _ = sender.schedule(() -> send(batch, entry), RETRY_MILLIS, TimeUnit.MILLISECONDS);
            metrics.retries().increment();
            LOG.debug("Sending a log entry again", failure);
        } catch (RejectedExecutionException e) {
            LOG.debug("Dropping a log entry: {}", stopped);
        }
    }

    /** The commands of one caller. They are taken, and answered, in order. */
    private static final class Call {
        final long scope;
        final List<byte[]> commands;
        final int cost;
        final Outcome[] outcomes;
        final AtomicInteger unanswered;
        final CompletableFuture<Boolean> done = new CompletableFuture<>();
        int taken;

        Call(long scope, List<byte[]> commands, int cost) {
            this.scope = scope;
            this.commands = List.copyOf(commands);
            this.cost = cost;
            outcomes = new Outcome[commands.size()];
            unanswered = new AtomicInteger(commands.size());
        }
    }

    private record Slot(Call call, int place) {
        void answer(Outcome outcome) {
            call.outcomes[place] = outcome;
            if (call.unanswered.decrementAndGet() == 0) {
                call.done.complete(true);
            }
        }
    }
}
