package io.skerry.server.kv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    private static final byte[] FROM = {0};
    private static final byte[] UNTIL = {(byte) 0xFF};

    @TempDir
    Path dir;

    @Test
    void onlyWhatWasFlushedOutlivesAClose() throws IOException {
        try (Database database = Database.open(dir)) {
            database.write(batch -> batch.put(key(1), key(1)));
            database.flush();
            database.write(batch -> batch.put(key(2), key(2)));
        }
        try (Database database = Database.open(dir)) {
            assertThat(database.get(key(1))).isEqualTo(key(1));
            assertThat(database.get(key(2))).isNull();
        }
    }

    /** RocksDB would refuse it if a power cut tore the addition. */
    @Test
    void theManifestInUseIsNeverAddedTo(@TempDir Path elsewhere) throws IOException {
        try (Database database = Database.open(dir)) {
            for (int rows = 1; rows < 4; rows++) {
                fill(database, rows);
                Path inUse = Files.createLink(elsewhere.resolve("manifest" + rows),
                        dir.resolve(Files.readString(dir.resolve("CURRENT")).strip()));
                long size = Files.size(inUse);
                database.flush();
                assertThat(inUse).hasSize(size);
            }
        }
    }

    @Test
    void aCheckpointHoldsUnflushedWritesAndShowsItsDamage(@TempDir Path parent) throws IOException {
        Path copy = parent.resolve("checkpoint");
        try (Database database = Database.open(dir)) {
            fill(database, 1000);
            database.checkpoint(copy);
            fill(database, 2000);
        }
        try (Database checkpoint = Database.openReadOnly(copy)) {
            checkpoint.verify();
            assertThat(rowsIn(checkpoint)).isEqualTo(1000);
        }
        try (Stream<Path> files = Files.list(copy)) {
            Path table = files.filter(file -> file.toString().endsWith(".sst")).findFirst().orElseThrow();
            byte[] bytes = Files.readAllBytes(table);
            bytes[bytes.length / 2] ^= 1;
            Files.write(table, bytes);
        }
        try (Database checkpoint = Database.openReadOnly(copy)) {
            assertThatThrownBy(checkpoint::verify).isInstanceOfSatisfying(StoreException.class,
                    e -> assertThat(e.refusal()).isEqualTo(Refusal.DAMAGED));
        }
    }

    @Test
    void aSnapshotHoldsEveryEarlierWriteAndNoLaterOne() throws Exception {
        try (Database database = Database.open(dir); ExecutorService threads = Executors.newCachedThreadPool()) {
            AtomicLong written = new AtomicLong();
            database.write(batch -> batch.put(key(0), key(0)));
            Callable<Boolean> reader = () -> {
                for (long before; (before = written.get()) < 20_000;) {
                    try (Snapshot snapshot = database.snapshot()) {
                        long seen = new Decoder(snapshot.get(key(0))).fixed();
                        if (seen < before || !Arrays.equals(snapshot.get(key(0)), key(seen))) {
                            return false;
                        }
                    }
                }
                return true;
            };
            List<Future<Boolean>> readers = List.of(threads.submit(reader), threads.submit(reader));
            while (written.get() < 20_000) {
                database.write(batch -> batch.put(key(0), key(written.get() + 1)));
                written.incrementAndGet();
            }
            for (Future<Boolean> each : readers) {
                assertThat(each.get()).isTrue();
            }
        }
    }

    @Test
    void readersThatOutliveACloseGetAnException() throws Exception {
        for (int round = 0; round < 10; round++) {
            Database database = Database.open(dir);
            fill(database, 100);
            CountDownLatch reading = new CountDownLatch(3);
            Runnable reader = () -> {
                while (true) {
                    try (Snapshot snapshot = database.snapshot()) {
                        rowsIn(snapshot);
                        reading.countDown();
                    }
                }
            };
            try (ExecutorService threads = Executors.newCachedThreadPool()) {
                List<Future<?>> readers = List.of(threads.submit(reader), threads.submit(reader));
                reading.await();
                database.close();
                readers.forEach(each -> assertThatThrownBy(each::get).hasRootCauseMessage("The database is closed"));
            }
        }
    }

    @Test
    void theSpaceOfDeletedRowsComesBack() throws Exception {
        try (Database database = Database.open(dir)) {
            fill(database, 20_000);
            database.flush();
            long full = tableBytes();
            database.write(batch -> IntStream.range(1, 20_000).forEach(row -> batch.delete(key(row))));
            database.flush();
            while (tableBytes() > full / 100) {
                Thread.sleep(5);
            }
            assertThat(rowsIn(database)).isEqualTo(1);
        }
    }

    @Test
    void aDamagedBlockFailsAScanRatherThanEndingIt() throws IOException {
        try (Database database = Database.open(dir)) {
            fill(database, 2000);
            database.flush();
        }
        Path table = tables().getFirst();
        byte[] bytes = Files.readAllBytes(table);
        bytes[bytes.length / 2] ^= 1;
        Files.write(table, bytes);
        try (Database database = Database.open(dir)) {
            assertThatThrownBy(() -> rowsIn(database)).isInstanceOfSatisfying(StoreException.class,
                    e -> assertThat(e.refusal()).isEqualTo(Refusal.DAMAGED));
        }
    }

    @Test
    void tablesWithoutTheirListAreRefusedAndKept() throws IOException {
        try (Database database = Database.open(dir)) {
            fill(database, 1);
            database.flush();
        }
        Files.delete(dir.resolve("CURRENT"));
        assertThatThrownBy(() -> Database.open(dir)).hasMessageContaining("CURRENT");
        assertThat(tables()).hasSize(1);
    }

    private static void fill(Database database, int rows) {
        Random random = new Random(0);
        database.write(batch -> IntStream.range(0, rows).forEach(row -> {
            byte[] value = new byte[100];
            random.nextBytes(value);
            batch.put(key(row), value);
        }));
    }

    private static int rowsIn(Rows rows) {
        int count = 0;
        try (Cursor cursor = rows.scan(FROM, UNTIL)) {
            while (cursor.next()) {
                count += cursor.value().length / 100;
            }
        }
        return count;
    }

    private List<Path> tables() throws IOException {
        try (Stream<Path> files = Files.list(dir)) {
            return files.filter(file -> file.toString().endsWith(".sst")).toList();
        }
    }

    private long tableBytes() throws IOException {
        return tables().stream().mapToLong(table -> table.toFile().length()).sum();
    }

    private static byte[] key(long number) {
        return new Encoder().fixed(number).toBytes();
    }
}
