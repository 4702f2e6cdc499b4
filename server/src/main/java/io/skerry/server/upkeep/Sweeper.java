package io.skerry.server.upkeep;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.Shard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The only code that frees pieces. It judges suspects soon, and every piece after a start and now and then. */
final class Sweeper {
    private static final int BATCH = 2000;
    private static final PieceKey BEFORE_ALL = before(0);

    private final Shard shard;
    private final DataPlane data;
    private final Pace pace;
    private final Counter freed;
    /** When this process ended a bucket's last epoch, for as long as that is too recent to end another. */
    private final Map<Long, Long> epochEnded = new HashMap<>();
    private @Nullable PieceKey fullSweepAt = BEFORE_ALL;
    private boolean fullSweepWanted;
    private long fullSweepStarted = System.nanoTime();
    private @Nullable PieceKey purgedTo;

    Sweeper(Shard shard, DataPlane data, Pace pace, MeterRegistry metrics) {
        this.shard = shard;
        this.data = data;
        this.pace = pace;
        this.freed = Counter.builder("skerry.sweep.freed").baseUnit("bytes").register(metrics);
    }

    /** Judges the suspects that are old enough, ends epochs for the rest, and says whether it judged any. */
    boolean sweepSuspects() {
        epochEnded.values().removeIf(ended -> System.nanoTime() - ended >= pace.epoch().toNanos());
        boolean judged = false;
        RuntimeException failure = null;
        for (Map.Entry<Long, List<Piece>> suspects : byBucket(data.suspects().all()).entrySet()) {
            try {
                judged |= sweepSuspectsOf(suspects.getKey(), suspects.getValue());
            } catch (RuntimeException e) {
                // Its suspects stay, and must not hold up those of other buckets.
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return judged;
    }

    private boolean sweepSuspectsOf(long bucket, List<Piece> suspects) {
        BucketRow row = shard.<@Nullable BucketRow>read(bucket, BucketView::bucket);
        boolean live = row != null && row.state() == BucketRow.State.LIVE;
        List<Piece> due = suspects.stream().filter(piece -> row == null || !live || row.refusesEpoch(piece.epoch()))
                .toList();
        judge(bucket, due.subList(0, Math.min(due.size(), BATCH)));
        if (row != null && due.size() < suspects.size()) {
            endEpoch(bucket, row.epoch());
        }
        return !due.isEmpty();
    }

    /** Takes the next step of the full sweep, if one is due. */
    void sweepSome() {
        fullSweepWanted |= data.suspects().takeOverflow()
                || System.nanoTime() - fullSweepStarted >= pace.fullSweep().toNanos();
        if (fullSweepAt == null && fullSweepWanted) {
            fullSweepAt = BEFORE_ALL;
            fullSweepWanted = false;
            fullSweepStarted = System.nanoTime();
        }
        if (fullSweepAt != null && !data.suspects().crowded()) {
            List<Piece> pieces = data.device().list(fullSweepAt, BATCH);
            byBucket(pieces).forEach(this::judge);
            fullSweepAt = pieces.size() < BATCH ? null : pieces.getLast().key();
        }
    }

    /** Frees some of a deleted bucket's pieces, and says whether it had any. */
    boolean sweepDeletedBucket(long bucket) {
        PieceKey from = purgedTo != null && purgedTo.bucket() == bucket ? purgedTo : before(bucket);
        List<Piece> pieces = data.device().list(from, BATCH).stream()
                .filter(piece -> piece.key().bucket() == bucket).toList();
        judge(bucket, pieces);
        purgedTo = pieces.isEmpty() ? null : pieces.getLast().key();
        return !pieces.isEmpty();
    }

    /** A piece stops being a suspect only once its verdict has been carried out. */
    private void judge(long bucket, List<Piece> pieces) {
        List<Verdict> verdicts = shard.read(bucket, view -> {
            BucketRow row = view.bucket();
            return pieces.stream().map(piece -> Verdict.of(piece, data.node(), row, view)).toList();
        });
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            if (verdicts.get(i) == Verdict.FREE) {
                data.device().free(piece);
                freed.increment(piece.length());
            }
            if (verdicts.get(i) == Verdict.TOO_YOUNG) {
                data.suspects().add(piece);
            } else {
                data.suspects().remove(piece);
            }
        }
    }

    private void endEpoch(long bucket, long epoch) {
        if (epochEnded.containsKey(bucket)) {
            return;
        }
        try {
            shard.submit(bucket, new ShardCommand.EndEpoch(epoch));
        } catch (StoreException e) {
            if (e.refusal() != Refusal.NO_SUCH_BUCKET) {
                throw e;
            }
        } finally {
            epochEnded.put(bucket, System.nanoTime());
        }
    }

    private static Map<Long, List<Piece>> byBucket(List<Piece> pieces) {
        return pieces.stream().collect(Collectors.groupingBy(piece -> piece.key().bucket()));
    }

    /** No blob has the id 0, so a bucket's pieces all come after this. */
    private static PieceKey before(long bucket) {
        return new PieceKey(bucket, new Id(0, 0), 0);
    }
}
