package io.skerry.server.kv;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What a device's index uses of a {@link Database}, in memory. It too forgets in a crash what was not flushed. */
public final class MemoryDb implements Rows, AutoCloseable {
    private final Runnable delay;
    private MemoryRows rows = new MemoryRows();
    private Map<byte[], byte[]> flushed = Map.of();

    public record Batch(Changes changes) {
        public void put(byte[] key, byte[] value) {
            changes.put(key, value);
        }

        public void delete(byte[] key) {
            changes.delete(key);
        }
    }

    /** {@code delay} is run during each flush. */
    public MemoryDb(Runnable delay) {
        this.delay = delay;
    }

    @Override
    public byte[] get(byte[] key) {
        return rows.get(key);
    }

    @Override
    public Cursor scan(byte[] from, byte[] until) {
        return rows.scan(from, until);
    }

    public void write(Consumer<Batch> writer) {
        Changes changes = new Changes(rows);
        writer.accept(new Batch(changes));
        changes.applyTo(rows);
    }

    public void flush() {
        flushed = new TreeMap<>(rows.asMap());
        delay.run();
    }

    /** Memory does not decay. */
    public String damage() {
        return null;
    }

    @Override
    public void close() {
        rows = new MemoryRows();
        flushed.forEach(rows::put);
    }
}
