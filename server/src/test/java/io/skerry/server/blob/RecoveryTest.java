package io.skerry.server.blob;

import static io.skerry.server.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.FaultyDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends RigTest {
    private static final int LENGTH = 10_000;

    private int recordBytes() {
        return RecordHeader.recordBytes(rig.newPiece(LENGTH));
    }

    @Test
    void aTornTailIsCutAndKeptAndLaterStartsWork() throws IOException {
        rig.open();
        List<Piece> pieces = new ArrayList<>();
        byte[] torn = new byte[700];
        for (int round = 0; round < TornTails.KEPT_TAILS + 2; round++) {
            pieces.add(rig.write(LENGTH));
            rig.crash();
            rig.random.nextBytes(torn);
            Files.write(rig.segment(1), torn, StandardOpenOption.APPEND);
            assertThat(rig.open().problems()).isEmpty();
            assertThat(rig.files("torn").getLast()).hasBinaryContent(torn);
        }
        rig.assertReadable(pieces);
        assertThat(rig.files("torn")).hasSize(TornTails.KEPT_TAILS);
    }

    @Test
    void aFlippedBitInSyncedFramesIsNamedAndNothingIsCut() throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(3, LENGTH);
        rig.crash();
        FaultyDisk.flipBit(rig.segment(1), recordBytes() + 5000);

        assertThat(rig.open().problems()).singleElement().asString().contains(pieces.get(1).key().toString());
        rig.assertDamaged(pieces.get(1));
        rig.assertReadable(List.of(pieces.get(0), pieces.get(2)));
        assertThat(rig.dir.resolve("torn")).doesNotExist();
    }

    @Test
    void aPieceThatWasWrittenAgainIsNoLongerDamaged() throws IOException {
        rig.open();
        Piece mended = rig.write(LENGTH);
        rig.write(LENGTH);
        FaultyDisk.flipBit(rig.segment(1), 5000);
        rig.assertDamaged(mended);
        rig.write(mended);

        assertThat(rig.crashAndOpen().problems()).isEmpty();
        rig.assertReadable(List.of(mended));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 8, 9, 10, 11, 20, 31, 40, 85, 90, 95})
    void aFlippedBitInASyncedHeaderCostsThatRecordOnly(int offset) throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(3, LENGTH);
        rig.crash();
        FaultyDisk.flipBit(rig.segment(1), recordBytes() + offset);

        assertThat(rig.open().problems()).singleElement().asString()
                .contains("00000001.seg from byte " + recordBytes() + " to " + 2 * recordBytes());
        Piece later = rig.write(LENGTH);
        rig.crashAndOpen();
        assertThat(rig.list()).containsExactly(pieces.get(0), pieces.get(2), later);
        rig.assertReadable(rig.list());
    }

    @Test
    void theLastPieceGetsAWitnessOnceTheDeviceIsIdle() throws Exception {
        rig.open();
        Piece last = rig.write(LENGTH);
        try (FaultyDisk.HeldSync ofMark = rig.disk.holdNextSync()) {
            ofMark.awaitReached();
        }
        rig.device.sync();
        rig.crash();
        FaultyDisk.flipBit(rig.segment(1), 5000);

        assertThat(rig.open().problems()).hasSize(1);
        rig.assertDamaged(last);
    }

    @Test
    void recordsInsideAPieceAreNotTakenForRecords() throws IOException {
        rig.open();
        Piece inner = rig.write(100);
        byte[] record = Files.readAllBytes(rig.segment(1));
        rig.device.free(inner);
        rig.compact();
        rig.device.write(rig.newPiece(record.length), List.of(record));
        Piece after = rig.write(100);
        rig.crash();
        FaultyDisk.flipBit(rig.segment(2), 0);

        assertThat(rig.open().list(null, 9)).containsExactly(after);
    }

    @Test
    void aStartReadsOnlyWhatFollowsTheCheckpoint() throws IOException {
        rig.open();
        List<Piece> old = rig.write(500, LENGTH);
        rig.device.close();
        rig.open();
        List<Piece> tail = rig.write(3, LENGTH);
        rig.crashAndOpen();

        assertThat(rig.disk.bytesRead()).isBetween(3L * LENGTH, 5L * LENGTH);
        rig.assertReadable(old);
        rig.assertReadable(tail);
    }

    @Test
    void aLongRunTakesCheckpointsByItself() throws Exception {
        rig.options = DeviceOptions.of(Durability.RELAXED);
        rig.device = Device.open(Disk.LOCAL, rig.dir, Rig.CLUSTER, rig.options, new SimpleMeterRegistry());
        List<Piece> pieces = rig.write(25_000, 100);
        while (rig.files("index").stream().noneMatch(file -> file.toString().endsWith(".sst"))) {
            Thread.sleep(10);
        }
        assertThat(rig.list()).isEqualTo(pieces);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "CURRENT", "MANIFEST", ".sst"})
    void aLostIndexIsRebuilt(String lostFiles) throws IOException {
        List<Piece> pieces = closedWith(250);
        for (Path file : rig.files("index")) {
            if (file.getFileName().toString().contains(lostFiles)) {
                Files.delete(file);
            }
        }
        assertWhole(pieces);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CURRENT", "MANIFEST", ".sst"})
    void anIndexOfGarbageIsRebuilt(String spoiltFiles) throws IOException {
        List<Piece> pieces = closedWith(250);
        for (Path file : rig.files("index")) {
            if (file.getFileName().toString().contains(spoiltFiles)) {
                Files.writeString(file, "x".repeat((int) Files.size(file)));
            }
        }
        assertWhole(pieces);
    }

    @Test
    void damageFoundInARunningIndexIsMendedByOpeningItAgain() throws IOException {
        List<Piece> pieces = closedWith(1000);
        Path table = rig.files("index").stream().filter(file -> file.toString().endsWith(".sst")).findAny().get();
        FaultyDisk.flipBit(table, Files.size(table) / 3);
        rig.open();
        assertRefused(Refusal.DAMAGED, rig::list);
        assertThat(rig.device.problems()).singleElement().asString().contains("damaged index");
        assertThat(rig.device.needsReopening()).isTrue();

        rig.crash();
        assertWhole(pieces);
    }

    @Test
    void lostAndShortenedSegmentsAreNamedAndWritesGoOn() throws IOException {
        List<Piece> pieces = closedWith(250);
        Files.delete(rig.segment(1));
        Files.write(rig.segment(3), new byte[0]);

        assertThat(rig.open().problems()).hasSize(2).anyMatch(line -> line.contains("lost the file 00000001.seg"))
                .anyMatch(line -> line.contains("lost the end of 00000003.seg"));
        rig.assertDamaged(pieces.getFirst());
        rig.assertDamaged(pieces.getLast());
        Piece later = rig.write(LENGTH);
        rig.crashAndOpen();
        rig.assertReadable(List.of(pieces.get(150), later));
    }

    @Test
    void aDeviceThatIsNotOursIsRefusedInOneLine() throws IOException {
        closedWith(1);
        Path file = rig.dir.resolve("device");
        assertThatThrownBy(() -> Device.open(rig.disk, rig.dir, new Id(9, 9), rig.options, new SimpleMeterRegistry()))
                .hasMessageContaining("belongs to another cluster");

        Files.delete(rig.dir.resolve("device.copy"));
        FaultyDisk.flipBit(file, 30);
        assertRefusedToOpen("'device' is damaged");
        FaultyDisk.flipBit(file, 4);
        assertRefusedToOpen("format version 17");
        Files.delete(file);
        assertRefusedToOpen("'device' is missing");
    }

    @Test
    void aNewerRecordIsRefusedAndNotCut() throws IOException {
        closedWith(0);
        ByteBuffer record = ByteBuffer.allocate(12).putInt(RecordHeader.MAGIC).putInt(0).putInt(0x000C0200);
        byte[] covered = ByteBuffer.allocate(12).putLong(Address.of(1, 0)).putInt(0x000C0200).array();
        Files.write(rig.segment(1), record.putInt(4, FrameChecksums.crc(covered, 12)).array());

        assertRefusedToOpen("segment record has format version 2");
        assertThat(rig.segment(1)).hasSize(12);
    }

    @Test
    void aDeviceInUseIsRefusedAndKeepsItsIndex() throws IOException {
        rig.open();
        Piece piece = rig.write(LENGTH);
        assertRefusedToOpen("LOCK");
        assertThat(rig.dir.resolve("index.damaged")).doesNotExist();
        assertThat(rig.list()).containsExactly(piece);
    }

    private List<Piece> closedWith(int count) throws IOException {
        rig.open();
        List<Piece> pieces = rig.write(count, LENGTH);
        rig.device.close();
        rig.crash();
        return pieces;
    }

    private void assertWhole(List<Piece> pieces) throws IOException {
        assertThat(rig.open().problems()).isEmpty();
        assertThat(rig.list()).isEqualTo(pieces);
        rig.assertReadable(pieces);
        assertThat(rig.device.usedBytes()).isEqualTo(rig.segmentFileBytes());
        pieces.forEach(rig.device::free);
        rig.compact();
        assertThat(rig.segmentFileBytes()).isZero();
    }

    private void assertRefusedToOpen(String cause) {
        assertThatThrownBy(rig::open).isInstanceOf(IOException.class).message().contains(cause).hasLineCount(1);
    }
}
