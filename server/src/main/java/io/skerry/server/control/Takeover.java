package io.skerry.server.control;

import static java.util.Objects.requireNonNull;

import io.skerry.api.NodeState;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.MutableRows;
import java.util.List;
import java.util.Set;

/** Rewrites, offline, the control state of a cluster that has lost its quorum, so that one node carries it on. */
public final class Takeover {
    /** The shards may know of buckets, devices, moves and generations that this copy has not heard of. */
    private static final long MARGIN = 1 << 16;

    private final ControlEdit edit;
    private final Id heir;

    public Takeover(MutableRows rows, Id heir) {
        this.edit = new ControlEdit(rows);
        this.heir = heir;
    }

    /** Removes every other node, and starts an era that they are no part of. */
    public void expelOthers(long nowMillis) {
        for (Tally tally : List.of(Tally.LAST_BUCKET, Tally.LAST_DEVICE, Tally.LAST_MOVE, Tally.LAST_DESTRUCTION)) {
            edit.add(tally, MARGIN);
        }
        long generation = edit.set(Tally.MEMBERS_GENERATION, edit.add(Tally.GENERATION, MARGIN));
        for (NodeRecord node : edit.view.nodes()) {
            if (node.state() != NodeState.REMOVED) {
                boolean stays = node.id().equals(heir);
                edit.put(ControlKeys.node(node.id()),
                        node.withState(stays ? NodeState.ACTIVE : NodeState.REMOVED, generation, !stays),
                        NodeRecord::write);
            }
        }
        ClusterRecord cluster = requireNonNull(edit.view.cluster());
        edit.put(ControlKeys.CLUSTER, cluster.inEra(Math.max(cluster.era() + 1, nowMillis)), ClusterRecord::write);
    }

    /** Gives the heir the only vote in the groups that were saved, and forgets the others. */
    public void keepGroups(Set<Integer> saved) {
        edit.view.groups().forEach(group -> edit.delete(ControlKeys.group(group.number())));
        for (int number : saved) {
            edit.put(ControlKeys.group(number), new GroupRecord(number, true, List.of(heir), List.of(heir)),
                    GroupRecord::write);
            edit.set(Tally.LAST_SHARD, Math.max(number, edit.view.tally(Tally.LAST_SHARD)));
        }
        if (saved.size() == 1) {
            new Groups(edit).addShard(heir);
        }
    }

    public void rehome(BucketRecord bucket, int shard) {
        new Buckets(edit).save(bucket.withHome(new BucketRecord.Home(shard, 0, bucket.home().move())));
    }

    /** Frees a bucket's name and leaves no tombstone, so that the sweep never frees its pieces. */
    public void abandon(BucketRecord bucket) {
        new Buckets(edit).remove(bucket.name(), bucket.id());
        edit.delete(ControlKeys.tombstone(bucket.id()));
    }
}
