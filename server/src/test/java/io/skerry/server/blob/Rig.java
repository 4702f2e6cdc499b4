package io.skerry.server.blob;

import static io.skerry.server.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.FaultyDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A device on a faulty disk, and pieces whose bytes follow from their keys. */
final class Rig implements AutoCloseable {
    static final Id CLUSTER = new Id(1, 2);

    final Path dir;
    final Random random;
    final MeterRegistry metrics = new SimpleMeterRegistry();
    FaultyDisk disk;
    Device device;
    DeviceOptions options = new DeviceOptions(Durability.SYNC, 1 << 20, 0);

    private final AtomicLong blobs = new AtomicLong();

    Rig(Path dir, long seed) {
        this.dir = dir;
        this.random = new Random(seed);
        this.disk = new FaultyDisk(random.nextLong());
    }

    Device open() throws IOException {
        device = Device.open(disk, dir, CLUSTER, options, metrics);
        return device;
    }

    /** Cuts the power, and brings it back with the device closed. */
    void crash() {
        close();
        disk = new FaultyDisk(random.nextLong());
    }

    Device crashAndOpen() throws IOException {
        crash();
        return open();
    }

    Piece newPiece(int length) {
        long number = blobs.incrementAndGet();
        return new Piece(new PieceKey(7, new Id(0, number), 0), new Id(number, 3), 1, length);
    }

    Piece write(int length) {
        return write(newPiece(length));
    }

    Piece write(Piece piece) {
        device.write(piece, framesOf(piece));
        return piece;
    }

    List<Piece> write(int count, int length) {
        return IntStream.range(0, count).mapToObj(_ -> write(length)).toList();
    }

    static List<byte[]> framesOf(Piece piece) {
        SplittableRandom bytes = new SplittableRandom(piece.key().hashCode());
        List<byte[]> frames = new ArrayList<>();
        for (int frame = 0; frame < piece.frames(); frame++) {
            frames.add(new byte[piece.frameLength(frame)]);
            bytes.nextBytes(frames.getLast());
        }
        return frames;
    }

    void assertReadable(Collection<Piece> pieces) {
        for (Piece piece : pieces) {
            try (PieceReader reader = device.open(piece.key())) {
                assertThat(reader).as("acknowledged %s", piece.key()).isNotNull();
                assertReads(reader, piece);
            }
        }
    }

    static void assertReads(PieceReader reader, Piece piece) {
        assertThat(reader.piece()).isEqualTo(piece);
        List<byte[]> frames = framesOf(piece);
        for (int frame = 0; frame < frames.size(); frame++) {
            byte[] read = new byte[frames.get(frame).length];
            assertThat(reader.read(frame, read)).isEqualTo(read.length);
            assertThat(Arrays.mismatch(read, frames.get(frame))).isEqualTo(-1);
        }
    }

    void assertDamaged(Piece piece) {
        assertRefused(Refusal.DAMAGED, () -> assertReadable(List.of(piece)));
    }

    List<Piece> list() {
        return device.list(null, Integer.MAX_VALUE);
    }

    void compact() {
        compact(1);
    }

    void compact(int stepsInAWhole) {
        for (int steps = 0; device.compactOnce(whole -> whole / stepsInAWhole); steps++) {
            assertThat(steps).as("steps of compaction").isLessThan(10_000);
        }
    }

    Path segment(int number) {
        return dir.resolve(Segments.DIRECTORY).resolve(Segment.fileName(number));
    }

    List<Path> files(String directory) throws IOException {
        try (Stream<Path> files = Files.list(dir.resolve(directory))) {
            return files.sorted().toList();
        }
    }

    long segmentFileBytes() throws IOException {
        return files(Segments.DIRECTORY).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    void deleteIndex() throws IOException {
        for (Path file : files("index")) {
            Files.delete(file);
        }
    }

    @Override
    public void close() {
        disk.cutPower();
        if (device != null) {
            device.close();
        }
    }
}
