package io.skerry.server.fabric;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The calls to one peer on one lane, over a connection that is dialled when needed. Any thread may {@link #call}; all
 * else happens on the event loop.
 */
final class Link {
    private static final int MAX_CALLS = 16_384;
    private static final long FIRST_BACKOFF_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long MAX_BACKOFF_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** How late a deadline may be noticed, which bounds how often the calls are searched. */
    private static final long DEADLINE_SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Network network;
    private final Telemetry telemetry;
    private final Tls tls;
    private final Hello hello;
    private final Quota queue;
    private final AtomicLong lastId = new AtomicLong();
    private final Mailbox<Call> submitted;
    private final Map<Long, Call> calls = new LinkedHashMap<>();
    private volatile Contact contact;
    private volatile @Nullable Outage outage;
    private volatile boolean closed;
    private @Nullable Outbound connection;
    private long backoffNanos = FIRST_BACKOFF_NANOS;
    /** One timer serves all calls: it is set for the earliest deadline, and an answer does not touch it. */
    private @Nullable Future<?> alarm;
    private long alarmNanos;

    /** Calls fail at once until then. To a silent peer they do so until it is heard again, lest each wait seconds. */
    private record Outage(String reason, long untilNanos, boolean silent) {}

    Link(Network network, Telemetry telemetry, Tls tls, Hello hello, Contact contact, Quota queue) {
        this.network = network;
        this.telemetry = telemetry;
        this.tls = tls;
        this.hello = hello;
        this.contact = contact;
        this.queue = queue;
        submitted = new Mailbox<>(network, this::start, this::transmit, call -> fail(call, "this node is stopping"));
    }

    /** Throws the StoreException of a call that cannot even be queued. */
    CompletableFuture<Message> call(Service service, Message request, long deadlineNanos, long patienceNanos) {
        long now = System.nanoTime();
        String obstacle = obstacle(now);
        if (obstacle != null) {
            throw unavailable(obstacle);
        }
        long id = lastId.incrementAndGet();
        Frame frame = new Frame(Header.REQUEST, service.code(), id, request);
        if (!queue.take(frame.costBytes(), patienceNanos)) {
            throw busy();
        }
        frame.owe(queue);
        try {
            frame.detach();
        } catch (OutOfMemoryError _) { // of direct memory, which comes back as queues drain
            frame.release();
            throw busy();
        }
        Call call = new Call(id, service, frame, now, now + deadlineNanos, new CompletableFuture<>());
        submitted.post(call);
        return call.reply();
    }

    /** Safe for any thread. */
    boolean awaitRoom(long patienceNanos) {
        return queue.take(0, patienceNanos);
    }

    /** The peer has shown a sign of life, or is known to be in a new one. */
    void revive(Contact latest) {
        contact = latest;
        Outbound old = connection;
        if (old != null && old.outdatedBy(latest)) {
            if (!old.ready()) {
                connection = null; // its calls have not been sent, and can wait for the next
            }
            old.end("it has restarted");
        }
        outage = null;
        backoffNanos = FIRST_BACKOFF_NANOS;
        transmit();
    }

    /** Lets calls try the new contact even before the event loop has heard of it. Safe for any thread. */
    void moved(Contact latest) {
        contact = latest;
        outage = null;
    }

    void close() {
        closed = true;
        if (connection != null) {
            connection.end("the connection was closed");
        }
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    void opened(Outbound opened) {
        outage = null;
        backoffNanos = FIRST_BACKOFF_NANOS;
        calls.values().forEach(call -> opened.request(call.frame()));
        opened.flush();
    }

    boolean awaits(long id) {
        return calls.containsKey(id);
    }

    boolean awaitsAny() {
        return !calls.isEmpty();
    }

    void answer(long id, Message reply, @Nullable StoreException refusal) {
        Call call = calls.remove(id);
        if (call == null) {
            return; // it expired while the reply was arriving
        }
        telemetry.answered(call.service(), System.nanoTime() - call.startNanos());
        if (refusal == null) {
            call.reply().complete(reply);
        } else {
            call.reply().completeExceptionally(refusal);
        }
    }

    void ended(Outbound ended, String reason) {
        if (!ended.equals(connection)) {
            return;
        }
        connection = null;
        if (ended.silent() || !ended.ready()) {
            outage = new Outage(reason, System.nanoTime() + backoffNanos, ended.silent());
            backoffNanos = Math.min(2 * backoffNanos, MAX_BACKOFF_NANOS);
        }
        List<Call> lost = List.copyOf(calls.values());
        calls.clear();
        lost.forEach(call -> fail(call, reason));
        if (ended.silent()) {
            var _ = network.loop().schedule(this::probe, backoffNanos, TimeUnit.NANOSECONDS);
        }
    }

    /** No call dials a silent peer, so this does. */
    private void probe() {
        if (connection == null && !closed) {
            dial();
        }
    }

    private @Nullable String obstacle(long nowNanos) {
        if (closed) {
            return "the connection was closed";
        }
        Outage last = outage;
        return last != null && (last.silent() || nowNanos - last.untilNanos() < 0) ? last.reason() : null;
    }

    private void start(Call call) {
        String obstacle = obstacle(System.nanoTime());
        if (obstacle != null) {
            fail(call, obstacle);
        } else if (calls.size() >= MAX_CALLS) {
            fail(call, busy());
        } else {
            calls.put(call.id(), call);
            wakeBy(call.deadlineNanos());
            if (connection != null && connection.ready()) {
                connection.request(call.frame());
            }
        }
    }

    private void transmit() {
        if (connection != null) {
            connection.flush();
        } else if (!calls.isEmpty()) {
            dial();
        }
    }

    private void dial() {
        connection = new Outbound(network, telemetry, this, contact, hello);
        connection.dial(tls);
    }

    private void wakeBy(long deadlineNanos) {
        if (alarm != null) {
            if (alarmNanos - deadlineNanos <= DEADLINE_SLACK_NANOS) {
                return;
            }
            alarm.cancel(false);
        }
        long now = System.nanoTime();
        alarmNanos = now + Math.max(deadlineNanos - now, DEADLINE_SLACK_NANOS);
        alarm = network.loop().schedule(this::expire, alarmNanos - now, TimeUnit.NANOSECONDS);
    }

    private void expire() {
        alarm = null;
        long now = System.nanoTime();
        List<Call> late = calls.values().stream().filter(call -> call.deadlineNanos() - now <= 0).toList();
        for (Call call : late) {
            calls.remove(call.id());
            fail(call, "no answer in " + TimeUnit.NANOSECONDS.toMillis(call.deadlineNanos() - call.startNanos())
                    + " ms");
        }
        if (connection != null) {
            connection.dropReleased();
        }
        calls.values().stream().mapToLong(call -> call.deadlineNanos() - now).min()
                .ifPresent(left -> wakeBy(now + left));
    }

    private void fail(Call call, String reason) {
        fail(call, unavailable(reason));
    }

    private void fail(Call call, StoreException failure) {
        if (!call.frame().started()) { // half a frame cannot be taken back, and is the connection's to finish
            call.frame().release();
        }
        telemetry.failed(call.service());
        call.reply().completeExceptionally(failure);
    }

    private StoreException unavailable(String reason) {
        Contact at = contact;
        return new StoreException(Refusal.UNAVAILABLE,
                "Cannot reach node " + at.node() + " at " + at.host() + ":" + at.port() + ": " + reason);
    }

    private StoreException busy() {
        return new StoreException(Refusal.BUSY, "Too much is waiting to be sent to node " + contact.node());
    }
}
