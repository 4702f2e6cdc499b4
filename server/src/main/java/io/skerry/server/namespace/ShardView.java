package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Rows;
import org.jspecify.annotations.Nullable;

/** Reads what a shard knows of itself. */
public final class ShardView {
    static final int FORMAT = 1;

    private final Rows rows;

    public ShardView(Rows rows) {
        this.rows = rows;
    }

    /** The cluster that the shard belongs to, or null until it has been founded. */
    public @Nullable Id cluster() {
        byte[] row = rows.get(Keys.SHARD);
        return row == null ? null : new Decoder(row).version("shard state", FORMAT).id();
    }

    /** The least scope above this one that has rows, or 0 if there is none. */
    public long bucketAfter(long bucket) {
        try (Cursor cursor = rows.scan(new Keys(bucket).endOfBucket(), new Keys(Long.MAX_VALUE - 1).endOfBucket())) {
            return cursor.next() ? new Decoder(cursor.key()).fixed() : 0;
        }
    }
}
