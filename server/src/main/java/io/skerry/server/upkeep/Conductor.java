package io.skerry.server.upkeep;

import io.skerry.api.NodeState;
import io.skerry.server.cluster.BucketPlan;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Heartbeats;
import io.skerry.server.cluster.Topology;
import io.skerry.server.cluster.VoterPlan;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.control.ScrubRecord;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.store.Catalog;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On the control group's leader: makes the decisions that concern the whole cluster. */
final class Conductor {
    private static final Logger LOG = LoggerFactory.getLogger(Conductor.class);
    private static final int CONCURRENT_MOVES = 4;
    /** Another node answers on its address, so it is not merely restarting. */
    private static final Duration REPLACED_AFTER = Duration.ofSeconds(2);

    private final Catalog catalog;
    private final Cluster cluster;
    private final Heartbeats heartbeats;
    private final Pace pace;
    /** A node that only this one cannot reach comes back to life at once, and must not be buried again as quickly. */
    private final Map<Id, Long> buriedAtNanos = new HashMap<>();
    private ControlState balancedIn = ControlState.EMPTY;
    private long balancedAmong;

    Conductor(Catalog catalog, Pace pace) {
        this.catalog = catalog;
        this.cluster = catalog.cluster();
        this.heartbeats = cluster.heartbeats();
        this.pace = pace;
    }

    boolean step() {
        if (!cluster.leadsControl()) {
            return false;
        }
        ControlState state = catalog.state();
        return buryTheDead(state) || balance(state) || finishDrains(state) || scheduleScrub(state);
    }

    private boolean buryTheDead(ControlState state) {
        for (NodeRecord node : state.topology().nodes()) {
            Long buriedAt = buriedAtNanos.get(node.id());
            boolean recently = buriedAt != null && System.nanoTime() - buriedAt < pace.deadAfter().toNanos();
            if (node.state() == NodeState.ACTIVE && !recently && isGone(node, state.topology())) {
                buriedAtNanos.put(node.id(), System.nanoTime());
                cluster.submit(new ControlCommand.ChangeNode(node.id(), NodeState.ACTIVE, NodeState.DEAD));
                LOG.warn("Node {} is taken for dead: what it held is rebuilt on the others", node.label());
                return true;
            }
        }
        return false;
    }

    private boolean isGone(NodeRecord node, Topology topology) {
        if (heartbeats.isUp(node.id())) {
            return false;
        }
        boolean replaced = topology.nodes().stream()
                .anyMatch(other -> heartbeats.isUp(other.id()) && other.address().equals(node.address()));
        return heartbeats.steadyFor(node.id()).compareTo(replaced ? REPLACED_AFTER : pace.deadAfter()) >= 0;
    }

    private boolean balance(ControlState state) {
        long among = heartbeats.changes();
        if (state.equals(balancedIn) && among == balancedAmong) {
            return false;
        }
        if (balanceVoters(state) || balanceBuckets(state)) {
            return true;
        }
        balancedIn = state;
        balancedAmong = among;
        return false;
    }

    private boolean balanceVoters(ControlState state) {
        for (GroupRecord group : state.groups()) {
            NodeRecord founder = state.topology().node(group.wantedLeader());
            if (!group.founded() && founder != null && founder.state() != NodeState.ACTIVE) {
                cluster.submit(new ControlCommand.DropShard(group.number()));
                return true;
            }
        }
        VoterPlan plan = new VoterPlan(state.topology(), state.groups(), heartbeats::isUp);
        Optional<Id> founder = plan.founderOfNextShard();
        plan.changes().forEach((group, wanted) -> cluster.submit(new ControlCommand.WantVoters(group, wanted)));
        founder.ifPresent(node -> cluster.submit(new ControlCommand.AddShard(node)));
        return founder.isPresent() || !plan.changes().isEmpty();
    }

    /** Only among shards that have their voters, on nodes that are all up: a move can wait, and cannot be undone. */
    private boolean balanceBuckets(ControlState state) {
        boolean calm = state.groups().stream()
                .allMatch(group -> group.hasWantedVoters() && group.voters().stream().allMatch(heartbeats::isUp));
        if (!calm || state.buckets().stream().filter(bucket -> bucket.home().isMoving()).count() >= CONCURRENT_MOVES) {
            return false;
        }
        Optional<BucketPlan.Move> move = new BucketPlan(state.groups(), state.buckets()).nextMove()
                .filter(next -> !next.bucket().home().isMoving());
        move.ifPresent(next -> cluster.submit(new ControlCommand.BeginMove(next.bucket().name(), next.shard())));
        return move.isPresent();
    }

    private boolean finishDrains(ControlState state) {
        for (NodeRecord node : state.topology().nodes()) {
            if (node.state() == NodeState.DRAINING
                    && state.groups().stream().noneMatch(group -> group.involves(node.id()))
                    && allBuckets(state,
                            row -> row.rescan().finished() >= node.stateSince() && row.repairs().isEmpty())) {
                cluster.submit(new ControlCommand.ChangeNode(node.id(), NodeState.DRAINING, NodeState.DRAINED));
                LOG.info("Node {} is drained, and may be removed", node.label());
                return true;
            }
        }
        return false;
    }

    private boolean scheduleScrub(ControlState state) {
        ScrubRecord last = state.view().scrub();
        long now = catalog.now().toEpochMilli();
        boolean due = Math.abs(now - last.startedMillis()) >= pace.scrub().toMillis()
                && allBuckets(state, row -> row.scrub().towards(last.number()).next() == null);
        if (due) {
            cluster.submit(new ControlCommand.StartScrub(now));
        }
        return due;
    }

    /** A bucket that is between two shards fails the test, since neither row is its own. */
    private boolean allBuckets(ControlState state, Predicate<BucketRow> test) {
        return Catalog.byShard(state.buckets()).entrySet().stream()
                .flatMap(shard -> catalog.rowsOf(shard.getKey(), shard.getValue()).values().stream())
                .allMatch(row -> row.state().isDeleted() || (row.state().isLive() && test.test(row)));
    }
}
