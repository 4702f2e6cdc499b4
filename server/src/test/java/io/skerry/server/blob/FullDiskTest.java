package io.skerry.server.blob;

import static io.skerry.server.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FullDiskTest extends RigTest {
    private static final int CAPACITY = 5 << 20;

    @Test
    void writesStopAtTheReserveAndGoOnAfterDeletes() throws IOException {
        rig.options = new DeviceOptions(Durability.SYNC, 1 << 20, 2 << 20);
        rig.disk.setCapacity(CAPACITY);
        rig.open();
        List<Piece> pieces = fill();

        assertThat(rig.device.usedBytes()).isBetween((3L << 20) - 110_000, 3L << 20);
        assertThat(rig.device.freeBytes()).isLessThan(110_000);
        assertRefused(Refusal.OUT_OF_SPACE, () -> rig.device.checkRoom(110_000));

        // No segment dies whole, so only copying into the reserve can help.
        List<Piece> kept = IntStream.range(0, pieces.size() / 4).mapToObj(i -> pieces.get(4 * i)).toList();
        pieces.stream().filter(piece -> !kept.contains(piece)).forEach(rig.device::free);
        rig.compact();
        assertThat(fill()).hasSizeGreaterThan(pieces.size() / 2);
        rig.assertReadable(kept);
    }

    @Test
    void deletingEveryThirdPieceOfAFullDiskMakesRoom() throws IOException {
        rig.options = new DeviceOptions(Durability.SYNC, 1 << 20, 2 << 20);
        rig.disk.setCapacity(CAPACITY);
        rig.open();
        List<Piece> pieces = fill();
        List<Piece> freed = IntStream.range(0, pieces.size() / 3).mapToObj(i -> pieces.get(3 * i)).toList();
        freed.forEach(rig.device::free);
        rig.compact();

        assertThat(fill()).hasSizeGreaterThanOrEqualTo(freed.size() - 1);
        pieces.removeAll(freed);
        rig.crashAndOpen();
        rig.assertReadable(pieces);
    }

    @Test
    void aFullDiskCopiesNoSegmentForATrifle() throws IOException {
        rig.options = new DeviceOptions(Durability.SYNC, 1 << 20, 2 << 20);
        rig.disk.setCapacity(CAPACITY);
        rig.open();
        Piece trifle = rig.write(40_000);
        fill();
        rig.device.free(trifle);
        rig.compact();

        assertThat(rig.segment(1)).exists();
    }

    @Test
    void compactionWorksDeepInTheReserveAndLeavesTheMetadataItsFloor() throws IOException {
        rig.options = new DeviceOptions(Durability.SYNC, 1 << 20, 256 << 20);
        rig.open();
        List<Piece> pieces = rig.write(30, 100_000);
        List<Piece> kept = List.of(pieces.get(0), pieces.get(10), pieces.get(11), pieces.get(12), pieces.get(20));
        pieces.stream().filter(piece -> !kept.contains(piece)).forEach(rig.device::free);

        rig.disk.setCapacity(rig.disk.usedBytes() + (32 << 20) + 50_000);
        rig.compact();
        assertThat(rig.device.usedBytes()).isGreaterThan(3_000_000);

        // Room for one piece: what the sparsest segment gives back lets the others follow.
        rig.disk.setCapacity(rig.disk.usedBytes() + (32 << 20) + 150_000);
        rig.compact();
        assertThat(rig.device.usedBytes()).isLessThan(510_000);
        rig.assertReadable(kept);
    }

    @Test
    void aWriteThatMeetsAFullDiskLeavesNothingBehind() throws IOException {
        rig.disk.setCapacity(CAPACITY);
        rig.disk.hideCapacity();
        rig.open();
        List<Piece> pieces = fill();
        assertThat(rig.device.usedBytes()).isEqualTo(rig.segmentFileBytes());

        rig.disk.setCapacity(2 * CAPACITY);
        pieces.addAll(fill());
        assertThat(rig.crashAndOpen().problems()).isEmpty();
        assertThat(rig.list()).isEqualTo(pieces);
        rig.assertReadable(pieces);
    }

    @Test
    void aDiskWithNoByteFreeStartsReadsAndGivesSpaceBack() throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(35, 100_000);
        rig.device.close();
        rig.disk.setCapacity(0);

        rig.open();
        rig.assertReadable(pieces);
        pieces.forEach(rig.device::free);
        rig.compact();
        assertThat(rig.segmentFileBytes()).isZero();

        // The index could not be flushed, and still has the pieces. They are not taken for lost.
        assertThat(rig.crashAndOpen().problems()).isEmpty();
        assertThat(rig.list()).isEmpty();
        rig.compact();
        assertThat(rig.files("segments")).hasSize(1);
    }

    private List<Piece> fill() {
        List<Piece> written = new ArrayList<>();
        assertRefused(Refusal.OUT_OF_SPACE, () -> {
            while (written.size() < 1000) {
                written.add(rig.write(100_000));
            }
        });
        return written;
    }
}
