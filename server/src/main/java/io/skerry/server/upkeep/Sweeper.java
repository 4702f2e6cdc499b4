package io.skerry.server.upkeep;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Id;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.pieces.Devices;
import io.skerry.server.pieces.Held;
import io.skerry.server.pieces.Suspects;
import io.skerry.server.store.Bucket;
import io.skerry.server.store.Catalog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The only code that frees pieces, and only this node's. It judges suspects soon, and every piece after a start and now
 * and then. Unknown means keep.
 */
final class Sweeper {
    private static final int BATCH = 2000;

    private final Catalog catalog;
    private final Devices devices;
    private final Suspects suspects;
    private final Pace pace;
    private final Share share;
    private final Counter freed;
    private final Epochs epochs;
    private final Deque<Walk> fullSweep = new ArrayDeque<>();
    private final Deque<Walk> bucketSweeps = new ArrayDeque<>();
    private final Set<Integer> swept = new HashSet<>();
    private boolean fullSweepWanted;
    private long ownStateSince;
    private long fullSweepStarted = System.nanoTime();

    /** A device's pieces after a key, up to the end of a bucket. */
    private record Walk(int device, PieceKey after, long lastBucket) {
        /** No blob has the id 0, so a bucket's pieces all come after this key. */
        static Walk through(int device, long firstBucket, long lastBucket) {
            return new Walk(device, new PieceKey(firstBucket, new Id(0, 0), 0), lastBucket);
        }
    }

    Sweeper(Catalog catalog, Devices devices, Suspects suspects, Pace pace, Share share, MeterRegistry metrics) {
        this.catalog = catalog;
        this.devices = devices;
        this.suspects = suspects;
        this.pace = pace;
        this.share = share;
        this.epochs = new Epochs(pace.epoch());
        this.freed = Counter.builder("skerry.sweep.freed").baseUnit("bytes").register(metrics);
    }

    /** Judges the suspects that are old enough, ends epochs for the rest, and says whether it judged any. */
    boolean sweepSuspects() {
        return Steps.forEach(byBucket(suspects.all()).entrySet(),
                each -> sweepSuspectsOf(each.getKey(), each.getValue()));
    }

    /** Takes the next step through the pieces of a deleted bucket, and says whether there was one. */
    boolean sweepDeletedBuckets() {
        for (long bucket : suspects.takeBuckets()) {
            epochs.forget(bucket);
            devices.open().keySet().forEach(device -> bucketSweeps.add(Walk.through(device, bucket, bucket)));
        }
        return advance(bucketSweeps, share.stepOf(BATCH));
    }

    /** Takes the next step of the full sweep, if one is due. Nothing waits for it, so it never asks to be hurried. */
    boolean sweepSome() {
        fullSweepWanted |= wasAway();
        fullSweepWanted |= suspects.takeOverflow()
                || System.nanoTime() - fullSweepStarted >= pace.fullSweep().toNanos();
        if (fullSweep.isEmpty() && fullSweepWanted) {
            swept.clear();
            fullSweepWanted = false;
            fullSweepStarted = System.nanoTime();
        }
        devices.open().keySet().stream().filter(swept::add)
                .forEach(device -> fullSweep.add(Walk.through(device, 0, Long.MAX_VALUE)));
        if (!suspects.crowded()) {
            advance(fullSweep, BATCH);
        }
        return false;
    }

    private boolean advance(Deque<Walk> walks, int batch) {
        Walk walk = walks.peek();
        if (walk == null) {
            return false;
        }
        Device device = devices.open().get(walk.device());
        List<Held> pieces = device == null
                ? List.of()
                : device.list(walk.after(), batch).stream().filter(piece -> piece.key().bucket() <= walk.lastBucket())
                        .map(piece -> new Held(walk.device(), piece)).toList();
        byBucket(pieces).forEach(this::judge);
        walks.remove();
        if (pieces.size() == batch) {
            walks.addFirst(new Walk(walk.device(), pieces.getLast().piece().key(), walk.lastBucket()));
        }
        return true;
    }

    private boolean sweepSuspectsOf(long id, List<Held> pieces) {
        Bucket bucket = catalog.bucket(id);
        if (bucket == null) {
            judge(id, pieces.subList(0, Math.min(pieces.size(), share.stepOf(BATCH))));
            return true;
        }
        BucketRow row = bucket.liveRow();
        List<Held> due = pieces.stream().filter(held -> row.refusesEpoch(held.piece().epoch())).toList();
        judge(id, due.subList(0, Math.min(due.size(), share.stepOf(BATCH))));
        if (epochs.hasLasted(id, row.epoch()) && due.size() < pieces.size()) {
            bucket.submit(new ShardCommand.EndEpoch(row.epoch()));
        }
        return !due.isEmpty();
    }

    /** A piece stops being a suspect only once its verdict has been carried out. */
    private void judge(long bucket, List<Held> pieces) {
        if (pieces.isEmpty()) {
            return;
        }
        Function<Held, Verdict> verdicts = verdictsOn(bucket, pieces);
        for (Held held : pieces) {
            Verdict verdict = verdicts.apply(held);
            Device device = devices.open().get(held.device());
            if (verdict == Verdict.FREE && device != null) {
                device.free(held.piece());
                freed.increment(held.piece().length());
            }
            if (verdict == Verdict.TOO_YOUNG) {
                suspects.add(held);
            } else {
                suspects.remove(held);
            }
        }
    }

    private Function<Held, Verdict> verdictsOn(long id, List<Held> pieces) {
        Bucket bucket = catalog.bucket(id);
        if (bucket == null) {
            Verdict all = catalog.cluster().isDeleted(id) ? Verdict.FREE : Verdict.KEEP;
            return _ -> all;
        }
        Lookup.Blobs.Listed snapshot = bucket
                .read(new Lookup.Blobs(pieces.stream().map(held -> held.piece().chunk()).toList()));
        return held -> Verdict.of(held, snapshot);
    }

    /** Reports of suspects are lost while this node is out of touch, and repair may replace its pieces meanwhile. */
    private boolean wasAway() {
        NodeRecord own = catalog.cluster().topology().node(catalog.cluster().self());
        long before = ownStateSince;
        ownStateSince = own == null ? before : own.stateSince();
        return (before != 0 && before != ownStateSince) || !catalog.cluster().mirror().isConfirmed();
    }

    private static Map<Long, List<Held>> byBucket(List<Held> pieces) {
        return pieces.stream().collect(Collectors.groupingBy(held -> held.piece().key().bucket()));
    }
}
