package io.skerry.server.pieces;

import io.skerry.api.BucketSettings;
import io.skerry.api.Protection;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Device;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.Site;
import io.skerry.server.cluster.Target;
import io.skerry.server.cluster.Topology;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Blob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores a new blob as well as the nodes that answer allow, and never on fewer than a write's quorum. */
public final class BlobWriter {
    /** How long a write that has its quorum waits for the rest. What it leaves out is repaired. */
    private static final Duration STRAGGLER_GRACE = Duration.ofSeconds(1);

    private final Cluster cluster;
    private final Devices devices;
    private final PieceStore store;
    private final Suspects suspects;
    private final Frames pool;

    /**
     * A sealed blob, and what its bucket wants of it.
     *
     * @param frames the caller's again on return
     */
    public record Order(long bucket, Id chunk, Blob blob, List<byte[]> frames, BucketSettings settings, long epoch) {}

    /** A stored blob, which is settled if every piece is where it belongs. */
    public record Stored(Blob blob, boolean settled) {}

    BlobWriter(Cluster cluster, Devices devices, PieceStore store, Suspects suspects, Frames pool) {
        this.cluster = cluster;
        this.devices = devices;
        this.store = store;
        this.suspects = suspects;
        this.pool = pool;
    }

    /** Refuses at once what no device has room for. */
    public void checkRoom(long bytes) {
        List<Site> sites = cluster.topology().servingSites();
        // A body spreads over the devices, so one must have room for its share.
        long share = Math.ceilDiv(bytes, Math.max(1, sites.size()));
        for (Site site : sites) {
            if (hasRoom(site, share)) {
                return;
            }
        }
        throw sites.isEmpty() ? noDevice() : full();
    }

    public Stored write(Order order, Topology topology) {
        Protection setting = order.settings().protection();
        Protection wanted = topology.shapeFor(setting, order.blob().length());
        long bytes = Sealer.sealedLength(order.blob().length());
        Predicate<Site> roomy = site -> hasRoom(site, bytes);
        List<Site> ideal = choose(order, topology, wanted, roomy);
        if (ideal.size() == wanted.pieces() && ideal.stream().allMatch(this::takesWrites)) {
            return attempt(order, topology, wanted, ideal, roomy, true);
        }
        return fallBack(order, topology, wanted, roomy,
                topology.servingSites().stream().allMatch(roomy) ? null : full());
    }

    /** Goes on without the devices that are down, full or have just failed: with copies, if a code no longer fits. */
    private Stored fallBack(Order order, Topology topology, Protection wanted, Predicate<Site> usable,
            @Nullable StoreException cause) {
        Protection setting = order.settings().protection();
        Protection shape = wanted;
        List<Site> sites = choose(order, topology, shape, usable.and(this::takesWrites));
        if (sites.size() < shape.pieces()) {
            shape = topology.copiesFor(setting);
            sites = choose(order, topology, shape, usable.and(this::takesWrites));
        }
        int quorum = topology.quorumFor(setting, shape);
        if (sites.size() < quorum) {
            // A node that is stopping or slow, or that missed a heartbeat, may still take it.
            sites = choose(order, topology, shape, usable);
        }
        if (sites.size() < quorum) {
            throw cause != null && (cause.refusal() == Refusal.OUT_OF_SPACE || topology.members() == 1)
                    ? cause
                    : tooFew(quorum);
        }
        return attempt(order, topology, shape, sites, usable, false);
    }

    private Stored attempt(Order order, Topology topology, Protection shape, List<Site> sites, Predicate<Site> usable,
            boolean ideal) {
        Stripes stripes = Stripes.of(order.bucket(), order.chunk(), order.blob()).withDataPieces(shape.dataPieces());
        List<Target> targets = new ArrayList<>(sites.size());
        for (Site site : sites) {
            targets.add(new Target(site, shape.isCoded() ? targets.size() : 0));
        }
        // A deduplicated chunk may replace a sealing that older objects rely on, so relaxed durability does not apply.
        Scatter scatter = new Scatter(store, pool, stripes, order.epoch(), order.settings().dedup());
        int quorum = topology.quorumFor(order.settings().protection(), shape);
        scatter.send(targets, order.frames(), quorum, STRAGGLER_GRACE);
        scatter.await(quorum, STRAGGLER_GRACE);
        boolean whole = scatter.stored().size() == targets.size();
        if (!whole) {
            suspects.report(scatter.doubtful());
        }
        if (scatter.stored().size() >= quorum) {
            return new Stored(order.blob().withPieces(shape.dataPieces(), scatter.stored()), ideal && whole);
        }
        suspects.report(scatter.stored().stream().map(stripes::held).toList());
        Set<Site> failed = scatter.failed().keySet().stream().map(Target::site).collect(Collectors.toSet());
        StoreException cause = scatter.failed().values().stream().findFirst().orElse(null);
        if (cause == null) {
            throw tooFew(quorum);
        }
        return fallBack(order, topology, shape, usable.and(site -> !failed.contains(site)), cause);
    }

    private static List<Site> choose(Order order, Topology topology, Protection shape, Predicate<Site> usable) {
        return topology.choose(order.chunk(), shape.pieces(), order.blob().classIn(order.settings()), usable);
    }

    private boolean takesWrites(Site site) {
        return cluster.heartbeats().takesWrites(site.node()) && !cluster.heartbeats().isSlow(site);
    }

    private boolean hasRoom(Site site, long bytes) {
        Device own = devices.open().get(site.device());
        return own == null ? cluster.heartbeats().hasRoom(site, Math.max(1, bytes)) : own.hasRoom(bytes);
    }

    private static StoreException full() {
        return new StoreException(Refusal.OUT_OF_SPACE, "The disk is full: delete objects or add space");
    }

    private static StoreException noDevice() {
        return new StoreException(Refusal.UNAVAILABLE, "No device is in service");
    }

    private static StoreException tooFew(int quorum) {
        return new StoreException(Refusal.UNAVAILABLE, "Too few nodes can store data: a write needs " + quorum);
    }
}
