package io.skerry.server.kv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowCacheTest {
    private static final byte[] KEY = {1};
    private static final byte[] OTHER = {2};

    @Test
    void aRowThatIsReadOftenIsReadFromTheSourceTwice() {
        RowCache cache = new RowCache();
        AtomicInteger reads = new AtomicInteger();
        for (int read = 0; read < 10; read++) {
            assertThat(cache.get(KEY, 0, _ -> {
                reads.incrementAndGet();
                return OTHER;
            })).isEqualTo(OTHER);
        }
        assertThat(reads.get()).isBetween(1, 2);
    }

    @Test
    void snapshotsAndDatabasesEachSeeTheirOwn(@TempDir Path dir) throws IOException {
        try (Database one = Database.open(dir.resolve("one")); Database two = Database.open(dir.resolve("two"))) {
            one.write(batch -> batch.put(KEY, numbered(1)));
            two.write(batch -> batch.put(KEY, numbered(9)));
            try (Snapshot before = one.snapshot()) {
                assertAlways(before, numbered(1));
                assertAlways(two, numbered(9));
                one.write(batch -> batch.put(KEY, numbered(2)));
                assertAlways(one, numbered(2));
                assertAlways(before, numbered(1));
                assertAlways(one, numbered(2));
                one.write(batch -> batch.delete(KEY));
                assertAlways(one, null);
            }
        }
    }

    @Test
    void readersBesideAWriterSeeWholeAndAcknowledgedWrites(@TempDir Path dir) throws Exception {
        AtomicInteger acknowledged = new AtomicInteger();
        int writes = 20_000;
        try (Database database = Database.open(dir); ExecutorService threads = Executors.newCachedThreadPool()) {
            IntConsumer write = number -> database.write(batch -> {
                batch.put(KEY, numbered(number));
                batch.put(OTHER, numbered(number));
            });
            write.accept(0);
            Runnable reader = () -> {
                for (int least = 0; least < writes; least = acknowledged.get()) {
                    try (Snapshot rows = database.snapshot()) {
                        byte[] seen = rows.get(KEY);
                        assertThat(ByteBuffer.wrap(seen).getInt()).isGreaterThanOrEqualTo(least);
                        assertThat(rows.get(OTHER)).isEqualTo(seen);
                    }
                }
            };
            List<Future<?>> readers = List.of(threads.submit(reader), threads.submit(reader));
            for (int number = 1; number <= writes; number++) {
                write.accept(number);
                acknowledged.set(number);
            }
            for (Future<?> each : readers) {
                each.get();
            }
        }
    }

    private static void assertAlways(Rows rows, byte[] expected) {
        for (int read = 0; read < 4; read++) {
            assertThat(rows.get(KEY)).isEqualTo(expected);
        }
    }

    private static byte[] numbered(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
