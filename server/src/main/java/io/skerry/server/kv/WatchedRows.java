package io.skerry.server.kv;

import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Rows that note which keys were put or deleted. */
public final class WatchedRows implements MutableRows {
    private final MutableRows rows;
    private final Set<byte[]> changed = new TreeSet<>(Arrays::compareUnsigned);

    public WatchedRows(MutableRows rows) {
        this.rows = rows;
    }

    /** In order. */
    public Set<byte[]> changedKeys() {
        return changed;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return rows.get(key);
    }

    @Override
    public Cursor scan(byte[] from, byte[] until) {
        return rows.scan(from, until);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        changed.add(key);
        rows.put(key, value);
    }

    @Override
    public void delete(byte[] key) {
        changed.add(key);
        rows.delete(key);
    }
}
