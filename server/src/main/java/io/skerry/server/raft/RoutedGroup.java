package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.kv.Snapshot;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A group as this node reaches it: through its own replica where that will do, and otherwise through the leader. */
final class RoutedGroup implements Group, Proposer.Log {
    private final Site site;
    private final int number;
    private final Replicas replicas;
    private final Route route;
    private final Proposer proposer;

    /** The index of this node's last entry. Only the proposer uses it. */
    private long answeredIndex;

    RoutedGroup(Site site, int number, Session session, Replicas replicas, Directory directory) {
        this.site = site;
        this.number = number;
        this.replicas = replicas;
        GroupMetrics metrics = GroupMetrics.register(site.metrics(), number);
        route = new Route(site, number, replicas, directory, metrics);
        proposer = new Proposer(this, session, Proposer.Bounds.DEFAULT, metrics);
    }

    Proposer proposer() {
        return proposer;
    }

    @Override
    public byte[] submit(long scope, byte[] command) {
        return proposer.submit(scope, List.of(command)).getFirst().get();
    }

    @Override
    public List<Supplier<byte[]>> submitEach(long scope, List<byte[]> commands) {
        return proposer.submit(scope, commands);
    }

    @Override
    public <T extends @Nullable Object> T read(Query<T> query) {
        Replica lone = replicas.get(number);
        if (lone != null && lone.isAlone()) {
            try (Snapshot rows = lone.database().snapshot()) {
                return query.run(rows);
            }
        }
        Route.Trip trip = route.trip();
        while (true) {
            Id leader = trip.nextLeader();
            Replica replica = replicas.get(number);
            boolean here = leader.equals(site.self());
            if (replica != null && (here ? replica.passesBarrier(null) : trip.isFirstTry() && isCurrent(replica))) {
                try {
                    return replica.read(query::run);
                } catch (StoreException e) {
                    if (!replica.isToBlameFor(e)) {
                        throw e;
                    }
                }
            } else if (!here && route.stillTrusts(leader)) {
                Message request = Message.of(route.witnessed().raw(query.encode()));
                byte[] answer = trip.await(site.peers().call(leader, Calls.QUERY, request, Calls.PATIENT));
                if (answer != null) {
                    return query.decodeAnswer(answer);
                }
            }
        }
    }

    @Override
    public boolean leads() {
        Replica replica = replicas.get(number);
        return replica != null && replica.leads();
    }

    @Override
    public @Nullable Id leader() {
        return route.knownLeader();
    }

    @Override
    public Snapshot readAsLeader() {
        Route.Trip trip = route.trip();
        for (Replica replica; (replica = replicas.get(number)) != null && replica.answersAsLeader();) {
            trip.nextLeader();
            if (replica.passesBarrier(null)) {
                return replica.database().snapshot();
            }
        }
        throw new StoreException(Refusal.UNAVAILABLE, "This node does not lead metadata group " + number);
    }

    @Override
    public List<Long> takeChangedScopes() {
        Replica replica = replicas.get(number);
        return replica == null ? List.of() : replica.applier().takeChangedScopes();
    }

    @Override
    public long committedIndex() {
        Replica replica = replicas.get(number);
        return replica == null ? answeredIndex : Math.max(answeredIndex, replica.committedIndex());
    }

    @Override
    public List<Outcome> append(Entry entry) {
        byte[] content = entry.encode();
        Route.Trip trip = route.trip();
        while (true) {
            byte[] answer;
            CompletableFuture<Message> call = propose(trip.nextLeader(), content);
            try {
                answer = trip.await(call);
            } catch (StoreException e) {
                // That a leader has no room for the entry now does not show that no earlier try got it into the log.
                throw trip.isFirstTry()
                        ? e
                        : new StoreException(Refusal.UNAVAILABLE, String.valueOf(e.getMessage()), e);
            }
            if (answer != null) {
                Decoder in = new Decoder(answer);
                answeredIndex = in.number();
                return in.list(Outcome::read);
            }
        }
    }

    /** Whether the leader confirms that this node is no voter, and is not being made one. */
    boolean isRemoved(boolean resigns) {
        Route.Trip trip = route.trip();
        for (Id leader = trip.nextLeader(); !leader.equals(site.self()); leader = trip.nextLeader()) {
            Message request = Message.of(Calls.about(number).flag(resigns));
            byte[] answer = trip.await(site.peers().call(leader, Calls.REMOVED, request, Calls.PATIENT));
            if (answer != null) {
                return new Decoder(answer).flag();
            }
        }
        return false;
    }

    private CompletableFuture<Message> propose(Id leader, byte[] entry) {
        if (!leader.equals(site.self())) {
            Message request = new Message(Calls.about(number).toBytes(), List.of(ByteBuffer.wrap(entry)));
            return site.peers().call(leader, Calls.PROPOSE, request, Calls.PATIENT);
        }
        Replica replica = replicas.get(number);
        return replica == null ? CompletableFuture.completedFuture(Message.EMPTY) : replica.propose(entry);
    }

    /** A follower hears of a commit only with the next append, so one with unapplied entries does not even ask. */
    private boolean isCurrent(Replica follower) {
        if (follower.isDamaged() || site.fitness().stalls().isSlow() || !follower.voter().isFed()
                || follower.appliedIndex() < follower.voter().lastIndexReceived()) {
            return false;
        }
        long index = route.readIndex();
        return index != Barrier.UNCONFIRMED && follower.appliedIndex() >= index;
    }
}
