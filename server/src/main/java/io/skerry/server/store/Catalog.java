package io.skerry.server.store;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Credentials;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlView;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.raft.Group;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** This node's view of the control group. What requests look up is kept unwrapped until the group next changes. */
public final class Catalog {
    /** The group that holds every bucket. */
    public static final int FIRST_SHARD = 1;

    private final Group control;
    private final KeyHierarchy keys;
    private final Map<Integer, Shard> shards;
    private final InstantSource clock;
    private volatile Memo memo;

    /** An access key with its secret. */
    record Holder(AccessKeyRecord record, Credentials credentials) {}

    /** Misses are not kept, so it is bounded by what the group holds. */
    private record Memo(long version, Map<String, Bucket> buckets, Map<String, Holder> holders) {
        Memo(long version) {
            this(version, new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        }
    }

    public Catalog(Group control, KeyHierarchy keys, Map<Integer, Shard> shards, InstantSource clock) {
        this.clock = clock;
        this.control = control;
        this.keys = keys;
        this.shards = Map.copyOf(shards);
        this.memo = new Memo(control.version());
    }

    Bucket bucket(String name) {
        Map<String, Bucket> known = memo().buckets();
        Bucket bucket = known.get(name);
        if (bucket == null) {
            bucket = read(view -> {
                BucketRecord record = view.bucket(name);
                if (record == null) {
                    throw BucketView.noSuchBucket();
                }
                return new Bucket(record, keys.bucketKey(view.tenant(record.tenant()), record), shardOf(record));
            });
            known.put(name, bucket);
        }
        return bucket;
    }

    @Nullable
    Holder holder(String accessKey) {
        Map<String, Holder> known = memo().holders();
        Holder holder = known.get(accessKey);
        if (holder != null) {
            return holder;
        }
        try (Snapshot snapshot = control.read()) {
            ControlView view = new ControlView(snapshot);
            AccessKeyRecord record = view.accessKey(accessKey);
            if (record == null) {
                return null;
            }
            holder = new Holder(record, keys.credentials(view.tenant(record.tenant()), record));
        }
        known.put(accessKey, holder);
        return holder;
    }

    Shard shardOf(BucketRecord bucket) {
        return requireNonNull(shards.get(bucket.shard()), "shard");
    }

    Instant now() {
        return clock.instant();
    }

    KeyHierarchy keys() {
        return keys;
    }

    <T extends @Nullable Object> T read(Function<ControlView, T> query) {
        try (Snapshot snapshot = control.read()) {
            return query.apply(new ControlView(snapshot));
        }
    }

    byte[] submit(ControlCommand command) {
        return control.submit(ControlMachine.SCOPE, command.encode());
    }

    /** The version is read before any row, so a memo never holds rows older than its version. */
    private Memo memo() {
        long version = control.version();
        Memo current = memo;
        if (current.version() != version) {
            current = new Memo(version);
            memo = current;
        }
        return current;
    }
}
