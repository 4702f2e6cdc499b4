package io.skerry.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.skerry.api.BucketSettings;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.BucketRecord.Home;
import io.skerry.server.control.GroupRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BucketPlanTest {
    private static final List<Id> NODES = List.of(new Id(1, 0), new Id(1, 1), new Id(1, 2));

    private final List<GroupRecord> groups = new ArrayList<>(
            List.of(new GroupRecord(GroupRecord.CONTROL, true, NODES, NODES)));
    private final List<BucketRecord> buckets = new ArrayList<>();

    @Test
    void aNewBucketGoesToTheEmptiestShardWithTheLeastBusyLeader() {
        addShard(0);
        addShard(0);
        addShard(1);
        addBucket(Home.in(1));
        assertThat(plan().shardForNewBucket().number()).isEqualTo(3);

        addBucket(Home.in(3));
        assertThat(plan().shardForNewBucket().number()).isEqualTo(2);
    }

    @Test
    void aShardThatLacksItsVotersGetsNoBuckets() {
        addShard(0);
        groups.add(new GroupRecord(2, true, NODES, NODES.subList(0, 1)));
        groups.add(new GroupRecord(3, false, NODES.subList(0, 1), List.of()));
        for (int i = 0; i < 5; i++) {
            addBucket(Home.in(1));
        }

        assertThat(plan().shardForNewBucket().number()).isEqualTo(1);
        assertThat(plan().nextMove()).isEmpty();
    }

    @Test
    void aClusterWithoutAShardIsUnavailable() {
        assertThatExceptionOfType(StoreException.class).isThrownBy(() -> plan().shardForNewBucket())
                .extracting(StoreException::refusal).isEqualTo(Refusal.UNAVAILABLE);
    }

    @Test
    void aMovingBucketCountsWhereItIsGoing() {
        addShard(0);
        addShard(1);
        addBucket(Home.in(1));
        addBucket(new Home(1, 2, 1));

        assertThat(plan().nextMove()).isEmpty();
    }

    @Test
    void theBucketThatHasStayedPutLongestMoves() {
        addShard(0);
        addShard(1);
        addBucket(new Home(1, 0, 9));
        addBucket(new Home(1, 0, 4));
        addBucket(new Home(1, 0, 7));

        assertThat(plan().nextMove()).contains(new BucketPlan.Move(buckets.get(1), 2));
    }

    @Test
    void bucketsMoveOnceAtMostUntilNoShardHasTwoMoreThanAnother() {
        Random random = new Random(Seeds.next("Bucket plan"));
        for (int run = 0; run < 100; run++) {
            groups.subList(1, groups.size()).clear();
            buckets.clear();
            int shards = 1 + random.nextInt(10);
            for (int i = 0; i < shards; i++) {
                addShard(random.nextInt(NODES.size()));
            }
            int crowded = 1 + random.nextInt(shards);
            for (int left = random.nextInt(60); left > 0; left--) {
                addBucket(Home.in(1 + random.nextInt(crowded)));
            }

            for (long number = 1; plan().nextMove().isPresent(); number++) {
                BucketPlan.Move move = plan().nextMove().orElseThrow();
                assertThat(move.bucket().home().move()).as("its earlier move").isZero();
                buckets.remove(move.bucket());
                addBucket(new Home(move.shard(), 0, number));
            }

            List<Long> loads = groups.stream().filter(GroupRecord::isShard).map(this::bucketsIn).toList();
            assertThat(Collections.max(loads) - Collections.min(loads)).as("%s", loads).isLessThan(2);
        }
    }

    private void addShard(int leader) {
        List<Id> voters = new ArrayList<>(NODES);
        Collections.swap(voters, 0, leader);
        groups.add(new GroupRecord(groups.size(), true, voters, voters));
    }

    private void addBucket(Home home) {
        long id = buckets.isEmpty() ? 1 : buckets.getLast().id() + 1;
        buckets.add(new BucketRecord(id, "bucket" + id, "tenant", 0, new byte[0], BucketSettings.DEFAULT, 0, home));
    }

    private long bucketsIn(GroupRecord shard) {
        return buckets.stream().filter(bucket -> bucket.home().shard() == shard.number()).count();
    }

    private BucketPlan plan() {
        return new BucketPlan(groups, buckets);
    }
}
