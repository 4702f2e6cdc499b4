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
import io.skerry.server.store.Catalog;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    /** By the generation in which each began. */
    private final Map<Long, Drain> drains = new HashMap<>();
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
        return buryOrRevive(state) || balance(state) || finishDrains(state) || scheduleScrub(state);
    }

    /** A node is revived by answering, not by calling: one that cannot be called holds nothing that can be read. */
    private boolean buryOrRevive(ControlState state) {
        List<NodeRecord> nodes = state.topology().nodes();
        // The last active node cannot be buried, and to insist would keep the dead from ever being revived.
        boolean mayBury = nodes.stream().filter(node -> node.state() == NodeState.ACTIVE).count() > 1;
        for (NodeRecord node : nodes) {
            if (mayBury && node.state() == NodeState.ACTIVE && isGone(node, state.topology())) {
                cluster.submit(new ControlCommand.ChangeNode(node.id(), NodeState.ACTIVE, NodeState.DEAD));
                LOG.warn("Node {} is taken for dead: what it held is rebuilt on the others", node.label());
                return true;
            }
            if (node.state() == NodeState.DEAD && heartbeats.answers(node.id())) {
                cluster.submit(new ControlCommand.ChangeNode(node.id(), NodeState.DEAD, NodeState.ACTIVE));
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
            if (isStillborn(group, state)) {
                cluster.submit(new ControlCommand.DropShard(group.number(), group.founded()));
                return true;
            }
        }
        VoterPlan plan = new VoterPlan(state.topology(), state.groups(), heartbeats::isUp);
        Optional<Id> founder = plan.founderOfNextShard();
        plan.changes().forEach((group, wanted) -> cluster.submit(new ControlCommand.WantVoters(group, wanted)));
        founder.ifPresent(node -> cluster.submit(new ControlCommand.AddShard(node)));
        return founder.isPresent() || !plan.changes().isEmpty();
    }

    /** Its founder has left before founding it, or half of its voters are gone for good before it held a bucket. */
    private static boolean isStillborn(GroupRecord group, ControlState state) {
        if (!group.founded()) {
            NodeRecord founder = state.view().node(group.wantedLeader());
            return founder != null && founder.state() != NodeState.ACTIVE;
        }
        long removed = group.voters().stream().map(state.view()::node)
                .filter(node -> node != null && node.state() == NodeState.REMOVED).count();
        return group.isShard() && 2 * removed >= group.voters().size()
                && state.buckets().stream().noneMatch(bucket -> bucket.home().involves(group.number()));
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
        List<NodeRecord> draining = state.topology().nodes().stream()
                .filter(node -> node.state() == NodeState.DRAINING).toList();
        drains.keySet().retainAll(draining.stream().map(NodeRecord::stateSince).toList());
        for (NodeRecord node : draining) {
            if (drains.computeIfAbsent(node.stateSince(), _ -> new Drain(catalog, node, pace)).isOver(state)) {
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
                && Scrubber.hasFinished(catalog, state);
        if (due) {
            cluster.submit(new ControlCommand.StartScrub(now));
        }
        return due;
    }
}
