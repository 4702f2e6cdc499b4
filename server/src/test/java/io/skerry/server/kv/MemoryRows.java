package io.skerry.server.kv;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Rows in a sorted map, for testing state machines. Rows may be changed while a cursor is open. */
public final class MemoryRows implements MutableRows {
    private final TreeMap<byte[], byte[]> rows = new TreeMap<>(Arrays::compareUnsigned);

    @Override
    public byte[] get(byte[] key) {
        return rows.get(key);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        rows.put(key, requireNonNull(value));
    }

    @Override
    public void delete(byte[] key) {
        rows.remove(key);
    }

    public int size() {
        return rows.size();
    }

    /** Every row, as a view that cannot be changed. */
    public NavigableMap<byte[], byte[]> asMap() {
        return Collections.unmodifiableNavigableMap(rows);
    }

    /** The rows themselves, for a reader during whose turn nothing changes them. */
    public Snapshot asSnapshot(Runnable onClose) {
        return new Snapshot() {
            @Override
            public byte[] get(byte[] key) {
                return MemoryRows.this.get(key);
            }

            @Override
            public Cursor scan(byte[] from, byte[] until) {
                return MemoryRows.this.scan(from, until);
            }

            @Override
            public void close() {
                onClose.run();
            }
        };
    }

    @Override
    public Cursor scan(byte[] from, byte[] until) {
        return new Cursor() {
            private Map.Entry<byte[], byte[]> row;

            @Override
            public boolean next() {
                Map.Entry<byte[], byte[]> next = row == null ? rows.ceilingEntry(from) : rows.higherEntry(row.getKey());
                if (next == null || Arrays.compareUnsigned(next.getKey(), until) >= 0) {
                    return false;
                }
                row = next;
                return true;
            }

            @Override
            public byte[] key() {
                return row.getKey();
            }

            @Override
            public byte[] value() {
                return row.getValue();
            }

            @Override
            public void close() {}
        };
    }
}
