package io.skerry.benchmarks;

import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Key;
import io.skerry.server.crypto.Sealer;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A one-frame blob of 64 KiB, with the derivation of its key. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class SealingBenchmark extends Defaults {
    private final Key key = Key.random(1);
    private final Id blob = Id.random();
    private final byte[] sealed = noise(Sealer.SEALED_FRAME_BYTES);
    private final byte[] scratch = noise(Sealer.SEALED_FRAME_BYTES);

    @Setup
    public void prepare() {
        Sealer.warmUp();
        new Sealer(key, blob, Sealer.FRAME_BYTES).seal(0, sealed);
    }

    @Benchmark
    public byte[] seal() {
        new Sealer(key, Id.random(), Sealer.FRAME_BYTES).seal(0, scratch);
        return scratch;
    }

    @Benchmark
    public int open() {
        return new Sealer(key, blob, Sealer.FRAME_BYTES).open(0, sealed, scratch);
    }
}
