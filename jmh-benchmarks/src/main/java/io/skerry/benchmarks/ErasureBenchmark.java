package io.skerry.benchmarks;

import io.skerry.server.crypto.Sealer;
import io.skerry.server.erasure.ReedSolomon;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One row of a 4+2 code: four sealed frames, which hold 256 KiB of data. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class ErasureBenchmark extends Defaults {
    private static final int BYTES = Sealer.SEALED_FRAME_BYTES;
    private static final int[] DATA = {0, 1, 2, 3};
    private static final int[] PARITY = {4, 5};
    private static final int[] SURVIVORS = {0, 2, 3, 4};
    private static final int[] LOST = {1};
    private static final int[] LENGTHS = {BYTES, BYTES, BYTES, BYTES};

    @Param({"vector", "scalar"})
    public String kernel = "vector";

    private final byte[][] inputs = {noise(BYTES), noise(BYTES), noise(BYTES), noise(BYTES)};
    private final byte[][] outputs = new byte[2][BYTES];
    private ReedSolomon code = ReedSolomon.of(4);

    @Setup
    public void prepare() {
        if (kernel.equals("scalar")) {
            code = ReedSolomon.scalar(4);
        } else if (!ReedSolomon.vectorized()) {
            throw new IllegalStateException("The JVM needs --add-modules=jdk.incubator.vector");
        }
    }

    @Benchmark
    public byte[][] encode() {
        code.derive(DATA, inputs, LENGTHS, PARITY, outputs, BYTES);
        return outputs;
    }

    @Benchmark
    public byte[][] rebuildOne() {
        code.derive(SURVIVORS, inputs, LENGTHS, LOST, outputs, BYTES);
        return outputs;
    }
}
