package io.skerry.server.control;

import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Encoder;
import io.skerry.server.control.ControlCommand.AddAccessKey;
import io.skerry.server.control.ControlCommand.AddBucket;
import io.skerry.server.control.ControlCommand.Found;
import io.skerry.server.control.ControlCommand.RemoveAccessKey;
import io.skerry.server.control.ControlCommand.RemoveBucket;
import io.skerry.server.kv.MutableRows;
import io.skerry.server.raft.Machine;
import java.util.function.BiConsumer;

/** Applies {@link ControlCommand}s. */
public final class ControlMachine implements Machine {
    public static final long SCOPE = 0;

    @Override
    public byte[] apply(long scope, byte[] command, MutableRows rows) {
        Encoder result = new Encoder(Long.BYTES);
        switch (ControlCommand.decode(command)) {
            case Found found -> found(found, rows);
            case AddAccessKey(var key) -> addAccessKey(key, rows);
            case RemoveAccessKey(var accessKey) -> removeAccessKey(accessKey, rows);
            case AddBucket(var bucket) -> result.number(addBucket(bucket, rows));
            case RemoveBucket(var name, var id) -> removeBucket(name, id, rows);
        }
        return result.toBytes();
    }

    private static void found(Found found, MutableRows rows) {
        if (new ControlView(rows).cluster() != null) {
            throw new StoreException(Refusal.INVALID_REQUEST, "The cluster exists already");
        }
        put(rows, ControlKeys.CLUSTER, found.cluster(), ClusterRecord::write);
        put(rows, ControlKeys.tenant(found.tenant().name()), found.tenant(), TenantRecord::write);
        addAccessKey(found.rootKey(), rows);
    }

    private static void addAccessKey(AccessKeyRecord key, MutableRows rows) {
        ControlView view = new ControlView(rows);
        view.tenant(key.tenant());
        if (view.accessKey(key.accessKey()) != null) {
            throw new StoreException(Refusal.INVALID_REQUEST, "That access key exists already");
        }
        if (view.counts().accessKeys() >= Limits.ACCESS_KEYS) {
            throw new StoreException(Refusal.INVALID_REQUEST,
                    "The cluster has " + Limits.ACCESS_KEYS + " access keys, which is the limit");
        }
        put(rows, ControlKeys.accessKey(key.accessKey()), key, AccessKeyRecord::write);
        countAccessKeys(rows, 1);
    }

    private static void removeAccessKey(String accessKey, MutableRows rows) {
        AccessKeyRecord key = new ControlView(rows).accessKey(accessKey);
        if (key == null) {
            throw new StoreException(Refusal.NO_SUCH_ACCESS_KEY, "There is no such access key");
        }
        if (key.root()) {
            throw new StoreException(Refusal.INVALID_REQUEST, "The root key cannot be deleted");
        }
        rows.delete(ControlKeys.accessKey(accessKey));
        countAccessKeys(rows, -1);
    }

    private static long addBucket(BucketRecord bucket, MutableRows rows) {
        ControlView view = new ControlView(rows);
        view.tenant(bucket.tenant());
        if (view.bucket(bucket.name()) != null) {
            throw new StoreException(Refusal.BUCKET_EXISTS, "The bucket " + bucket.name() + " exists already");
        }
        Counts counts = view.counts();
        if (counts.buckets() >= Limits.BUCKETS) {
            throw new StoreException(Refusal.TOO_MANY_BUCKETS,
                    "The cluster has " + Limits.BUCKETS + " buckets, which is the limit");
        }
        long id = counts.lastBucketId() + 1;
        put(rows, ControlKeys.bucket(bucket.name()), bucket.withId(id), BucketRecord::write);
        put(rows, ControlKeys.COUNTS, new Counts(id, counts.buckets() + 1, counts.accessKeys()), Counts::write);
        return id;
    }

    private static void removeBucket(String name, long id, MutableRows rows) {
        ControlView view = new ControlView(rows);
        BucketRecord bucket = view.bucket(name);
        if (bucket != null && bucket.id() == id) {
            Counts counts = view.counts();
            rows.delete(ControlKeys.bucket(name));
            put(rows, ControlKeys.COUNTS,
                    new Counts(counts.lastBucketId(), counts.buckets() - 1, counts.accessKeys()), Counts::write);
        }
    }

    private static void countAccessKeys(MutableRows rows, int change) {
        Counts counts = new ControlView(rows).counts();
        put(rows, ControlKeys.COUNTS,
                new Counts(counts.lastBucketId(), counts.buckets(), counts.accessKeys() + change), Counts::write);
    }

    private static <T> void put(MutableRows rows, byte[] key, T row, BiConsumer<T, Encoder> writer) {
        rows.put(key, new Encoder().with(row, writer).toBytes());
    }
}
