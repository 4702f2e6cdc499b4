package io.skerry.server.cluster;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.GroupRecord;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Spreads buckets evenly over the shards, and so over the nodes that lead them. */
public final class BucketPlan {
    private final List<BucketRecord> buckets;
    private final List<GroupRecord> shards;
    private final Map<Integer, Integer> byShard = new HashMap<>();
    private final Map<Id, Integer> byLeader = new HashMap<>();

    public record Move(BucketRecord bucket, int shard) {}

    public BucketPlan(List<GroupRecord> groups, List<BucketRecord> buckets) {
        this.buckets = buckets;
        this.shards = groups.stream().filter(group -> group.isShard() && group.founded()).toList();
        buckets.forEach(bucket -> byShard.merge(bucket.home().destination(), 1, Integer::sum));
        shards.forEach(shard -> byLeader.merge(shard.wantedLeader(), bucketsIn(shard), Integer::sum));
    }

    /** The emptiest of the shards that have all their voters, or else of those that have the most. */
    public GroupRecord shardForNewBucket() {
        int mostVoters = shards.stream().mapToInt(shard -> shard.voters().size()).max().orElse(0);
        return shards.stream()
                .filter(shard -> shard.voters().size() == mostVoters
                        || (shard.hasWantedVoters() && shard.voters().size() >= 3))
                .min(byLoad())
                .orElseThrow(() -> new StoreException(Refusal.UNAVAILABLE, "The cluster has no shard yet"));
    }

    /** Takes the bucket that has stayed put longest, so that one which an operator has just moved stays. */
    public Optional<Move> nextMove() {
        if (shards.size() < 2) {
            return Optional.empty();
        }
        GroupRecord fullest = Collections.max(shards, byLoad());
        GroupRecord emptiest = shardForNewBucket();
        if (bucketsIn(fullest) - bucketsIn(emptiest) < 2) {
            return Optional.empty();
        }
        return buckets.stream().filter(bucket -> bucket.home().destination() == fullest.number())
                .min(Comparator.comparingLong(bucket -> bucket.home().move()))
                .map(bucket -> new Move(bucket, emptiest.number()));
    }

    private Comparator<GroupRecord> byLoad() {
        return Comparator.comparingInt(this::bucketsIn)
                .thenComparingInt(shard -> byLeader.getOrDefault(shard.wantedLeader(), 0));
    }

    private int bucketsIn(GroupRecord shard) {
        return byShard.getOrDefault(shard.number(), 0);
    }
}
