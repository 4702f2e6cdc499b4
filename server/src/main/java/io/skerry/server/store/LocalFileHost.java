package io.skerry.server.store;

import static java.util.Objects.requireNonNull;

import io.skerry.api.file.DataServer;
import io.skerry.api.file.Leases;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.Exported;
import io.skerry.api.gateway.FileHost;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.ExportsRecord;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** The exported buckets, from this node's copy of the control state. Finding one allocates nothing. */
public final class LocalFileHost implements FileHost {
    private final Catalog catalog;
    private final Cluster cluster;
    private final LocalLeases leases;
    private final LongFunction<Volume> volumeOfBucketId;
    private volatile Index index = new Index(ControlState.EMPTY);

    /** {@code volumeOfBucketId} is asked when a bucket is first used, and again after any export has changed. */
    public LocalFileHost(Catalog catalog, LocalLeases leases, LongFunction<Volume> volumeOfBucketId) {
        this.catalog = catalog;
        this.cluster = catalog.cluster();
        this.leases = leases;
        this.volumeOfBucketId = volumeOfBucketId;
    }

    @Override
    public List<Exported> exported() {
        return index().byName.values().stream().map(entry -> entry.exported().orElseThrow()).toList();
    }

    @Override
    public Optional<Exported> find(String bucket) {
        Entry entry = index().byName.get(bucket);
        return entry == null ? Optional.empty() : entry.exported();
    }

    @Override
    public Optional<Exported> find(long volume) {
        Index current = index();
        int at = Arrays.binarySearch(current.ids, volume);
        return at < 0 ? Optional.empty() : current.byId.get(at).exported();
    }

    @Override
    public Leases leases() {
        return leases;
    }

    @Override
    public byte[] handleKey() {
        return catalog.keys().handleKey(clusterRecord());
    }

    @Override
    public String clusterId() {
        return clusterRecord().id().toString();
    }

    @Override
    public String nodeId() {
        return cluster.self().toString();
    }

    @Override
    public List<DataServer> dataServers() {
        return cluster.nfsServers();
    }

    /** What a node remembers will do, so that it can start without a quorum. */
    private ClusterRecord clusterRecord() {
        ClusterRecord remembered = cluster.mirror().lastKnown().view().cluster();
        return remembered != null ? remembered : requireNonNull(catalog.state().view().cluster());
    }

    private Index index() {
        cluster.heartbeats().noteClient();
        ControlState state = catalog.state();
        Index current = index;
        if (current.changes < state.exportChanges()) {
            current = new Index(state);
            index = current;
        }
        return current;
    }

    private final class Index {
        final long changes;
        final Map<String, Entry> byName = new LinkedHashMap<>();
        final List<Entry> byId;
        final long[] ids;

        Index(ControlState state) {
            changes = state.exportChanges();
            state.view().exports().forEach(record -> byName.put(record.bucket(), new Entry(record)));
            byId = byName.values().stream().sorted(Comparator.comparingLong(Entry::id)).toList();
            ids = byId.stream().mapToLong(Entry::id).toArray();
        }
    }

    private final class Entry {
        private final ExportsRecord record;
        private volatile Optional<Exported> made = Optional.empty();

        Entry(ExportsRecord record) {
            this.record = record;
        }

        long id() {
            return record.bucketId();
        }

        Optional<Exported> exported() {
            if (made.isEmpty()) {
                made = Optional.of(new Exported(record.bucket(), volumeOfBucketId.apply(id()), record.exports()));
            }
            return made;
        }
    }
}
