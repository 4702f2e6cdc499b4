package io.skerry.server.cluster;

import static io.skerry.api.DeviceClass.BULK;
import static io.skerry.api.DeviceClass.FAST;
import static io.skerry.api.Protection.coded;
import static io.skerry.api.Protection.copies;
import static io.skerry.server.cluster.Fleet.TERABYTE;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.skerry.api.NodeState;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.crypto.Sealer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopologyTest {
    private static final int CHUNK_BYTES = 4 << 20;

    private final Random random = new Random(Seeds.next("Topology"));
    private final Fleet fleet = new Fleet();

    @Test
    void aNodeHoldsAtMostOnePieceHoweverManyDevicesItHas() {
        fleet.add("a", FAST, 100 * TERABYTE, 100 * TERABYTE, 100 * TERABYTE);
        for (int nodes = 1; nodes <= 8; nodes++) {
            Topology topology = fleet.topology();
            for (Id chunk : chunks(30)) {
                int count = 1 + random.nextInt(9);
                assertThat(place(topology, chunk, count)).map(Site::node).doesNotHaveDuplicates()
                        .hasSize(Math.min(count, nodes));
            }
            fleet.add(random.nextBoolean() ? "a" : "b", random.nextBoolean() ? FAST : BULK, TERABYTE, TERABYTE);
        }
    }

    @Test
    void theOrderInWhichNodesAreListedDoesNotMatter() {
        for (int i = 0; i < 9; i++) {
            fleet.add("zone" + i % 3, FAST, (1 + random.nextInt(4)) * TERABYTE);
        }
        Topology topology = fleet.topology();
        List<NodeRecord> records = new ArrayList<>(topology.nodes());
        Collections.shuffle(records, random);
        Topology shuffled = new Topology(records);

        for (Id chunk : chunks(100)) {
            assertThat(place(shuffled, chunk, 5)).isEqualTo(place(topology, chunk, 5));
        }
    }

    @Test
    void piecesAreSpreadOverZonesEvenIfOneHasMostOfTheRoom() {
        for (int i = 0; i < 9; i++) {
            fleet.add("zone" + i % 3, FAST, i % 3 == 0 ? 100 * TERABYTE : TERABYTE);
        }
        Topology topology = fleet.topology();

        for (Id chunk : chunks(200)) {
            int count = 3 + random.nextInt(7);
            Collection<Long> byZone = place(topology, chunk, count).stream().collect(groupingBy(Site::zone, counting()))
                    .values();
            assertThat(byZone).hasSize(3);
            assertThat(Collections.max(byZone) - Collections.min(byZone)).isLessThanOrEqualTo(1);
        }
    }

    @Test
    void classComesBeforeZoneAndTheOtherClassMakesUpTheRest() {
        Id first = fleet.add("a", BULK, TERABYTE);
        Id second = fleet.add("a", BULK, TERABYTE);
        fleet.add("a", FAST, 100 * TERABYTE);
        Id elsewhere = fleet.add("b", FAST, TERABYTE);
        Topology topology = fleet.topology();

        for (Id chunk : chunks(50)) {
            assertThat(topology.choose(chunk, 2, BULK, _ -> true)).map(Site::node)
                    .containsExactlyInAnyOrder(first, second);
            assertThat(topology.choose(chunk, 3, BULK, _ -> true)).map(Site::node)
                    .containsExactlyInAnyOrder(first, second, elsewhere);
        }
    }

    @Test
    void onlyUsableDevicesOfActiveNodesAreChosen() {
        for (NodeState state : NodeState.values()) {
            fleet.set(fleet.add("", FAST, TERABYTE), state);
        }
        Id full = fleet.add("", FAST, TERABYTE);

        assertThat(fleet.topology().choose(chunks(1).getFirst(), 9, FAST, site -> !site.node().equals(full)))
                .map(Site::node).containsExactly(fleet.active().getFirst());
    }

    @Test
    void aDevicesShareIsInProportionToItsCapacity() {
        fleet.add("", FAST, TERABYTE);
        fleet.add("", FAST, 2 * TERABYTE, 5 * TERABYTE);
        fleet.add("", FAST, 12 * TERABYTE);
        Topology topology = fleet.topology();
        int draws = 20_000;

        Map<Site, Long> pieces = chunks(draws).stream()
                .collect(groupingBy(chunk -> place(topology, chunk, 1).getFirst(), counting()));

        assertThat(pieces).hasSize(4);
        pieces.forEach((site, count) -> assertShare(count, draws, site.capacityBytes() / (20.0 * TERABYTE)));
    }

    @Test
    void aNewNodeTakesItsShareAndNothingMovesBetweenTheOthers() {
        fleet.grow(9);
        Topology before = fleet.topology();
        Id added = fleet.add("", FAST, TERABYTE);
        Topology after = fleet.topology();
        int draws = 5_000;

        List<Id> destinations = new ArrayList<>();
        for (Id chunk : chunks(draws)) {
            List<Site> old = place(before, chunk, 3);
            place(after, chunk, 3).stream().filter(site -> !old.contains(site)).map(Site::node)
                    .forEach(destinations::add);
        }

        assertThat(destinations).containsOnly(added);
        assertShare(destinations.size(), draws, 3 / 10.0);
    }

    @Test
    void theDeathOfANodeMovesOnlyItsOwnPieces() {
        fleet.grow(7);
        Topology before = fleet.topology();
        Id dead = fleet.node(random.nextInt(7));
        fleet.set(dead, NodeState.DEAD);
        Topology after = fleet.topology();

        for (Id chunk : chunks(200)) {
            assertThat(place(after, chunk, 4)).hasSize(4)
                    .containsAll(place(before, chunk, 4).stream().filter(site -> !site.node().equals(dead)).toList());
        }
    }

    @Test
    void aChunkOfFewerFramesThanDataPiecesIsKeptAsCopies() {
        fleet.grow(6);

        assertThat(fleet.topology().shapeFor(coded(4, 2), 3 * Sealer.FRAME_BYTES)).isEqualTo(copies(3));
        assertThat(fleet.topology().shapeFor(coded(4, 2), 3 * Sealer.FRAME_BYTES + 1)).isEqualTo(coded(4, 2));
    }

    @Test
    void newDataIsKeptAsCopiesUntilThereAreNodesForTheCode() {
        for (int nodes = 1; nodes <= 6; nodes++) {
            fleet.grow(1);
            assertThat(fleet.topology().shapeFor(coded(4, 2), CHUNK_BYTES))
                    .isEqualTo(nodes == 6 ? coded(4, 2) : copies(Math.min(nodes, 3)));
        }
    }

    @Test
    void aCodeIsReducedForDeadMembersButNotForRemovedOnes() {
        fleet.grow(6);
        assertThat(fleet.topology().reducedCode(coded(4, 2))).isNull();
        assertThat(fleet.topology().sparesFor(coded(4, 2))).isEqualTo(2);

        fleet.set(fleet.node(0), NodeState.DEAD);
        assertThat(fleet.topology().reducedCode(coded(4, 2))).isEqualTo(coded(4, 1));
        assertThat(fleet.topology().sparesFor(coded(4, 2))).isEqualTo(1);

        fleet.set(fleet.node(0), NodeState.REMOVED);
        assertThat(fleet.topology().reducedCode(coded(4, 2))).isNull();
    }

    @Test
    void fromThreeMembersUpAWriteMustSurviveOneMoreLoss() {
        fleet.grow(2);
        assertThat(fleet.topology().quorumFor(copies(3), copies(2))).isEqualTo(1);

        fleet.set(fleet.add("", FAST, TERABYTE), NodeState.DEAD);
        assertThat(fleet.topology().quorumFor(copies(3), copies(2))).isEqualTo(2);
        assertThat(fleet.topology().quorumFor(copies(1), copies(1))).isEqualTo(1);

        fleet.grow(4);
        assertThat(fleet.topology().quorumFor(coded(4, 2), coded(4, 2))).isEqualTo(5);
    }

    /** Within six standard deviations, which a fair draw misses about twice in a billion. */
    private static void assertShare(long hits, int draws, double share) {
        assertThat((double) hits).isCloseTo(draws * share, within(6 * Math.sqrt(draws * share * (1 - share))));
    }

    private static List<Site> place(Topology topology, Id chunk, int count) {
        return topology.choose(chunk, count, FAST, _ -> true);
    }

    private List<Id> chunks(int count) {
        return Stream.generate(() -> new Id(random.nextLong(), random.nextLong())).limit(count).toList();
    }
}
