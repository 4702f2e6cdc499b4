package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the commands that wait for a group into log entries: all of them into one, and one in flight at a time.
 *
 * <p>An entry costs far more than a command. Busy writers left to themselves split into two crowds that take turns, so
 * after each entry the proposer lingers, briefly, until as many calls wait as were just seen. A lone writer never waits.
 *
 * <p>No caller's thread enters the log's code, because Ratis shuts a group down if such a thread is interrupted.
 */
final class Proposer {
    private static final Logger LOG = LoggerFactory.getLogger(Proposer.class);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** It lingers for half as long as the last entry took, up to this. */
    private static final long MAX_LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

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
    private final Thread sender;
    private final Semaphore room;

    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Call> queue = new ArrayDeque<>();
    private List<Slot> inFlight = List.of();

    /** The sender goes on once this many calls wait, or once any does and the linger has ended. */
    private int expectedCalls;
    private long lingerEndNanos = System.nanoTime();
    private volatile @Nullable String stopped;

    /** All groups of a node share {@code sequences}, so that a scope's results stay valid in another group. */
    Proposer(String name, Log log, Session session, AtomicLong sequences, Bounds bounds, GroupMetrics metrics) {
        this.log = log;
        this.session = session;
        this.sequences = sequences;
        this.bounds = bounds;
        this.metrics = metrics;
        sender = Thread.ofPlatform().name(name).daemon().unstarted(this::run);
        room = new Semaphore(bounds.queueBytes(), true);
    }

    Proposer start() {
        sender.start();
        return this;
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
                LockSupport.unpark(sender);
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
        boolean wake;
        lock.lock();
        try {
            String reason = stopped;
            if (reason != null) {
                room.release(call.cost);
                throw new StoreException(Refusal.UNAVAILABLE, reason);
            }
            queue.add(call);
            wake = inFlight.isEmpty() && (queue.size() == 1 || queue.size() == expectedCalls);
        } finally {
            lock.unlock();
        }
        if (wake) {
            LockSupport.unpark(sender);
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

    private void run() {
        try {
            while (stopped == null) {
                long waitNanos = nanosUntilDue();
                if (waitNanos > 0) {
                    LockSupport.parkNanos(waitNanos);
                } else {
                    sendNext();
                }
            }
        } catch (Throwable e) {
            LOG.error("The proposer failed", e);
            stop("The metadata log takes no more changes: " + Failures.rootCause(e));
        }
    }

    private long nanosUntilDue() {
        lock.lock();
        try {
            if (!inFlight.isEmpty() || queue.isEmpty()) {
                return Long.MAX_VALUE;
            }
            return queue.size() >= expectedCalls ? 0 : lingerEndNanos - System.nanoTime();
        } finally {
            lock.unlock();
        }
    }

    private void sendNext() {
        List<Slot> batch = takeBatch();
        if (batch.isEmpty()) {
            return;
        }
        try {
            log.admit();
        } catch (StoreException e) {
            finish(batch, Collections.nCopies(batch.size(), Outcome.refused(e.refusal(), e.getMessage())), 0);
            return;
        }
        send(batch, entryOf(batch));
    }

    /** The oldest commands that fit one entry. */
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
            // A full entry has nothing to gain from a linger.
            expectedCalls = queue.isEmpty() ? (int) batch.stream().filter(Slot::isLast).count() : 0;
            inFlight = batch;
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

    /** Tries until the entry is answered or the proposer is stopped. Callers leave at their own deadline. */
    private void send(List<Slot> batch, Entry entry) {
        long started = System.nanoTime();
        var _ = log.append(entry).whenComplete((outcomes, failure) -> {
            if (failure == null) {
                long tookNanos = System.nanoTime() - started;
                finish(batch, outcomes, Math.min(tookNanos / 2, MAX_LINGER_NANOS));
                metrics.commits().record(tookNanos, TimeUnit.NANOSECONDS);
            } else if (stopped == null) {
                LOG.debug("Sending a log entry again", failure);
                metrics.retries().increment();
                CompletableFuture.delayedExecutor(RETRY_NANOS, TimeUnit.NANOSECONDS).execute(() -> send(batch, entry));
            }
        });
    }

    /** Runs on the thread that applied the entry, so the callers are woken without a hop through the sender. */
    private void finish(List<Slot> batch, List<Outcome> outcomes, long lingerNanos) {
        boolean wake;
        lock.lock();
        try {
            inFlight = List.of();
            expectedCalls += queue.size();
            lingerEndNanos = System.nanoTime() + lingerNanos;
            wake = !queue.isEmpty();
        } finally {
            lock.unlock();
        }
        for (int i = 0; i < batch.size(); i++) {
            batch.get(i).answer(outcomes.get(i));
        }
        if (wake) {
            LockSupport.unpark(sender);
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
        boolean isLast() {
            return place == call.commands.size() - 1;
        }

        void answer(Outcome outcome) {
            call.outcomes[place] = outcome;
            if (call.unanswered.decrementAndGet() == 0) {
                call.done.complete(true);
            }
        }
    }
}
