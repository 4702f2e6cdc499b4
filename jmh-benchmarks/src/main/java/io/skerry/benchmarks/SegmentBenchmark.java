package io.skerry.benchmarks;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** Durable appends of one sealed frame, by a lone writer and by sixteen that share their fsyncs. */
@State(Scope.Benchmark)
public class SegmentBenchmark extends Defaults {
    private final List<byte[]> frames = List.of(noise(Device.FRAME_BYTES));
    private Path folder;
    private Device device;

    @Setup(Level.Iteration)
    public void open() throws IOException {
        folder = newFolder();
        device = Device.open(Disk.LOCAL, folder, Id.random(), DeviceOptions.of(Durability.SYNC),
                new SimpleMeterRegistry());
    }

    @TearDown(Level.Iteration)
    public void close() throws IOException {
        device.close();
        delete(folder);
    }

    @Benchmark
    public int appendAlone() {
        Id blob = Id.random();
        return device.write(new Piece(new PieceKey(1, blob, 0), blob, 1, Device.FRAME_BYTES), frames);
    }

    @Benchmark
    @Threads(16)
    public int appendTogether() {
        return appendAlone();
    }
}
