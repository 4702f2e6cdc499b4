package io.skerry.server.raft;

import io.skerry.server.codec.Id;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A leader's proof that it still leads: it notes its commit index, and then hears that a quorum has seen no later term.
 * That needs neither a clock nor a disk. Ratis's own linearizable read skips the check at an index it has seen before.
 */
final class Barrier {
    static final long UNCONFIRMED = -1;

    /** How long the voters that answered last time have before the rest are asked too. */
    private static final long HEDGE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Site site;
    private final Replica replica;
    private final Rounds rounds = new Rounds(this::round);
    private volatile Set<Id> lastQuorum = Set.of();

    /** A voter's term, read after the read that it asks about had arrived. */
    record Witness(Id node, long term) {}

    Barrier(Site site, Replica replica) {
        this.site = site;
        this.replica = replica;
    }

    /** An index that covers every write acknowledged before this call, or {@link #UNCONFIRMED}. */
    long confirm(@Nullable Witness witness) {
        long index = confirmAtOnce(witness);
        return index != UNCONFIRMED || !replica.leads() ? index : rounds.join();
    }

    /** As {@link #confirm}, if this node and the witness are a quorum. Never blocks. */
    long confirmAtOnce(@Nullable Witness witness) {
        long term = replica.term();
        long index = commitIndexAsLeaderOf(term);
        List<Id> agreed = witness != null && witness.term() <= term
                ? List.of(site.self(), witness.node())
                : List.of(site.self());
        return replica.members().isQuorum(agreed) ? index : UNCONFIRMED;
    }

    private long commitIndexAsLeaderOf(long term) {
        if (!replica.leads()) {
            return UNCONFIRMED;
        }
        long index = replica.committedIndex();
        return replica.term() == term ? index : UNCONFIRMED;
    }

    private long round() {
        long term = replica.term();
        long index = commitIndexAsLeaderOf(term);
        if (index == UNCONFIRMED) {
            return UNCONFIRMED;
        }
        Poll poll = new Poll(replica.members(), term);
        Set<Id> likely = lastQuorum;
        if (poll.members.isQuorum(likely)) {
            poll.ask(likely);
            Calls.ends(poll.won, HEDGE_NANOS);
        }
        if (!poll.won.isDone()) {
            poll.ask(poll.members.all());
        }
        return Calls.ends(poll.won, Calls.PROMPT.toNanos()) && poll.won.join() ? index : UNCONFIRMED;
    }

    private final class Poll {
        final Members members;
        final long term;
        final CompletableFuture<Boolean> won = new CompletableFuture<>();
        private final Set<Id> asked = new HashSet<>();
        private final Set<Id> agreed = new HashSet<>();

        Poll(Members members, long term) {
            this.members = members;
            this.term = term;
            asked.add(site.self());
            count(site.self(), term);
        }

        void ask(Collection<Id> voters) {
            for (Id voter : voters) {
                if (asked.add(voter)) {
                    var _ = Standing.ask(site.peers(), voter, replica.number())
                            .thenAccept(answer -> answer.ifPresent(standing -> count(voter, standing.term())));
                }
            }
        }

        private synchronized void count(Id voter, long itsTerm) {
            if (itsTerm > term) {
                won.complete(false);
                return;
            }
            agreed.add(voter);
            if (!won.isDone() && members.isQuorum(agreed)) {
                lastQuorum = Set.copyOf(agreed);
                won.complete(true);
            }
        }
    }
}
