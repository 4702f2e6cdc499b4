package io.skerry.server.blob;

import static io.skerry.server.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.FaultyDisk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class DeviceTest extends RigTest {
    private static final int FRAME = Device.FRAME_BYTES;

    @Test
    void piecesOfEveryShapeSurviveARestartOnTheRealDisk() throws IOException {
        rig.device = Device.open(Disk.LOCAL, rig.dir, Rig.CLUSTER, rig.options, new SimpleMeterRegistry());
        Id id = rig.device.id();
        List<Piece> pieces = IntStream.of(0, 1, FRAME - 1, FRAME, FRAME + 1, 64 * FRAME, Piece.MAX_FRAMES * FRAME)
                .mapToObj(rig::write).toList();
        rig.assertReadable(pieces);
        rig.device.close();
        assertRefused(Refusal.UNAVAILABLE, () -> rig.write(1));

        assertThat(rig.open().id()).isEqualTo(id);
        rig.assertReadable(pieces);
        assertThat(rig.device.usedBytes()).isEqualTo(rig.segmentFileBytes());
        assertThat(rig.device.open(rig.newPiece(1).key())).isNull();
        assertThat(Device.FRAME_BYTES).isEqualTo(Sealer.SEALED_FRAME_BYTES);
    }

    @Test
    void aSmallPieceCostsOneWriteAndReturnsTheChecksumOfItsChecksums() throws IOException {
        rig.open();
        long writes = rig.disk.writes();
        // The array is longer than the piece. 0xE3069283 is the check value of CRC32C.
        int checksum = rig.device.write(rig.newPiece(9), List.of("123456789 and more".getBytes(UTF_8)));

        assertThat(rig.disk.writes() - writes).isEqualTo(1);
        CRC32C expected = new CRC32C();
        expected.update(HexFormat.of().parseHex("e3069283"));
        assertThat(checksum).isEqualTo((int) expected.getValue());
    }

    @Test
    void listsInPagesByBucketThenBlobThenNumber() throws IOException {
        rig.open();
        List<Piece> ordered = Stream
                .of(new PieceKey(1, new Id(5, 0), 0), new PieceKey(1, new Id(5, 0), 1),
                        new PieceKey(1, new Id(-1, 0), 0), new PieceKey(256, new Id(0, 0), 0))
                .map(key -> new Piece(key, Id.random(), 1, 10)).toList();
        ordered.reversed().forEach(rig::write);

        assertThat(rig.device.list(null, 3)).isEqualTo(ordered.subList(0, 3));
        assertThat(rig.device.list(ordered.getFirst().key(), 9)).isEqualTo(ordered.subList(1, 4));
        assertThat(rig.device.list(ordered.getLast().key(), 9)).isEmpty();
    }

    @Test
    void theLaterEpochStaysAndOnlyThatEpochFreesIt() throws IOException {
        rig.open();
        Piece old = rig.write(100);
        Piece placedAgain = rig.write(new Piece(old.key(), old.chunk(), 2, 100));
        rig.write(old);
        rig.device.free(old);
        assertThat(rig.device.find(old.key())).isEqualTo(placedAgain);
        assertThat(rig.crashAndOpen().find(old.key())).isEqualTo(placedAgain);

        rig.device.free(placedAgain);
        assertThat(rig.device.find(old.key())).isNull();
    }

    @Test
    void sixteenWritersShareTwoSyncs() throws Exception {
        rig.open();
        long syncs = rig.disk.syncs();
        List<Piece> pieces = Stream.generate(() -> rig.newPiece(1000)).limit(16).toList();
        List<CompletableFuture<Piece>> writes = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
                FaultyDisk.HeldSync first = rig.disk.holdNextSync()) {
            for (Piece piece : pieces) {
                writes.add(CompletableFuture.supplyAsync(() -> rig.write(piece), threads));
                first.awaitReached();
            }
            while (rig.metrics.get("skerry.device.unsynced.bytes").gauge().value() < 16
                    * RecordHeader.recordBytes(pieces.getFirst())) {
                Thread.sleep(1);
            }
            assertThat(writes).noneMatch(CompletableFuture::isDone);
        }

        assertThat(writes).allMatch(write -> write.state() == Future.State.SUCCESS);
        assertThat(rig.disk.syncs() - syncs).isEqualTo(2);
        rig.crashAndOpen();
        rig.assertReadable(pieces);
    }

    @Test
    void aFailedSyncEndsWritesAndNotReads() throws IOException {
        rig.open();
        Piece before = rig.write(1000);
        rig.disk.failNextSync();
        assertRefused(Refusal.UNAVAILABLE, () -> rig.write(1000));
        long syncs = rig.disk.syncs();

        assertRefused(Refusal.UNAVAILABLE, () -> rig.write(1000));
        assertRefused(Refusal.UNAVAILABLE, () -> rig.device.checkRoom(1));
        assertRefused(Refusal.UNAVAILABLE, rig.device::sync);
        rig.assertReadable(List.of(before));
        assertThat(rig.device.problems()).singleElement().asString().contains("out of service", "Input/output error");
        rig.device.close();
        assertThat(rig.disk.syncs()).isEqualTo(syncs);
    }

    @Test
    void writesThatKeepFailingEndServiceUnlessDescriptorsRanOut() throws IOException {
        rig.open();
        Piece before = rig.write(700_000);
        rig.disk.failCreates("Too many open files");
        for (int tries = 0; tries < 5; tries++) {
            assertRefused(Refusal.UNAVAILABLE, () -> rig.write(700_000));
        }
        rig.disk.failCreates(null);
        rig.assertReadable(List.of(before, rig.write(700_000)));

        rig.disk.failCreates("Input/output error");
        for (int tries = 0; tries < 3; tries++) {
            assertThat(rig.device.isInService()).isTrue();
            assertRefused(Refusal.UNAVAILABLE, () -> rig.write(700_000));
        }
        assertThat(rig.device.isInService()).isFalse();
    }

    @Test
    void whatAFailedSyncLeftInThePageCacheIsDurableOnceAdopted() throws IOException {
        rig.open();
        rig.disk.failNextSync();
        assertRefused(Refusal.UNAVAILABLE, () -> rig.write(5000));
        rig.device.close();
        List<Piece> adopted = rig.open().list(null, 9);

        assertThat(rig.crashAndOpen().problems()).isEmpty();
        assertThat(adopted).hasSize(1);
        rig.assertReadable(adopted);
    }

    @Test
    void aRelaxedWriteReturnsBeforeItsSyncWhichFollowsByItself() throws IOException {
        rig.options = DeviceOptions.of(Durability.RELAXED);
        rig.open();
        List<Piece> pieces;
        try (FaultyDisk.HeldSync background = rig.disk.holdNextSync()) {
            pieces = rig.write(3, 1000);
            background.awaitReached();
            rig.assertReadable(pieces);
        }
        rig.device.sync();

        rig.crashAndOpen();
        rig.assertReadable(pieces);
    }

    @Test
    void anInterruptedCallerHarmsNobody() throws IOException {
        rig.device = Device.open(Disk.LOCAL, rig.dir, Rig.CLUSTER, rig.options, new SimpleMeterRegistry());
        Thread.currentThread().interrupt();
        try {
            rig.assertReadable(rig.write(3, 600_000));
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void keepsFewFilesOpenHoweverManySegmentsAreRead() throws IOException {
        rig.options = new DeviceOptions(Durability.SYNC, 1, 0);
        rig.open();
        rig.assertReadable(rig.write(3 * Segments.IDLE_FILES, 10));

        assertThat(rig.disk.openFiles()).isEqualTo(Segments.IDLE_FILES + 1);
        rig.device.close();
        assertThat(rig.disk.openFiles()).isZero();
    }
}
