package io.skerry.server.store;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Credentials;
import io.skerry.api.access.KeyTerms;
import io.skerry.server.access.Policy;
import io.skerry.server.access.Principal;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.raft.Group;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds buckets, keys and shards. What requests look up is kept unwrapped until the control state next changes. */
public final class Catalog {
    private final Cluster cluster;
    private final KeyHierarchy keys;
    private final IntFunction<Group> groups;
    private final InstantSource clock;
    private final Map<Integer, Shard> shards = new ConcurrentHashMap<>();
    private volatile Memo memo = new Memo(ControlState.EMPTY);

    /** An access key with its secret. */
    record Holder(AccessKeyRecord record, Credentials credentials, Principal principal) {
        boolean isValidAt(InstantSource clock) {
            KeyTerms terms = record.terms();
            return !terms.disabled() && (terms.expires() == null || clock.instant().isBefore(terms.expires()));
        }
    }

    /** Misses are not kept, so it is bounded by what the state holds. */
    private record Memo(ControlState state, Map<String, Bucket> buckets, Map<String, Holder> holders) {
        Memo(ControlState state) {
            this(state, new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        }
    }

    public Catalog(Cluster cluster, KeyHierarchy keys, IntFunction<Group> groups, InstantSource clock) {
        this.cluster = cluster;
        this.keys = keys;
        this.groups = groups;
        this.clock = clock;
    }

    public Cluster cluster() {
        return cluster;
    }

    /** A copy of the control state that was right within the last seconds. */
    public ControlState state() {
        return cluster.mirror().recent();
    }

    public Shard shard(int number) {
        return shards.computeIfAbsent(number, _ -> new Shard(number, groups.apply(number), clock));
    }

    /** Null if the bucket has been deleted, or this node has not heard of it yet. */
    public @Nullable Bucket bucket(long id) {
        ControlState state = state();
        BucketRecord record = state.bucket(id);
        return record == null ? null : bucketIn(state, record.name());
    }

    /** For a client's request. */
    public Bucket existing(long id) {
        Bucket known = bucket(id);
        if (known != null) {
            return known;
        }
        ControlState latest = cluster.mirror().latest();
        BucketRecord record = latest.bucket(id);
        if (record == null) {
            throw BucketView.noSuchBucket();
        }
        return requireNonNull(bucketIn(latest, record.name()));
    }

    /** For a client's request. */
    public Bucket bucket(String name) {
        cluster.heartbeats().noteClient();
        Bucket bucket = bucketIn(state(), name);
        if (bucket == null) {
            bucket = bucketIn(cluster.mirror().latest(), name);
        }
        if (bucket == null) {
            throw BucketView.noSuchBucket();
        }
        return bucket;
    }

    /** The root key cannot be revoked, so it needs no quorum, and can ask for the status when there is none. */
    @Nullable
    Holder holder(String accessKey) {
        Holder holder = holderIn(cluster.mirror().lastKnown(), accessKey);
        if (holder != null && (cluster.mirror().isConfirmed() || isOwnRoot(holder)) && holder.isValidAt(clock)) {
            return holder;
        }
        holder = holderIn(cluster.mirror().latest(), accessKey);
        return holder != null && holder.isValidAt(clock) ? holder : null;
    }

    /** One that a restore has brought back can be deleted. */
    private boolean isOwnRoot(Holder holder) {
        return holder.record().root()
                && cluster.mirror().lastKnown().view().rootKey().accessKey().equals(holder.record().accessKey());
    }

    boolean hasTenant(String name) {
        return state().view().hasTenant(name) || cluster.mirror().latest().view().hasTenant(name);
    }

    InstantSource clock() {
        return clock;
    }

    public Instant now() {
        return clock.instant();
    }

    KeyHierarchy keys() {
        return keys;
    }

    /** Finishes a bucket's creation or deletion, if either is half done. */
    public void settle(BucketRecord record) {
        Shard shard = shard(record.home().shard());
        BucketRow row = shard.read(record.id(), new Lookup.Row()).orElse(null);
        if (row == null) {
            open(record.id(), record);
        } else if (row.state().isDeleted()) {
            cluster.submit(new ControlCommand.RemoveBucket(record.name(), record.id()));
        }
    }

    /** Makes the row of a bucket whose name has been claimed. */
    void open(long id, BucketRecord record) {
        shard(record.home().shard()).submit(id, opening(state(), record));
    }

    static ShardCommand.OpenBucket opening(ControlState state, BucketRecord record) {
        return new ShardCommand.OpenBucket(state.generationOf(record),
                state.topology().sparesFor(record.settings().protection()), state.view().scrub().number());
    }

    /** The rows of buckets of one shard, by id, in whatever state they are. */
    public Map<Long, BucketRow> rowsOf(int shard, List<BucketRecord> buckets) {
        List<Long> ids = buckets.stream().map(BucketRecord::id).toList();
        List<Optional<BucketRow>> rows = shard(shard).read(0, new Lookup.RowsOf(ids));
        Map<Long, BucketRow> byId = new HashMap<>();
        for (int i = 0; i < ids.size(); i++) {
            long id = ids.get(i);
            rows.get(i).ifPresent(row -> byId.put(id, row));
        }
        return byId;
    }

    /** The same for all buckets. */
    public Map<Long, BucketRow> rowsOf(ControlState state) {
        return rowsOf(state.buckets());
    }

    Map<Long, BucketRow> rowsOf(List<BucketRecord> records) {
        Map<Long, BucketRow> byId = new HashMap<>();
        byShard(records).forEach((shard, buckets) -> byId.putAll(rowsOf(shard, buckets)));
        return byId;
    }

    public static Map<Integer, List<BucketRecord>> byShard(List<BucketRecord> buckets) {
        return buckets.stream().collect(Collectors.groupingBy(bucket -> bucket.home().shard()));
    }

    private @Nullable Bucket bucketIn(ControlState state, String name) {
        Map<String, Bucket> known = memoOf(state).buckets();
        Bucket bucket = known.get(name);
        BucketRecord record = bucket == null ? state.view().bucket(name) : null;
        if (record != null) {
            bucket = new Bucket(this, record, keys.bucketKey(state.view().tenant(record.tenant()), record),
                    state.view());
            known.put(name, bucket);
        }
        return bucket;
    }

    private @Nullable Holder holderIn(ControlState state, String accessKey) {
        Map<String, Holder> known = memoOf(state).holders();
        Holder holder = known.get(accessKey);
        AccessKeyRecord record = holder == null ? state.view().accessKey(accessKey) : null;
        if (record != null) {
            String policy = record.terms().policy();
            holder = new Holder(record, keys.credentials(state.view().tenant(record.tenant()), record), new Principal(
                    record.root(), record.tenant(), accessKey, policy == null ? null : Policy.ofKey(policy), null));
            known.put(accessKey, holder);
        }
        return holder;
    }

    private Memo memoOf(ControlState state) {
        Memo current = memo;
        if (!current.state().equals(state)) {
            current = new Memo(state);
            memo = current;
        }
        return current;
    }
}
