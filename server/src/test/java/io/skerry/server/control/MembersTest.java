package io.skerry.server.control;

import static io.skerry.api.NodeState.ACTIVE;
import static io.skerry.api.NodeState.DEAD;
import static io.skerry.api.NodeState.DRAINED;
import static io.skerry.api.NodeState.DRAINING;
import static io.skerry.api.NodeState.REMOVED;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.DeviceClass;
import io.skerry.api.Limits;
import io.skerry.api.NodeState;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand.ChangeNode;
import io.skerry.server.control.ControlCommand.Register;
import io.skerry.server.fabric.Contact;
import io.skerry.server.kv.SortedRows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The control state machine's commands about nodes. Each test starts with two, which have the disks 1 and 2. */
class MembersTest extends ControlRig {
    private static final Id FIRST = new Id(1, 1);
    private static final Id SECOND = new Id(1, 2);
    private static final Id THIRD = new Id(1, 3);

    /** All that placement knows of a device. */
    private record Serving(Id node, String zone, DeviceRecord device) {}

    @BeforeEach
    void joinTwoNodes() {
        apply(register(FIRST, 1));
        apply(register(SECOND, 2));
    }

    @Test
    void aNodeJoinsActiveInANewGenerationAndItsDevicesGetNewNumbers() {
        Register join = register(THIRD, 30, 31);
        apply(join);

        assertThat(generation()).isEqualTo(3);
        assertThat(view.node(THIRD)).isEqualTo(new NodeRecord(join.contact(), join.address(), join.zone(),
                List.of(disk(30).withNumber(3), disk(31).withNumber(4)), ACTIVE, 3, 0, FeatureLevel.OWN));
        assertThat(join.isRecordedIn(view.node(THIRD))).isTrue();
    }

    @Test
    void aRestartOnANewAddressStartsNoGenerationAndSilencesTheEarlierLife() {
        Register moved = new Register(new Contact(FIRST, 2, "elsewhere", 1), "elsewhere:2", "", List.of(disk(1)));
        assertThat(moved.isRecordedIn(view.node(FIRST))).isFalse();
        apply(moved);

        assertThat(view.node(FIRST).address()).isEqualTo("elsewhere:2");
        assertThat(generation()).isEqualTo(2);
        assertRefused(register(FIRST, 1), "started again");
    }

    @Test
    void aDeviceThatIsLeftOutIsALossAndComesBackUnderItsNumber() {
        apply(register(FIRST, 10));
        assertThat(view.node(FIRST).devices()).containsExactly(disk(1).withNumber(1).outOfService(),
                disk(10).withNumber(3));
        assertThat(view.node(FIRST).lastLoss()).isEqualTo(3);

        apply(register(FIRST, 10, 1));
        assertThat(view.node(FIRST).devices()).containsExactly(disk(1).withNumber(1), disk(10).withNumber(3));
        assertThat(generation()).isEqualTo(4);
        assertThat(view.node(FIRST).lastLoss()).isEqualTo(3);
    }

    @Test
    void aDiskKeepsItsNumberOnAnotherNodeOnceItsOwnerIsDead() {
        assertRefused(register(THIRD, 2), "is in service on node");

        apply(new ChangeNode(SECOND, ACTIVE, DEAD));
        apply(register(THIRD, 2));

        assertThat(view.node(THIRD).devices()).containsExactly(disk(2).withNumber(2));
        assertThat(view.node(SECOND).devices()).isEmpty();
    }

    @Test
    void aNodeForgetsItsOldestFailedDevicesButNoneInService() {
        for (int round = 1; round <= 6; round++) {
            int first = 1000 * round;
            apply(register(FIRST,
                    IntStream.concat(IntStream.of(1), IntStream.range(first + 1, first + Limits.DEVICES)).toArray()));
        }

        List<DeviceRecord> devices = view.node(FIRST).devices();
        assertThat(devices).hasSize(4 * Limits.DEVICES).startsWith(disk(1).withNumber(1));
        assertThat(devices).filteredOn(DeviceRecord::inService).hasSize(Limits.DEVICES);
        assertThat(devices).map(DeviceRecord::id).contains(disk(5001).id()).doesNotContain(disk(1001).id());
    }

    @Test
    void aDeathIsALossAndANodeCannotReviveItself() {
        apply(new ChangeNode(SECOND, ACTIVE, DEAD));
        apply(register(SECOND, 2));
        assertThat(view.node(SECOND).state()).isEqualTo(DEAD);

        apply(new ChangeNode(SECOND, DEAD, ACTIVE));

        assertThat(view.node(SECOND)).extracting(NodeRecord::state, NodeRecord::stateSince, NodeRecord::lastLoss)
                .containsExactly(ACTIVE, 4L, 3L);
    }

    @Test
    void aDrainOutlastsARestartAndTakesOneGenerationAndNoLoss() {
        apply(new ChangeNode(SECOND, ACTIVE, DRAINING));
        apply(register(SECOND, 2));
        apply(new ChangeNode(SECOND, DRAINING, DRAINED));
        apply(new ChangeNode(SECOND, DRAINED, REMOVED));

        assertThat(generation()).isEqualTo(3);
        assertThat(view.node(SECOND).lastLoss()).isZero();
    }

    @Test
    void removingANodeBeforeItIsDrainedIsALoss() {
        apply(new ChangeNode(SECOND, ACTIVE, DRAINING));
        apply(new ChangeNode(SECOND, DRAINING, REMOVED));

        assertThat(view.node(SECOND).lastLoss()).isEqualTo(generation()).isEqualTo(4);
    }

    @Test
    void aRemovedNodeNeverReturns() {
        apply(new ChangeNode(SECOND, ACTIVE, REMOVED));

        assertRefused(register(SECOND, 2), "was removed");
        assertRefused(new ChangeNode(SECOND, REMOVED, ACTIVE), "look again");
    }

    @Test
    void aChangeIsRefusedUnlessTheNodeIsInTheStateThatItsSenderSaw() {
        apply(new ChangeNode(SECOND, ACTIVE, DRAINING));

        assertRefused(new ChangeNode(SECOND, ACTIVE, DEAD), "look again");
        assertRefused(new ChangeNode(THIRD, ACTIVE, DEAD), "look again");
    }

    @Test
    void theLastActiveNodeStaysActive() {
        apply(new ChangeNode(SECOND, ACTIVE, DEAD));

        for (NodeState state : List.of(DEAD, DRAINING, REMOVED)) {
            assertRefused(new ChangeNode(FIRST, ACTIVE, state), "only active one");
        }
    }

    @Test
    void whateverMovesPiecesStartsAGenerationAndNoNumberNamesTwoDisks() {
        Random random = new Random(Seeds.next("Members"));
        Map<Integer, Id> numbered = new HashMap<>();
        SortedRows copy = SortedRows.EMPTY;
        for (int step = 0; step < 600; step++) {
            List<Serving> before = serving();
            long generation = generation();
            try {
                apply(anyCommand(random));
            } catch (StoreException e) {
                assertThat(e.refusal()).isEqualTo(Refusal.INVALID_REQUEST);
            }

            assertThat(generation()).isBetween(serving().equals(before) ? generation : generation + 1, generation + 1);
            assertThat(view.nodes()).map(NodeRecord::state).contains(ACTIVE);
            List<DeviceRecord> devices = view.nodes().stream().flatMap(node -> node.devices().stream()).toList();
            assertThat(devices).map(DeviceRecord::id).doesNotHaveDuplicates();
            devices.forEach(device -> numbered.putIfAbsent(device.number(), device.id()));
            assertThat(devices).allMatch(device -> device.id().equals(numbered.get(device.number())));
            assertThat(numbered).hasSameSizeAs(devices);
            if (random.nextInt(10) == 0) {
                long known = new ControlView(copy).tally(Tally.CHANGES);
                copy = new ControlQuery.ChangesSince(known).run(rows).appliedTo(copy);
                assertThat(new ControlView(copy).nodes()).as("a node's copy").isEqualTo(view.nodes());
            }
        }
    }

    private ControlCommand anyCommand(Random random) {
        List<NodeRecord> nodes = view.nodes().stream().filter(node -> node.state() != REMOVED).toList();
        NodeRecord node = nodes.get(random.nextInt(nodes.size()));
        if (random.nextBoolean()) {
            List<NodeState> states = List.of(NodeState.values());
            return new ChangeNode(node.id(), node.state(), states.get(random.nextInt(states.size())));
        }
        Id id = nodes.size() < 5 ? new Id(1, random.nextLong()) : node.id();
        Register plain = register(id, random.ints(1, 30).distinct().limit(random.nextInt(3)).toArray());
        List<DeviceRecord> same = node.devices().stream().filter(DeviceRecord::inService)
                .map(device -> device.withCapacity(1 + random.nextInt(2))).toList();
        return new Register(plain.contact(), plain.address(), "zone" + random.nextInt(2),
                random.nextBoolean() ? plain.devices() : same);
    }

    @Test
    void theClustersLevelIsItsNodesLeastAndThenBarsOlderBuilds() {
        int next = FeatureLevel.OWN + 1;
        assertThat(view.level()).isEqualTo(FeatureLevel.OWN);

        // Until the last node has been upgraded, any may go back.
        apply(atLevel(register(FIRST, 1), next));
        assertThat(register(FIRST, 1).isRecordedIn(view.node(FIRST))).isFalse();
        apply(register(FIRST, 1));
        apply(atLevel(register(SECOND, 2), next + 1));
        assertThat(view.level()).isEqualTo(FeatureLevel.OWN);

        apply(atLevel(register(FIRST, 1), next));
        assertThat(view.level()).isEqualTo(next);
        assertRefused(register(FIRST, 1), "feature level " + next);
        assertRefused(register(THIRD, 3), "feature level " + next);
        assertThat(generation()).as("an upgrade moves no data").isEqualTo(2);
    }

    @Test
    void aDeadNodeHoldsTheLevelBackUntilItIsRemoved() {
        apply(atLevel(register(FIRST, 1), FeatureLevel.OWN + 1));
        apply(new ChangeNode(SECOND, ACTIVE, NodeState.DEAD));
        assertThat(view.level()).isEqualTo(FeatureLevel.OWN);

        apply(new ChangeNode(SECOND, NodeState.DEAD, NodeState.REMOVED));
        assertThat(view.level()).isEqualTo(FeatureLevel.OWN + 1);
    }

    private static Register atLevel(Register plain, int level) {
        return new Register(plain.contact(), plain.address(), plain.zone(), plain.devices(), level);
    }

    private List<Serving> serving() {
        return view.nodes().stream().filter(node -> node.state() == ACTIVE).flatMap(node -> node.devices().stream()
                .filter(DeviceRecord::inService).map(device -> new Serving(node.id(), node.zone(), device))).toList();
    }

    private long generation() {
        return view.tally(Tally.MEMBERS_GENERATION);
    }

    private void assertRefused(ControlCommand command, String reason) {
        assertRefused(command, Refusal.INVALID_REQUEST, reason);
    }

    private static Register register(Id node, int... disks) {
        return new Register(new Contact(node, 1, "host", 1), "host:2", "",
                Arrays.stream(disks).mapToObj(MembersTest::disk).toList());
    }

    private static DeviceRecord disk(int serial) {
        return new DeviceRecord(0, new Id(2, serial), "disk" + serial, DeviceClass.FAST, 1L << 40, true);
    }
}
