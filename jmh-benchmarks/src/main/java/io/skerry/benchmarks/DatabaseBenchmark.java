package io.skerry.benchmarks;

import static java.util.Objects.requireNonNull;

import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** The RocksDB layer alone, on all cores: one row at a time, at random places among those already stored. */
@State(Scope.Benchmark)
@Threads(Threads.MAX)
public class DatabaseBenchmark extends Defaults {
    private static final int KEY_BYTES = 24;
    private static final int VALUE_BYTES = 120;
    private static final int BATCH = 1000;

    @Param("200000")
    public int rows;

    private Path folder;
    private Database database;

    @Setup
    public void open() throws IOException {
        folder = newFolder();
        database = Database.open(folder);
        for (int first = 0; first < rows; first += BATCH) {
            IntStream numbers = IntStream.range(first, Math.min(rows, first + BATCH));
            database.write(batch -> numbers.forEach(number -> batch.put(keyOf(number, 0), noise(VALUE_BYTES))));
        }
        database.flush(); // so that reads go to tables
    }

    @TearDown
    public void close() throws IOException {
        database.close();
        delete(folder);
    }

    @Benchmark
    public void write() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        database.write(batch -> batch.put(keyOf(random.nextInt(rows), random.nextLong()), noise(VALUE_BYTES)));
    }

    @Benchmark
    public byte[] read() {
        return requireNonNull(database.get(keyOf(ThreadLocalRandom.current().nextInt(rows), 0)));
    }

    private static byte[] keyOf(long number, long suffix) {
        return ByteBuffer.allocate(KEY_BYTES).putLong(1).putLong(number).putLong(suffix).array();
    }
}
