package io.skerry.server.cluster;

import static io.skerry.api.DeviceClass.FAST;
import static io.skerry.server.cluster.Fleet.TERABYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.NodeState;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import io.skerry.server.control.GroupRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;

/** Plans are carried out at once, and planned again until nothing changes. */
class VoterPlanTest {
    private static final int MAX_ROUNDS = 100;

    private final Random random = new Random(Seeds.next("Voter plan"));
    private final List<GroupRecord> groups = new ArrayList<>();
    private Fleet fleet;

    @Test
    void oneOfTwoNodesHasEveryVote() {
        found(2, 1);

        assertThat(groups).map(GroupRecord::wanted).hasSize(2).containsOnly(List.of(fleet.node(0)));

        fleet.set(fleet.node(0), NodeState.DRAINING);
        settle();
        assertThat(groups).map(GroupRecord::wanted).containsOnly(List.of(fleet.node(1)));
    }

    @Test
    void aGrowingClusterHasThreeVotersThenFiveAndTwoShardsForEachNode() {
        found(2, 1);
        for (int nodes = 3; nodes <= 12; nodes++) {
            fleet.add("zone0", FAST, TERABYTE);
            settle();

            assertThat(groups).hasSize(1 + 2 * nodes);
            assertThat(groups).map(group -> group.wanted().size()).containsOnly(nodes < 5 ? 3 : 5);
            assertThat(counts(this::leadsOf)).as("leads of %d nodes", nodes).containsOnly(2L);
            assertThat(spread(counts(this::votesOf))).as("votes of %d nodes", nodes).isLessThanOrEqualTo(2);
        }
    }

    @Test
    void noZoneHasAMajorityOfAGroupOnceThereAreThree() {
        found(6, 1);
        for (int i = 0; i < 4; i++) {
            fleet.add("zone" + (1 + i % 2), FAST, TERABYTE);
        }
        settle();

        for (GroupRecord group : groups) {
            List<String> zones = group.wanted().stream().map(fleet::zoneOf).toList();
            assertThat(zones).hasSize(5).allMatch(zone -> zones.stream().filter(zone::equals).count() <= 2);
        }
    }

    @Test
    void aDeadNodesVotesAreReplacedOnlyIfThereIsANodeToTakeThem() {
        found(3, 1);
        Id dead = fleet.node(random.nextInt(3));
        fleet.set(dead, NodeState.DEAD);
        settle();
        assertThat(groups).allMatch(group -> group.wanted().size() == 3 && group.wanted().contains(dead));

        fleet.add("zone0", FAST, TERABYTE);
        settle();
        assertThat(groups).allMatch(group -> group.wanted().size() == 3 && !group.wanted().contains(dead));
    }

    @Test
    void aRestartMovesNoVotes() {
        found(7, 1);
        List<GroupRecord> before = List.copyOf(groups);

        for (Id node : fleet.ids()) {
            fleet.down.add(node);
            settle();
            fleet.down.clear();
            settle();
        }

        assertThat(groups).zipSatisfy(before,
                (now, then) -> assertThat(now.wanted()).containsExactlyInAnyOrderElementsOf(then.wanted()));
    }

    @Test
    void aShardIsLeftToItsFounderUntilItExists() {
        found(3, 1);
        int number = groups.size();
        groups.add(new GroupRecord(number, false, List.of(fleet.node(0)), List.of()));

        assertThat(plan().changes()).doesNotContainKey(number);
    }

    @Test
    void plansComeToRestAfterAnyChangeOfMembers() {
        for (int run = 0; run < 12; run++) {
            int zones = 1 + random.nextInt(4);
            found(1 + random.nextInt(7), zones);
            for (int step = 0; step < 12; step++) {
                disturb(zones);
                settle();
            }

            fleet.active().forEach(fleet.down::remove);
            settle();
            List<Id> active = fleet.active();
            if (active.size() >= 3) {
                assertThat(groups).map(group -> group.wanted().size()).containsOnly(active.size() < 5 ? 3 : 5);
                assertThat(groups).flatMap(GroupRecord::wanted).isSubsetOf(active);
                groups.stream().filter(GroupRecord::isShard).forEach(this::assertNoVoterWouldLeadBetter);
            }
        }
    }

    private void assertNoVoterWouldLeadBetter(GroupRecord shard) {
        long leads = leadsOf(shard.wantedLeader());
        assertThat(shard.wanted()).allMatch(voter -> leadsOf(voter) >= leads - 1);
    }

    private void disturb(int zones) {
        Id node = fleet.node(random.nextInt(fleet.ids().size()));
        switch (random.nextInt(6)) {
            case 0 -> fleet.add("zone" + random.nextInt(zones), FAST, TERABYTE);
            case 1 -> fleet.down.add(node);
            case 2, 3 -> fleet.set(node, NodeState.ACTIVE);
            default -> {
                if (fleet.active().size() > 1) {
                    fleet.set(node, random.nextBoolean() ? NodeState.DEAD : NodeState.DRAINING);
                }
            }
        }
    }

    /** Starts one node, and lets the others join one at a time. */
    private void found(int nodes, int zones) {
        fleet = new Fleet();
        groups.clear();
        Id founder = fleet.add("zone0", FAST, TERABYTE);
        addGroup(founder);
        addGroup(founder);
        for (int i = 1; i < nodes; i++) {
            fleet.add("zone" + random.nextInt(zones), FAST, TERABYTE);
            settle();
        }
    }

    private void settle() {
        for (int round = 0;; round++) {
            VoterPlan plan = plan();
            Optional<Id> founder = plan.founderOfNextShard();
            if (plan.changes().isEmpty() && founder.isEmpty()) {
                return;
            }
            assertThat(round).as("rounds of planning").isLessThan(MAX_ROUNDS);
            plan.changes().forEach((number, wanted) -> {
                assertCautious(groups.get(number).wanted(), wanted);
                groups.set(number, new GroupRecord(number, true, wanted, wanted));
            });
            founder.ifPresent(this::addGroup);
        }
    }

    /** Beyond those that a smaller group has no seat for, one active voter at most gives way, to one that answers. */
    private void assertCautious(List<Id> before, List<Id> after) {
        List<Id> active = fleet.active();
        List<Id> fit = before.stream().filter(active::contains).toList();
        assertThat(after).doesNotHaveDuplicates();
        assertThat(after.size()).isIn(1, 3, 5);
        // A lone voter of the control group gets every other vote too, even while it is down.
        Predicate<Id> eligible = id -> fleet.isUp(id) || groups.getFirst().wanted().equals(List.of(id));
        assertThat(after).allMatch(id -> before.contains(id) || (active.contains(id) && eligible.test(id)));
        assertThat(fit.stream().filter(after::contains).count()).as("kept of %s in %s", before, after)
                .isGreaterThanOrEqualTo(Math.min(fit.size(), after.size()) - 1);
    }

    private void addGroup(Id founder) {
        groups.add(new GroupRecord(groups.size(), true, List.of(founder), List.of(founder)));
    }

    private VoterPlan plan() {
        return new VoterPlan(fleet.topology(), groups, fleet::isUp);
    }

    private long leadsOf(Id node) {
        return groupsWhere(group -> group.isShard() && group.wantedLeader().equals(node));
    }

    private long votesOf(Id node) {
        return groupsWhere(group -> group.wanted().contains(node));
    }

    private long groupsWhere(Predicate<GroupRecord> test) {
        return groups.stream().filter(test).count();
    }

    private List<Long> counts(ToLongFunction<Id> count) {
        return fleet.active().stream().map(count::applyAsLong).toList();
    }

    private static long spread(List<Long> counts) {
        return Collections.max(counts) - Collections.min(counts);
    }
}
