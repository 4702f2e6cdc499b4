package io.skerry.server.store;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStore;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlView;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ShardCommand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Buckets, which live in two groups: the control group has the name, and a shard the rows. The shard's row decides
 * whether the bucket exists, so creating claims the name first and deleting frees it last. Whoever meets a bucket
 * between the two steps takes the second.
 */
final class LocalBuckets implements BucketStore {
    private final Catalog catalog;
    private final DataPlane data;
    private final String tenant;

    LocalBuckets(Catalog catalog, DataPlane data, String tenant) {
        this.catalog = catalog;
        this.data = data;
        this.tenant = tenant;
    }

    @Override
    public BucketInfo create(String name, BucketSettings settings) {
        Rules.checkBucketName(name);
        BucketRecord earlier = catalog.<@Nullable BucketRecord>read(view -> view.bucket(name));
        if (earlier != null) {
            settle(catalog, earlier);
        } else {
            data.device().checkRoom(0);
        }
        byte[] key = catalog.keys().newBucketKey(catalog.read(view -> view.tenant(tenant)), name);
        BucketRecord wanted = new BucketRecord(0, name, tenant, Catalog.FIRST_SHARD, catalog.now().toEpochMilli(),
                settings.dedup(), key);
        Shard shard = catalog.shardOf(wanted);
        try {
            long id = new Decoder(catalog.submit(new ControlCommand.AddBucket(wanted))).number();
            shard.submit(id, new ShardCommand.OpenBucket());
            return info(wanted, 0, 0);
        } catch (StoreException e) {
            if (e.refusal() == Refusal.BUCKET_EXISTS) {
                // A racing creator may be between its steps, and this caller is about to use the bucket.
                settle(catalog, catalog.bucket(name).record());
            }
            throw e;
        }
    }

    @Override
    public BucketInfo get(String name) {
        Bucket bucket = catalog.bucket(name);
        BucketRow row = bucket.read(BucketView::liveBucket);
        return info(bucket.record(), row.objects(), row.bytes());
    }

    @Override
    public List<BucketInfo> list() {
        List<BucketInfo> buckets = new ArrayList<>();
        for (BucketRecord record : catalog.read(ControlView::buckets)) {
            BucketRow row = rowOf(catalog, record);
            if (row != null && row.state() == BucketRow.State.LIVE) {
                buckets.add(info(record, row.objects(), row.bytes()));
            }
        }
        return buckets;
    }

    @Override
    public void delete(String name) {
        Bucket bucket = catalog.bucket(name);
        bucket.submit(new ShardCommand.DeleteBucket());
        settle(catalog, bucket.record());
    }

    /** Finishes a bucket's creation or deletion, if either is half done. */
    static void settle(Catalog catalog, BucketRecord record) {
        BucketRow row = rowOf(catalog, record);
        if (row == null) {
            catalog.shardOf(record).submit(record.id(), new ShardCommand.OpenBucket());
        } else if (row.state() != BucketRow.State.LIVE) {
            catalog.submit(new ControlCommand.RemoveBucket(record.name(), record.id()));
        }
    }

    private static @Nullable BucketRow rowOf(Catalog catalog, BucketRecord record) {
        return catalog.shardOf(record).<@Nullable BucketRow>read(record.id(), BucketView::bucket);
    }

    private static BucketInfo info(BucketRecord record, long objects, long bytes) {
        return new BucketInfo(record.name(), record.tenant(), Instant.ofEpochMilli(record.createdMillis()),
                new BucketSettings(record.dedup()), objects, bytes);
    }
}
