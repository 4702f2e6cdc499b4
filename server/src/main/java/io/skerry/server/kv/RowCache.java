package io.skerry.server.kv;

import io.skerry.server.codec.Crc;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One database's rows that are read again and again, on the heap, where they cost no call into RocksDB.
 *
 * <p>Writes are numbered. Before one is made, it stamps its number on the slots that its keys hash to. So a row that was
 * read under a stamp is right for every reader who sees that write, for as long as the stamp stands.
 */
final class RowCache {
    /** All databases share the table, which so holds at most 24 MiB. */
    private static final int ROWS = 16_384;
    private static final int MAX_ROW_BYTES = 1536;
    private static final int STAMPS = 4096;

    private static final AtomicReferenceArray<@Nullable Row> TABLE = new AtomicReferenceArray<>(ROWS);
    /** The hash that last missed each slot. Only its second miss lets a row in, so a scan evicts nothing. */
    private static final int[] MISSED = new int[ROWS];
    private static final AtomicInteger OWNERS = new AtomicInteger();

    private final int owner = OWNERS.incrementAndGet();
    private final AtomicLongArray stamps = new AtomicLongArray(STAMPS);
    private final ReentrantLock writing = new ReentrantLock();
    private volatile long writes;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Row(int owner, long stamp, byte[] key, byte @Nullable [] value) {}

    interface Source {
        byte @Nullable [] get(byte[] key);
    }

    static int hashOf(byte[] key) {
        return (int) Crc.of(key, 0, key.length);
    }

    /** How many writes have ended. A snapshot that is taken afterwards sees at least those. */
    long writes() {
        return writes;
    }

    /** Runs a write to the keys with these hashes. Writes take turns. */
    void write(IntStream hashes, Runnable write) {
        writing.lock();
        long number = writes + 1;
        try {
            hashes.forEach(hash -> stamps.set(hash & (STAMPS - 1), number));
            write.run();
        } finally {
            writes = number;
            writing.unlock();
        }
    }

    /** What the source has, given that it sees at least {@code seenWrites}. The value must not be changed. */
    byte @Nullable [] get(byte[] key, long seenWrites, Source source) {
        int hash = hashOf(key);
        long stamp = stamps.get(hash & (STAMPS - 1));
        if (stamp > seenWrites) {
            return source.get(key);
        }
        int slot = (hash + owner) & (ROWS - 1);
        Row row = TABLE.get(slot);
        if (row != null && row.owner() == owner && row.stamp() == stamp && Arrays.equals(row.key(), key)) {
            return row.value();
        }
        byte[] value = source.get(key);
        // A source that is no snapshot may have seen a write that came meanwhile.
        boolean isOfStamp = stamps.get(hash & (STAMPS - 1)) == stamp;
        if (isOfStamp && MISSED[slot] == hash && key.length + (value == null ? 0 : value.length) <= MAX_ROW_BYTES) {
            TABLE.set(slot, new Row(owner, stamp, key.clone(), value));
        }
        MISSED[slot] = hash;
        return value;
    }
}
