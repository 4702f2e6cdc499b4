package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Rows;
import java.util.ArrayList;
import java.util.List;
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

    /** The buckets of which this shard has more than the last trace. */
    public List<Long> unpurgedBuckets() {
        List<Long> buckets = new ArrayList<>();
        for (long bucket = bucketAfter(0); bucket != 0; bucket = bucketAfter(bucket)) {
            BucketRow.State state = new BucketView(rows, bucket).knownBucket().state();
            if (state != BucketRow.State.PURGED && state != BucketRow.State.VACATED) {
                buckets.add(bucket);
            }
        }
        return buckets;
    }

    /** The least scope above this one that has rows, or 0 if there is none. */
    private long bucketAfter(long bucket) {
        try (Cursor cursor = rows.scan(new Keys(bucket).endOfBucket(), new Keys(Long.MAX_VALUE - 1).endOfBucket())) {
            return cursor.next() ? new Decoder(cursor.key()).fixed() : 0;
        }
    }
}
