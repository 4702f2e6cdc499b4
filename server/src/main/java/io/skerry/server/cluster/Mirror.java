package io.skerry.server.cluster;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.control.ControlUpdate;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.control.Tally;
import io.skerry.server.fabric.Contact;
import io.skerry.server.fabric.Peers;
import io.skerry.server.raft.Directory;
import io.skerry.server.raft.Group;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Keeps this node's copy of the control state, so that no request waits on the control group. */
public final class Mirror implements Directory, AutoCloseable {
    /** A copy is used for this long without being confirmed, which bounds how long a revoked key may work. */
    public static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long WAIT_SECONDS = 5;
    private static final int STRANGERS_ASKED = 4;

    private final Supplier<List<Contact>> contacts;
    private final AtomicReference<CompletableFuture<ControlState>> nextRound = new AtomicReference<>(
            new CompletableFuture<>());
    private final Semaphore wanted = new Semaphore(0);
    private final CompletableFuture<String> outgrown = new CompletableFuture<>();
    private volatile ControlState state;
    private volatile long confirmedAtNanos = System.nanoTime() - TRUST_NANOS;
    private volatile boolean closed;

    /** Starts from what the node remembers, which is good for finding peers and not for serving. */
    public Mirror(ControlState remembered, Supplier<List<Contact>> contacts) {
        this.state = remembered;
        this.contacts = contacts;
    }

    /** The listener is shown each new state before anyone else. If it throws, that state is not taken. */
    public void start(Group control, Consumer<ControlState> listener) {
        Thread.ofPlatform().name("control-mirror").daemon().start(() -> run(control, listener));
    }

    /** Completed with the reason if the control state has come to need a newer build. */
    public CompletableFuture<String> outgrown() {
        return outgrown.copy();
    }

    /** The copy, however old. */
    public ControlState lastKnown() {
        return state;
    }

    public boolean isConfirmed() {
        return System.nanoTime() - confirmedAtNanos < TRUST_NANOS;
    }

    /** A copy that was right within the last seconds. It waits only if there is none. */
    public ControlState recent() {
        return noOlderThan(TRUST_NANOS);
    }

    public ControlState noOlderThan(long ageNanos) {
        return System.nanoTime() - confirmedAtNanos < ageNanos ? state : latest();
    }

    /** A copy that holds every change acknowledged before this call. */
    public ControlState latest() {
        return Peers.await(refresh().copy().orTimeout(WAIT_SECONDS, TimeUnit.SECONDS).exceptionally(failure -> {
            throw new StoreException(Refusal.UNAVAILABLE, "This node cannot reach a quorum of the control group");
        }));
    }

    /** All who ask before a round begins share it. */
    CompletableFuture<ControlState> refresh() {
        CompletableFuture<ControlState> round = nextRound.get();
        wanted.release();
        return round;
    }

    @Override
    public List<Id> votersOf(int number) {
        GroupRecord group = state.group(number);
        return group == null ? List.of() : group.voters();
    }

    /** While this node was away, all the voters that it knows of may have been replaced. Then it asks around. */
    @Override
    public List<Id> successorsIn(int number) {
        GroupRecord group = state.group(number);
        List<Id> nodes = new ArrayList<>(group == null ? List.of() : group.wanted());
        if (number == GroupRecord.CONTROL && !isConfirmed()) {
            List<Contact> anyone = new ArrayList<>(contacts.get());
            Collections.shuffle(anyone);
            anyone.stream().limit(STRANGERS_ASKED).map(Contact::node).forEach(nodes::add);
        }
        return nodes;
    }

    @Override
    public void close() {
        closed = true;
        wanted.release();
    }

    private void run(Group control, Consumer<ControlState> listener) {
        while (!closed) {
            wanted.drainPermits();
            CompletableFuture<ControlState> round = nextRound.getAndSet(new CompletableFuture<>());
            try {
                round.complete(fetch(control, listener));
            } catch (RuntimeException e) {
                if (e instanceof FormatException unreadable && unreadable.isNewer()) {
                    outgrown.complete(String.valueOf(e.getMessage()));
                }
                LOG.atLevel(e instanceof StoreException || outgrown.isDone() ? Level.DEBUG : Level.ERROR)
                        .setCause(e).log("Cannot confirm the control state");
                round.completeExceptionally(e);
            }
            try {
                var _ = wanted.tryAcquire(POLL_NANOS, TimeUnit.NANOSECONDS);
            } catch (InterruptedException _) {
                break;
            }
        }
        nextRound.get().cancel(false);
    }

    private ControlState fetch(Group control, Consumer<ControlState> listener) {
        long startedNanos = System.nanoTime();
        ControlUpdate update = control.read(new ControlQuery.ChangesSince(state.view().tally(Tally.CHANGES)));
        if (!update.rows().isEmpty()) {
            ControlState changed = new ControlState(update.appliedTo(state.rows()));
            listener.accept(changed);
            state = changed;
        }
        confirmedAtNanos = startedNanos;
        return state;
    }
}
