package io.skerry.server.kv;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rows in memory that never change. */
public final class SortedRows implements Rows {
    public static final SortedRows EMPTY = new SortedRows(new TreeMap<>(Arrays::compareUnsigned));

    private final NavigableMap<byte[], byte[]> rows;

    private SortedRows(NavigableMap<byte[], byte[]> rows) {
        this.rows = rows;
    }

    /** Makes a changed copy. */
    public SortedRows with(List<RowChange> changes) {
        TreeMap<byte[], byte[]> copy = new TreeMap<>(rows);
        changes.forEach(change -> change.applyTo(copy::put, copy::remove));
        return new SortedRows(copy);
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return rows.get(key);
    }

    @Override
    public Cursor scan(byte[] from, byte[] until) {
        Iterator<Map.Entry<byte[], byte[]>> rest = rows.subMap(from, until).entrySet().iterator();
        return new Cursor() {
            private Map.@Nullable Entry<byte[], byte[]> row;

            @Override
            public boolean next() {
                row = rest.hasNext() ? rest.next() : null;
                return row != null;
            }

            @Override
            public byte[] key() {
                return requireNonNull(row).getKey();
            }

            @Override
            public byte[] value() {
                return requireNonNull(row).getValue();
            }

            @Override
            public void close() {}
        };
    }
}
