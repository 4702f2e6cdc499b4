package io.skerry.server.blob;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.disk.FaultyDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class CompactionTest extends RigTest {
    @Test
    void freeingEverythingGivesEverythingBack() throws IOException {
        rig.open();
        rig.write(35, 100_000).forEach(rig.device::free);
        long written = rig.disk.bytesWritten();
        rig.compact();

        assertThat(rig.device.usedBytes()).isZero();
        assertThat(rig.segmentFileBytes()).isZero();
        assertThat(rig.disk.bytesWritten() - written).isLessThanOrEqualTo(RecordHeader.MARK_BYTES);
        assertThat(rig.crashAndOpen().problems()).isEmpty();
        assertThat(rig.list()).isEmpty();
    }

    @Test
    void smallStepsGiveSpaceBackBitByBit() throws IOException {
        rig.options = new DeviceOptions(Durability.SYNC, 8 << 20, 0);
        rig.open();
        rig.write(100, 100_000).forEach(rig.device::free);

        long before = rig.segmentFileBytes();
        while (rig.device.compactOnce(whole -> whole / 8)) {
            assertThat(before - rig.segmentFileBytes()).isLessThanOrEqualTo(2 << 20);
            before = rig.segmentFileBytes();
        }

        assertThat(rig.segmentFileBytes()).isZero();
        assertThat(rig.files(Segments.DIRECTORY)).hasSize(1);
        assertThat(rig.crashAndOpen().problems()).isEmpty();
        assertThat(rig.list()).isEmpty();
    }

    @Test
    void aDeadFileThatSomeoneHasRemovedStopsNothing() throws IOException {
        rig.open();
        rig.write(35, 100_000).forEach(rig.device::free);
        rig.device.compactOnce(whole -> whole / 8);
        Files.delete(rig.files(Segments.DIRECTORY).stream().filter(file -> file.toString().endsWith(".dead"))
                .findAny().orElseThrow());

        rig.compact(8);

        assertThat(rig.segmentFileBytes()).isZero();
    }

    @Test
    void onlyMostlyDeadSegmentsAreRewrittenAndARestartRemembersWhich() throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(30, 100_000);
        pieces.subList(4, 14).forEach(rig.device::free);
        rig.device.close();
        rig.open();
        rig.compact();

        assertThat(rig.segment(1)).doesNotExist();
        assertThat(rig.segment(2)).exists();
        assertThat(rig.device.usedBytes()).isEqualTo(rig.segmentFileBytes()).isBetween(2_400_000L, 2_410_000L);
        rig.crashAndOpen();
        assertThat(rig.list()).hasSize(20);
        rig.assertReadable(pieces.subList(0, 4));
        rig.assertReadable(pieces.subList(14, 30));
    }

    @Test
    void anOpenReaderOutlivesTheMoveAndTheFreeingOfItsPiece() throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(15, 100_000);
        try (PieceReader reader = rig.device.open(pieces.getFirst().key())) {
            pieces.subList(1, 15).forEach(rig.device::free);
            rig.compact();
            Rig.assertReads(reader, pieces.getFirst());
            rig.device.free(pieces.getFirst());
            rig.compact();
            Rig.assertReads(reader, pieces.getFirst());
        }
        rig.compact();
        assertThat(rig.segmentFileBytes()).isZero();
    }

    @Test
    void aDamagedPieceMovesAndStaysDamaged() throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(10, 100_000);
        Piece badFrame = pieces.get(0);
        Piece badHeader = pieces.get(1);
        FaultyDisk.flipBit(rig.segment(1), 5000);
        FaultyDisk.flipBit(rig.segment(1), RecordHeader.recordBytes(badFrame) + 40);
        pieces.subList(2, 10).forEach(rig.device::free);
        rig.compact();

        assertThat(rig.segment(1)).doesNotExist();
        assertThat(rig.device.problems()).singleElement().asString().contains(badFrame.key().toString());
        rig.assertDamaged(badFrame);

        // Nor is the copy taken for a torn write, which would cut off what follows it.
        rig.crash();
        rig.deleteIndex();
        assertThat(rig.open().problems()).hasSize(1);
        rig.assertDamaged(badFrame);
        rig.assertReadable(List.of(badHeader));
        rig.device.free(badFrame);
        assertThat(rig.device.problems()).isEmpty();
    }

    @Test
    void anUnreadableSegmentHoldsUpNoOtherAndGoesWithItsLastPiece() throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(20, 100_000);
        pieces.subList(1, 18).forEach(rig.device::free);
        rig.device.close();
        rig.crash();
        Files.write(rig.segment(1), new byte[10]);
        rig.open();
        rig.compact();

        assertThat(rig.segment(2)).doesNotExist();
        assertThat(rig.device.problems()).singleElement().asString().contains("cannot read 00000001.seg");
        rig.assertDamaged(pieces.getFirst());
        rig.device.free(pieces.getFirst());
        rig.compact();
        assertThat(rig.segment(1)).doesNotExist();
        assertThat(rig.device.problems()).isEmpty();
    }

    @Test
    void readersNeverMissAPieceThatKeepsMoving() throws IOException {
        rig.open();
        List<Piece> kept = rig.write(5, 100);
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> reading = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                rig.assertReadable(kept);
            }
        }, Thread::startVirtualThread);
        try {
            for (int round = 0; round < 50; round++) {
                rig.device.free(rig.write(10_000));
                rig.compact();
            }
        } finally {
            done.set(true);
        }
        reading.join();
        assertThat(rig.segment(51)).exists();
    }
}
