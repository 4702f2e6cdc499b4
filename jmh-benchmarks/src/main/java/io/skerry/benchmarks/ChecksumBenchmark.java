package io.skerry.benchmarks;

import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.internal.Digests;
import java.security.MessageDigest;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Each digest that a put may need, over 64 KiB. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class ChecksumBenchmark extends Defaults {
    @Param({"MD5", "CRC32", "CRC32C", "CRC64NVME", "SHA1", "SHA256"})
    public String algorithm = "";

    private final byte[] body = noise(64 * 1024);
    private MessageDigest digest;

    @Setup
    public void prepare() {
        digest = algorithm.equals("MD5") ? Digests.md5() : ChecksumAlgorithm.valueOf(algorithm).newDigest();
    }

    @Benchmark
    public byte[] digest() {
        return digest.digest(body);
    }
}
