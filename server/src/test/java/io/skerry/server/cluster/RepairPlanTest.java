package io.skerry.server.cluster;

import static io.skerry.api.DeviceClass.BULK;
import static io.skerry.api.DeviceClass.FAST;
import static io.skerry.api.Protection.coded;
import static io.skerry.api.Protection.copies;
import static io.skerry.server.cluster.Fleet.TERABYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketSettings;
import io.skerry.api.NodeState;
import io.skerry.api.Protection;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Blob.Placement;
import io.skerry.server.namespace.Urgency;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RepairPlanTest {
    private static final int CHUNK_BYTES = 4 << 20;
    private static final List<Protection> PROTECTIONS = List.of(copies(1), copies(2), copies(3), coded(2, 1),
            coded(2, 3), coded(4, 1), coded(4, 2));

    private final Random random = new Random(Seeds.next("Repair plan"));
    private final Id chunk = new Id(random.nextLong(), random.nextLong());
    private Fleet fleet = new Fleet();
    private BucketSettings settings = BucketSettings.DEFAULT;
    private Blob blob;

    @Test
    void aBlobThatIsInPlaceNeedsNothingEvenWhileAHolderIsDown() {
        store(5, copies(3));
        assertThat(plan().isNeedless()).isTrue();

        fleet.down.add(holder(0));
        assertThat(plan().isNeedless()).isTrue();
    }

    @Test
    void onlyTheDeadNodesPieceIsRebuilt() {
        store(7, coded(4, 2));
        List<Placement> others = new ArrayList<>(blob.pieces());
        Placement lost = others.remove(random.nextInt(6));
        fleet.set(siteOf(lost).node(), NodeState.DEAD);

        assertThat(plan().urgency()).isEqualTo(Urgency.of(1));
        assertThat(plan().writes()).map(Target::number).containsExactly(lost.number());
        assertThat(repair()).isTrue();
        assertThat(blob.pieces()).hasSize(6).containsAll(others).doesNotContain(lost);
    }

    @Test
    void aDamagedPieceIsWrittenAgainWhereItIs() {
        store(7, coded(4, 2));
        Blob sound = blob;
        damage(5);

        assertThat(plan().writes()).containsExactly(new Target(siteOf(sound.pieces().get(5)), 5));
        assertThat(repair()).isTrue();
        assertThat(blob.pieces()).containsExactlyInAnyOrderElementsOf(sound.pieces());
    }

    @Test
    void aDrainedPieceLeavesTheRowOnlyOnceTheWantedOnesExistAndAreWithinReach() {
        store(4, copies(3));
        Placement leaving = blob.pieces().getFirst();
        fleet.set(holder(0), NodeState.DRAINING);
        assertThat(plan().after(List.of())).isEqualTo(new RepairPlan.Outcome(blob, false, Urgency.of(2)));

        fleet.down.add(holder(1));
        assertThat(repair()).isFalse();
        assertThat(blob.pieces()).hasSize(4).contains(leaving);

        fleet.down.clear();
        assertThat(plan().writes()).isEmpty();
        assertThat(repair()).isTrue();
        assertThat(blob.pieces()).hasSize(3).doesNotContain(leaving);
    }

    @Test
    void aFullyProtectedBlobWaitsForANodeThatIsDown() {
        store(4, copies(3));
        Id better = fleet.add("another zone", FAST, TERABYTE);
        fleet.down.add(better);
        assertThat(plan().writes()).isEmpty();
        assertThat(repair()).isFalse();

        fleet.down.clear();
        assertThat(plan().writes()).map(write -> write.site().node()).containsExactly(better);
    }

    @Test
    void aBlobThatIsShortOfPiecesTakesAStandInAndStaysQueued() {
        store(5, copies(3));
        fleet.set(holder(0), NodeState.DEAD);
        Id absent = plan().writes().getFirst().site().node();
        fleet.down.add(absent);

        assertThat(repair()).isFalse();
        assertThat(plan().urgency()).isEqualTo(Urgency.of(2));
        assertThat(holders()).hasSize(3).doesNotContain(absent);
    }

    @Test
    void aFullDeviceKeepsItsPieceAndGetsNoNewOne() {
        store(5, copies(3));
        fleet.full.add(holder(1));
        assertThat(plan().isNeedless()).isTrue();

        fleet.set(holder(0), NodeState.DEAD);
        fleet.full.add(plan().writes().getFirst().site().node());
        assertThat(plan().writes()).hasSize(1).noneMatch(write -> fleet.full.contains(write.site().node()));
    }

    @Test
    void ofTwoNodesWithTheSamePieceOnlyOneThatCanTakeItIsGivenAnother() {
        store(7, coded(4, 2));
        List<Placement> pieces = new ArrayList<>(blob.pieces());
        pieces.set(1, new Placement(pieces.get(1).device(), 0, 1, 0, false));
        blob = blob.withPieces(4, pieces);

        fleet.full.add(holder(1));
        assertThat(plan().writes()).containsExactly(new Target(siteOf(pieces.getFirst()), 1));

        fleet.full.add(holder(0));
        assertThat(plan().writes()).hasSize(1).noneMatch(write -> holders().contains(write.site().node()));
        assertThat(repair()).isTrue();
        assertThat(blob.spares()).isEqualTo(2);
    }

    @Test
    void codedDataStaysCodedWhileAMemberIsDeadAndBecomesCopiesOnceItIsRemoved() {
        store(6, coded(4, 2));
        fleet.set(holder(0), NodeState.DEAD);
        assertThat(plan().isNeedless()).isTrue();

        fleet.set(holder(0), NodeState.REMOVED);
        assertThat(repair()).isTrue();
        assertThat(blob.dataPieces()).isEqualTo(1);
        assertThat(blob.pieces()).hasSize(3);
    }

    @Test
    void aConversionThatWouldLeaveTheBlobLessSafeIsNotTaken() {
        store(6, copies(3));
        settings = settings.withProtection(coded(4, 2));
        RepairPlan plan = plan();
        List<Placement> written = written(plan);

        assertThat(plan.after(written.subList(0, 5))).isEqualTo(new RepairPlan.Outcome(blob, false, Urgency.of(2)));
        assertThat(plan.after(written))
                .isEqualTo(new RepairPlan.Outcome(blob.withPieces(4, written), true, Urgency.of(2)));
    }

    @Test
    void piecesThatMayReturnAreNotGivenUpForASingleCopy() {
        store(3, coded(2, 1));
        fleet.set(holder(0), NodeState.DEAD);
        RepairPlan plan = plan();

        assertThat(plan.after(written(plan).subList(0, 1)).blob()).isEqualTo(blob);
        assertThat(plan.after(written(plan)).blob().pieces()).hasSize(2);

        fleet.down.add(holder(1));
        assertThat(plan().writes()).isEmpty();
    }

    @Test
    void failingRepairsAmidChangesNeverCostProtectionAndEndWithEveryPieceInPlace() {
        for (int run = 0; run < 100; run++) {
            fleet = new Fleet();
            for (int nodes = 2 + random.nextInt(7); nodes > 0; nodes--) {
                addAnyNode();
            }
            store(0, pick(PROTECTIONS));
            for (int step = 0; step < 30; step++) {
                disturb();
                repairInPart();
            }

            fleet.ids().forEach(node -> fleet.set(node, NodeState.ACTIVE));
            fleet.full.clear();
            assertThat(repair()).isTrue();
            assertThat(plan().isNeedless()).isTrue();
            assertThat(blob.pieces()).map(this::siteOf).containsExactlyInAnyOrderElementsOf(wantedSites());
            assertThat(blob.spares()).isEqualTo(shape().sparePieces());
        }
    }

    private void disturb() {
        Id node = pick(fleet.ids());
        switch (random.nextInt(12)) {
            case 0 -> addAnyNode();
            case 1 -> settings = settings.withProtection(pick(PROTECTIONS));
            case 2 -> settings = settings.withDeviceClass(random.nextBoolean() ? FAST : BULK);
            case 3 -> damage(random.nextInt(blob.pieces().size()));
            case 4 -> fleet.down.add(node);
            case 5 -> fleet.full.add(node);
            case 6, 7 -> {
                if (fleet.active().size() > 1) {
                    fleet.set(node, pick(List.of(NodeState.DEAD, NodeState.DRAINING, NodeState.REMOVED)));
                }
            }
            default -> {
                fleet.set(node, NodeState.ACTIVE);
                fleet.full.remove(node);
            }
        }
    }

    private void repairInPart() {
        RepairPlan plan = plan();
        List<Site> targets = plan.writes().stream().map(Target::site).toList();
        assertThat(targets).map(Site::node).doesNotHaveDuplicates();
        assertThat(targets).allMatch(site -> site.serving() && fleet.isUp(site.node()) && fleet.hasRoom(site, 1));

        RepairPlan.Outcome outcome = plan.after(written(plan).stream().filter(_ -> random.nextInt(4) > 0).toList());

        int owed = Math.min(plan.urgency().spares(), fleet.topology().sparesFor(settings.protection()));
        assertThat(sparesAtBest(outcome.blob())).as("%s to %s under %s", blob, outcome, settings)
                .isGreaterThanOrEqualTo(owed).isGreaterThanOrEqualTo(outcome.urgency().spares());
        blob = outcome.blob();
    }

    /** A blob can lose no more nodes than it has nodes, or distinct pieces, beyond those that a read needs. */
    private int sparesAtBest(Blob of) {
        List<Placement> sound = of.pieces().stream().filter(piece -> !piece.damaged() && siteOf(piece).reliedOn())
                .toList();
        long nodes = sound.stream().map(piece -> siteOf(piece).node()).distinct().count();
        long numbers = of.dataPieces() == 1 ? nodes : sound.stream().map(Placement::number).distinct().count();
        return (int) Math.max(-1, Math.min(nodes, numbers) - of.dataPieces());
    }

    private void addAnyNode() {
        fleet.add("zone" + random.nextInt(3), random.nextBoolean() ? FAST : BULK,
                random.longs(1 + random.nextInt(2), TERABYTE, 4 * TERABYTE).toArray());
    }

    /** Adds nodes, and writes the blob where it then belongs. */
    private void store(int nodes, Protection protection) {
        fleet.grow(nodes);
        settings = settings.withProtection(protection);
        List<Placement> pieces = new ArrayList<>();
        for (Site site : wantedSites()) {
            pieces.add(new Placement(site.device(), shape().isCoded() ? pieces.size() : 0, 1, 0, false));
        }
        blob = new Blob(new Id(3, 3), 1, CHUNK_BYTES, shape().dataPieces(), pieces);
    }

    private void damage(int index) {
        List<Placement> pieces = new ArrayList<>(blob.pieces());
        pieces.set(index, new Placement(pieces.get(index).device(), pieces.get(index).number(), 1, 0, true));
        blob = blob.withPieces(blob.dataPieces(), pieces);
    }

    /** Lets every write succeed, and says whether that settled the blob. */
    private boolean repair() {
        RepairPlan plan = plan();
        RepairPlan.Outcome outcome = plan.after(written(plan));
        blob = outcome.blob();
        return outcome.settled();
    }

    private RepairPlan plan() {
        return new RepairPlan(chunk, blob, settings, fleet.topology(), fleet);
    }

    private static List<Placement> written(RepairPlan plan) {
        return plan.writes().stream().map(write -> new Placement(write.site().device(), write.number(), 1, 0, false))
                .toList();
    }

    private Protection shape() {
        return fleet.topology().shapeFor(settings.protection(), CHUNK_BYTES);
    }

    private List<Site> wantedSites() {
        return fleet.topology().choose(chunk, shape().pieces(), settings.deviceClass(), _ -> true);
    }

    private Site siteOf(Placement piece) {
        return fleet.topology().site(piece.device());
    }

    private List<Id> holders() {
        return blob.pieces().stream().map(piece -> siteOf(piece).node()).toList();
    }

    private Id holder(int index) {
        return holders().get(index);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
