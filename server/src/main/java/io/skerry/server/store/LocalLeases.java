package io.skerry.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.Lease;
import io.skerry.api.file.Leases;
import io.skerry.api.internal.Digests;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.LeaseTable;
import io.skerry.server.cluster.Mirror;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.LeaseRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leases, as records in the control group that belong to this life of this node. Locks live in the shards under a
 * lease's id, and count for as long as that {@linkplain #isLive is live}, so ending a lease only removes its record.
 */
public final class LocalLeases implements Leases {
    private static final Duration SHORTEST_TERM = Duration.ofMillis(1);
    private static final Duration LONGEST_TERM = Duration.ofDays(1);

    private final Cluster cluster;
    private final Mirror mirror;
    private final LeaseRecord.Holder self;
    /** The leases that callers were given, until their records are known to be gone. */
    private final Map<Long, LocalLease> given = new ConcurrentHashMap<>();

    public LocalLeases(Catalog catalog, long boot) {
        this.cluster = catalog.cluster();
        this.mirror = cluster.mirror();
        this.self = new LeaseRecord.Holder(cluster.self(), boot);
    }

    /**
     * How old a copy its holder may vouch for a lease from. A lease that is taken from its holder is marked as lapsed
     * for this long before it is removed, so the holder never vouches for one that is gone.
     */
    public static long noticeNanos(LeaseRecord lease) {
        return Math.min(Mirror.TRUST_NANOS, lease.term().toNanos() / 2);
    }

    /** For a gateway, whose clients each count as a tenant of their own. It shares its places among them itself. */
    @Override
    public Lease begin(long id, byte[] client, long incarnation, Duration term, LongPredicate presented) {
        return begin(client, id, client, incarnation, term, presented);
    }

    /** Those that count against a tenant's share. */
    public Leases of(String tenant) {
        return (id, client, incarnation, term, presented) -> begin(tenant.getBytes(UTF_8), id, client, incarnation,
                term,
                presented);
    }

    private Lease begin(byte[] account, long id, byte[] client, long incarnation, Duration term,
            LongPredicate presented) {
        check(id != 0, "A lease's id cannot be 0");
        check(client.length <= FileLimits.OWNER_BYTES,
                "A client's name has at most " + FileLimits.OWNER_BYTES + " bytes");
        check(term.compareTo(SHORTEST_TERM) >= 0 && term.compareTo(LONGEST_TERM) <= 0,
                "A lease's term is between a millisecond and a day");
        byte[] digest = Digests.sha256().digest(client);
        System.arraycopy(Digests.sha256().digest(account), 0, digest, 0, LeaseRecord.Name.ACCOUNT_BYTES);
        LeaseRecord record = new LeaseRecord(new LeaseRecord.Name(Id.of(digest), id),
                incarnation, self, term, List.of(), false);
        ControlState state = mirror.latest();
        check(!state.leases().isLive(id) || isUnclaimed(state.view().lease(record.name()), incarnation),
                "That lease id is in use");
        List<Long> shown = state.view().leasesOf(record.name().client()).stream()
                .flatMap(earlier -> Stream.concat(Stream.of(earlier.id()), earlier.inherited().stream()))
                .filter(presented::test).toList();
        cluster.submit(new ControlCommand.BeginLease(record, shown));
        if (mirror.lastKnown().leases().get(id) == null) {
            // From here on, a copy without the record must mean that the lease is over.
            mirror.latest();
        }
        LocalLease lease = new LocalLease(record);
        given.put(id, lease);
        return lease;
    }

    /** Whether the locks under a lease's id stand: it has a record, or an heir that is still reclaiming. */
    public boolean isLive(long id) {
        return mirror.recent().leases().isLive(id) || mirror.latest().leases().isLive(id);
    }

    /** The earlier leases that a lease of this node took over and is still reclaiming, the latest first. */
    public List<Long> inheritedBy(long id) {
        LeaseRecord record = mirror.recent().leases().get(id);
        return record == null ? List.of() : record.inherited();
    }

    /** Whether some client may yet reclaim: it is doing so, or the node that it used is gone. */
    public boolean awaitsReclaims() {
        LeaseTable leases = mirror.recent().leases();
        if (leases.anyIsReclaiming()) {
            return true;
        }
        for (LeaseRecord.Holder holder : leases.holders()) {
            if (!cluster.heartbeats().stillRuns(holder.node(), holder.boot())) {
                return true;
            }
        }
        return false;
    }

    /** Whether no other node than these has a lease, and so an open file. */
    public boolean areAllHeldBy(Set<Id> nodes) {
        return mirror.recent().leases().holders().stream().map(LeaseRecord.Holder::node).allMatch(nodes::contains);
    }

    /** Whether a record is this node's though no caller has it, as after a begin whose outcome was unknown. */
    public boolean isStray(LeaseRecord record) {
        return record.holder().equals(self) && !given.containsKey(record.id());
    }

    /** Finishes the ends that failed, and forgets the leases that are over. */
    public void tidy() {
        given.values().removeIf(lease -> mirror.lastKnown().leases().get(lease.id()) == null);
        given.values().stream().filter(lease -> lease.over).toList().forEach(LocalLease::end);
    }

    private boolean isUnclaimed(@Nullable LeaseRecord record, long incarnation) {
        return record != null && record.incarnation() == incarnation && isStray(record);
    }

    private static void check(boolean holds, String rule) {
        if (!holds) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, rule);
        }
    }

    private final class LocalLease implements Lease {
        private final LeaseRecord.Name name;
        private final long noticeNanos;
        /** Its caller has ended it. */
        private volatile boolean over;

        LocalLease(LeaseRecord record) {
            this.name = record.name();
            this.noticeNanos = noticeNanos(record);
        }

        @Override
        public long id() {
            return name.id();
        }

        @Override
        public boolean isHeld() {
            LeaseRecord record = over ? null : mirror.noOlderThan(noticeNanos).leases().get(id());
            return record != null && !record.lapsed();
        }

        @Override
        public boolean isReclaiming() {
            return !over && !inheritedBy(id()).isEmpty();
        }

        @Override
        public void endReclaim() {
            if (isReclaiming()) {
                cluster.submit(new ControlCommand.EndReclaims(List.of(name)));
            }
        }

        @Override
        public void end() {
            over = true;
            if (equals(given.get(id()))) {
                cluster.submit(new ControlCommand.EndLeases(List.of(name)));
                given.remove(id(), this);
            }
        }
    }
}
