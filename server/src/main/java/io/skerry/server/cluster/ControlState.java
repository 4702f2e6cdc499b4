package io.skerry.server.cluster;

import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlView;
import io.skerry.server.control.FeatureLevel;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.control.Tally;
import io.skerry.server.kv.SortedRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A copy of the control state as it was at one moment. It never changes. */
public final class ControlState {
    public static final ControlState EMPTY = new ControlState(SortedRows.EMPTY);

    private final SortedRows rows;
    private final ControlView view;
    private final Topology topology;
    private final Map<Integer, GroupRecord> groups = new LinkedHashMap<>();
    private final long membersGeneration;
    private final long exportChanges;
    private volatile @Nullable Map<Long, BucketRecord> bucketsById;
    private volatile @Nullable LeaseTable leases;

    public ControlState(SortedRows rows) {
        this.rows = rows;
        view = new ControlView(rows);
        FeatureLevel.check(view);
        topology = new Topology(view.nodes());
        view.groups().forEach(group -> groups.put(group.number(), group));
        membersGeneration = view.tally(Tally.MEMBERS_GENERATION);
        exportChanges = view.tally(Tally.EXPORT_CHANGES);
    }

    public SortedRows rows() {
        return rows;
    }

    public ControlView view() {
        return view;
    }

    public Topology topology() {
        return topology;
    }

    /** The control group first. */
    public List<GroupRecord> groups() {
        return List.copyOf(groups.values());
    }

    public @Nullable GroupRecord group(int number) {
        return groups.get(number);
    }

    /** By name. */
    public List<BucketRecord> buckets() {
        return List.copyOf(bucketsById().values());
    }

    public @Nullable BucketRecord bucket(long id) {
        return bucketsById().get(id);
    }

    /** The latest generation that changed where a bucket's pieces belong. */
    public long generationOf(BucketRecord bucket) {
        return Math.max(membersGeneration, bucket.generation());
    }

    /** Two copies that agree on this have the same exports. */
    public long exportChanges() {
        return exportChanges;
    }

    public LeaseTable leases() {
        LeaseTable known = leases;
        if (known == null) {
            known = new LeaseTable(view.leases());
            leases = known;
        }
        return known;
    }

    private Map<Long, BucketRecord> bucketsById() {
        Map<Long, BucketRecord> known = bucketsById;
        if (known == null) {
            known = new LinkedHashMap<>();
            for (BucketRecord bucket : view.buckets()) {
                known.put(bucket.id(), bucket);
            }
            bucketsById = known;
        }
        return known;
    }
}
