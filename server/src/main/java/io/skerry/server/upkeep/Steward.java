package io.skerry.server.upkeep;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Heartbeats;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.raft.Leadership;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.store.Catalog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Founds, steers and drops this node's replicas as the control state wants them. */
public final class Steward {
    /** A node that has only just come back is not made a leader yet. */
    private static final Duration STEADY = Duration.ofSeconds(3);

    private final Catalog catalog;
    private final Cluster cluster;
    private final RaftHost raft;

    public Steward(Catalog catalog, RaftHost raft) {
        this.catalog = catalog;
        this.cluster = catalog.cluster();
        this.raft = raft;
    }

    /** Takes one step for each group that needs one, and says whether any did. */
    public boolean step() {
        ControlState state = catalog.state();
        return Steps.forEach(state.groups(), group -> {
            if (!group.founded()) {
                return group.wantedLeader().equals(cluster.self()) && found(group.number());
            }
            Leadership leadership = raft.leadership(group.number()).orElse(null);
            if (leadership != null) {
                return report(group, leadership) || raft.steer(group.number(), group.wanted(), mayLead(group));
            }
            return !group.involves(cluster.self()) && raft.replicas().contains(group.number())
                    && raft.dropIfRemoved(group.number());
        });
    }

    private boolean found(int number) {
        ControlState latest = cluster.mirror().latest();
        GroupRecord group = latest.group(number);
        if (group == null || group.founded()) {
            return false;
        }
        try {
            raft.found(number);
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE, "Cannot found shard " + number + ": " + e.getMessage(), e);
        }
        catalog.shard(number).submit(0, new ShardCommand.Found(requireNonNull(latest.view().cluster()).id()));
        cluster.submit(new ControlCommand.ReportVoters(number, List.of(cluster.self())));
        return true;
    }

    private boolean report(GroupRecord group, Leadership leadership) {
        if (Set.copyOf(leadership.voters()).equals(Set.copyOf(group.voters()))) {
            return false;
        }
        cluster.submit(new ControlCommand.ReportVoters(group.number(), leadership.voters()));
        return true;
    }

    private boolean mayLead(GroupRecord group) {
        Heartbeats heartbeats = cluster.heartbeats();
        return heartbeats.takesWrites(group.wantedLeader())
                && heartbeats.steadyFor(group.wantedLeader()).compareTo(STEADY) >= 0;
    }
}
