package io.skerry.server.simulation;

import io.skerry.api.DeviceClass;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Protection;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.blob.PieceReader;
import io.skerry.server.cluster.Site;
import io.skerry.server.cluster.Topology;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlView;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Blob.Placement;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Chunk;
import io.skerry.server.namespace.ChunkRow;
import io.skerry.server.namespace.Invariants;
import io.skerry.server.pieces.Stripes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Holds the rows against the devices, after every log entry and every freeing, and says what is left to clear up. */
final class Checker {
    /** The rows are held against each other after one entry in this many, and whenever a world has settled. */
    private static final int ENTRIES_PER_AUDIT = 40;
    private static final int MOST_HEADER_BYTES = 104;
    private static final int ALL = Integer.MAX_VALUE;

    private final World world;
    private final Set<Long> buckets = new TreeSet<>();
    /** The blobs that have passed, so that an entry costs only what it has changed. */
    private final Map<Id, Blob> passed = new HashMap<>();
    private int entries;

    Checker(World world) {
        this.world = world;
    }

    void changed(ModelGroup shard, long bucket) {
        buckets.add(bucket);
        BucketView home = homeOf(bucket);
        if (home != null) {
            for (Chunk chunk : home.chunks(Chunk.FIRST, ALL)) {
                if (!chunk.blob().equals(passed.put(chunk.id(), chunk.blob()))) {
                    check(bucket, chunk.id(), chunk.blob());
                }
            }
        }
        if (++entries % ENTRIES_PER_AUDIT == 0) {
            audit(shard, bucket);
        }
    }

    void freed(Piece piece) {
        world.note(() -> "frees " + piece);
        world.count(Event.PIECES_FREED);
        BucketView home = homeOf(piece.key().bucket());
        ChunkRow row = home == null ? null : home.chunk(piece.chunk());
        if (row != null) {
            check(piece.key().bucket(), piece.chunk(), row.blob());
        }
    }

    void checkAllChunks() {
        for (long bucket : buckets) {
            chunksOf(bucket).forEach(chunk -> check(bucket, chunk.id(), chunk.blob()));
        }
    }

    void auditAll() {
        checkAllChunks();
        buckets.forEach(bucket -> world.shards().forEach(shard -> audit(shard, bucket)));
    }

    /** The first thing that upkeep has yet to do, or null if there is none. */
    String leftover() {
        for (long bucket : buckets) {
            for (ModelGroup shard : world.shards()) {
                String left = leftoverIn(shard, bucket);
                if (left != null) {
                    return left + " of bucket " + bucket + " in shard " + shard.number;
                }
            }
        }
        ControlView control = world.controlView();
        Topology topology = new Topology(control.nodes());
        Map<Integer, Set<PieceKey>> listed = new HashMap<>();
        for (BucketRecord bucket : control.buckets()) {
            if (bucket.home().isMoving()) {
                return "the move of " + bucket.name();
            }
            for (Chunk chunk : chunksOf(bucket.id())) {
                Protection shape = topology.shapeFor(bucket.settings().protection(), chunk.blob().length());
                List<Integer> wanted = topology.choose(chunk.id(), shape.pieces(), DeviceClass.FAST, _ -> true).stream()
                        .map(Site::device).sorted().toList();
                if (chunk.blob().spares() != shape.sparePieces() || chunk.blob().dataPieces() != shape.dataPieces()
                        || !wanted.equals(chunk.blob().pieces().stream().map(Placement::device).sorted().toList())) {
                    return "the repair of " + chunk + " to " + shape + " on devices " + wanted;
                }
                Stripes stripes = Stripes.of(bucket.id(), chunk.id(), chunk.blob());
                chunk.blob().pieces().forEach(placed -> listed.computeIfAbsent(placed.device(), _ -> new HashSet<>())
                        .add(stripes.key(placed.number())));
            }
        }
        return world.hosts.stream().filter(Host::isRunning).map(host -> leftoverOn(host, listed))
                .filter(Objects::nonNull).findFirst().orElse(null);
    }

    private static String leftoverIn(ModelGroup shard, long bucket) {
        BucketRow row = new BucketView(shard.rows, bucket).bucket();
        if (row == null) {
            return null;
        }
        if (row.state() != BucketRow.State.LIVE) {
            boolean isPurged = row.state() == BucketRow.State.PURGED || row.state() == BucketRow.State.VACATED;
            return isPurged && rowsOf(shard, bucket) == 1 ? null : "the " + row.state() + " rows";
        }
        if (row.hasGarbage() || row.hasStagedStreams() || row.hasReceipts()) {
            return "the garbage, staged streams or receipts";
        }
        return row.repairs().isEmpty() && row.rescan().next() == null ? null : "the repairs";
    }

    private static String leftoverOn(Host host, Map<Integer, Set<PieceKey>> listed) {
        long liveBytes = 0;
        for (Map.Entry<Integer, Device> device : host.devices().entrySet()) {
            for (Piece piece : device.getValue().list(null, ALL)) {
                if (!listed.getOrDefault(device.getKey(), Set.of()).contains(piece.key())) {
                    return "the unlisted " + piece + " on " + host;
                }
                liveBytes += MOST_HEADER_BYTES + piece.length();
            }
        }
        return host.disk.segmentBytes() <= 2 * liveBytes ? null : "the mostly dead segments on " + host;
    }

    /** Every listed piece is on its device, and enough of them are on nodes that still exist. */
    private void check(long bucket, Id chunk, Blob blob) {
        Stripes stripes = Stripes.of(bucket, chunk, blob);
        for (Placement placed : blob.pieces()) {
            Host host = world.hostOf(placed.device());
            require(!world.operator.hasDrained(host),
                    () -> "Chunk " + chunk + " lists " + placed + " on the drained " + host + ": " + blob);
            if (host.isRunning()) {
                try (PieceReader piece = host.devices().get(placed.device()).open(stripes.key(placed.number()))) {
                    require(piece != null && piece.checksum() == placed.checksum(),
                            () -> "Chunk " + chunk + " lists " + placed + ", which " + host + " does not have: "
                                    + blob);
                }
            }
        }
        require(isReadableWithout(null, blob), () -> "Chunk " + chunk + " is lost: " + blob);
        if (world.operator.spareIsPromised()) {
            world.hosts.forEach(host -> require(isReadableWithout(host, blob),
                    () -> "Chunk " + chunk + " would be lost with " + host + ": " + blob));
        }
    }

    private boolean isReadableWithout(Host lost, Blob blob) {
        return blob.pieces().stream().filter(placed -> {
            Host host = world.hostOf(placed.device());
            return !host.isGone() && !host.equals(lost);
        }).map(Placement::number).distinct().count() >= blob.dataPieces();
    }

    private void audit(ModelGroup shard, long bucket) {
        BucketView view = new BucketView(shard.rows, bucket);
        BucketRow row = view.bucket();
        if (row == null || !row.state().isLive()) {
            return;
        }
        Invariants.check(shard.rows, bucket);
        List<ObjectInfo> objects = view.listObjects(ListQuery.ALL).entries();
        require(row.objects() == objects.size() && row.bytes() == objects.stream().mapToLong(ObjectInfo::size).sum(),
                () -> "Bucket " + bucket + " counts " + row.objects() + " objects of " + row.bytes() + " bytes: "
                        + objects);
    }

    /** The bucket's rows in the shard that has the say, or null if it has been deleted. */
    private BucketView homeOf(long bucket) {
        BucketView live = null;
        BucketView frozen = null;
        for (ModelGroup shard : world.shards()) {
            BucketView view = new BucketView(shard.rows, bucket);
            BucketRow row = view.bucket();
            if (row != null && row.state().isDeleted()) {
                return null;
            }
            if (row != null && row.state().isLive()) {
                require(live == null, () -> "Bucket " + bucket + " is live in two shards");
                live = view;
            }
            frozen = row != null && row.state() == BucketRow.State.FROZEN ? view : frozen;
        }
        return live != null ? live : frozen;
    }

    private List<Chunk> chunksOf(long bucket) {
        BucketView home = homeOf(bucket);
        return home == null ? List.of() : home.chunks(Chunk.FIRST, ALL);
    }

    private static int rowsOf(ModelGroup shard, long bucket) {
        return shard.rows.asMap()
                .subMap(new Encoder().fixed(bucket).toBytes(), new Encoder().fixed(bucket + 1).toBytes()).size();
    }

    /** It may be inside a call of the server's, which would take a throw for its own failure. */
    private void require(boolean holds, Supplier<String> complaint) {
        if (!holds) {
            world.scheduler.fail(new AssertionError(complaint.get()));
        }
    }
}
