package io.skerry.server.kv;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts and deletes laid over other rows, which stay as they are. For one thread at a time. */
public final class Changes implements MutableRows {
    private final Rows base;

    /** A null value is a deletion. */
    private final TreeMap<byte[], byte @Nullable []> changed = new TreeMap<>(Arrays::compareUnsigned);

    public Changes(Rows base) {
        this.base = base;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        Map.Entry<byte[], byte @Nullable []> change = changed.ceilingEntry(key);
        return change != null && Arrays.equals(change.getKey(), key) ? change.getValue() : base.get(key);
    }

    @Override
    public Cursor scan(byte[] from, byte[] until) {
        return new Merge(base.scan(from, until), from, until);
    }

    @Override
    public void put(byte[] key, byte[] value) {
        changed.put(key, requireNonNull(value));
    }

    @Override
    public void delete(byte[] key) {
        changed.put(key, null);
    }

    /** How many rows are put or deleted. */
    public int size() {
        return changed.size();
    }

    public void applyTo(MutableRows target) {
        replay(target::put, target::delete);
    }

    public void writeTo(Database.Batch batch) {
        replay(batch::put, batch::delete);
    }

    private void replay(BiConsumer<byte[], byte[]> put, Consumer<byte[]> delete) {
        changed.forEach((key, value) -> {
            if (value == null) {
                delete.accept(key);
            } else {
                put.accept(key, value);
            }
        });
    }

    /** Finds each change by key, not by iterator, so that rows may be changed while it is open. */
    private final class Merge implements Cursor {
        private final Cursor below;
        private final byte[] until;
        private Map.@Nullable Entry<byte[], byte @Nullable []> nextChange;
        private byte @Nullable [] nextBelow;
        private boolean belowIsSpent = true;
        private byte @Nullable [] key;

        /** Null where the row is the base's. */
        private byte @Nullable [] value;

        Merge(Cursor below, byte[] from, byte[] until) {
            this.below = below;
            this.until = until;
            nextChange = changed.ceilingEntry(from);
        }

        @Override
        public boolean next() {
            while (true) {
                if (belowIsSpent) {
                    nextBelow = below.next() ? below.key() : null;
                    belowIsSpent = false;
                }
                Map.Entry<byte[], byte @Nullable []> change = nextChange;
                int order = change == null
                        ? 1
                        : Arrays.compareUnsigned(change.getKey(), nextBelow == null ? until : nextBelow);
                if (change == null || order > 0 || (order == 0 && nextBelow == null)) {
                    key = nextBelow;
                    value = null;
                    belowIsSpent = key != null;
                    return key != null;
                }
                belowIsSpent = order == 0;
                key = change.getKey();
                value = change.getValue();
                nextChange = changed.higherEntry(key);
                if (value != null) {
                    return true;
                }
            }
        }

        @Override
        public byte[] key() {
            return requireNonNull(key, "The cursor is not on a row");
        }

        @Override
        public byte[] value() {
            return value != null ? value : below.value();
        }

        @Override
        public void close() {
            below.close();
        }
    }
}
