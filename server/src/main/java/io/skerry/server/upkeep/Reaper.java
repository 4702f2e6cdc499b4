package io.skerry.server.upkeep;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ChunkRow;
import io.skerry.server.namespace.Garbage;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.StagedStream;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.Shard;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works through the buckets' garbage queues, abandoned streams and deleted buckets. */
final class Reaper {
    private static final int BATCH = 256;

    private final Shard shard;
    private final DataPlane data;
    private final Sweeper sweeper;
    private final Pace pace;
    private final Map<Long, Progress> unfinished = new LinkedHashMap<>();
    private boolean seenAllBuckets;

    /** Where to go on, so that no scan wades through the rows that were just deleted. */
    private static final class Progress {
        long queueHead;
        byte[] purgeFrom = {};
        boolean rowsPurged;
    }

    private enum Outcome {
        FINISHED,
        WAITING,
        WORKED
    }

    Reaper(Shard shard, DataPlane data, Sweeper sweeper, Pace pace) {
        this.shard = shard;
        this.data = data;
        this.sweeper = sweeper;
        this.pace = pace;
    }

    /** Does a bounded step for each bucket that needs one, and says whether there was any. */
    boolean step() {
        if (!seenAllBuckets) {
            // A restart forgets which buckets had changed.
            for (long bucket = bucketAfter(0); bucket != 0; bucket = bucketAfter(bucket)) {
                shard.noteChange(bucket);
            }
            seenAllBuckets = true;
        }
        shard.takeChanged().forEach(bucket -> unfinished.putIfAbsent(bucket, new Progress()));
        boolean worked = false;
        for (Iterator<Map.Entry<Long, Progress>> each = unfinished.entrySet().iterator(); each.hasNext();) {
            Map.Entry<Long, Progress> next = each.next();
            Outcome outcome = step(next.getKey(), next.getValue());
            worked |= outcome == Outcome.WORKED;
            if (outcome == Outcome.FINISHED) {
                each.remove();
            }
        }
        return worked;
    }

    private Outcome step(long bucket, Progress progress) {
        BucketRow row = shard.<@Nullable BucketRow>read(bucket, BucketView::bucket);
        if (row == null || row.state() == BucketRow.State.PURGED) {
            return Outcome.FINISHED;
        }
        if (row.state() == BucketRow.State.DELETED) {
            purge(bucket, progress);
            return Outcome.WORKED;
        }
        try {
            boolean abandoned = row.hasStagedStreams() && abandonStreams(bucket);
            boolean reaped = row.hasGarbage() && !data.suspects().crowded() && reap(bucket, progress);
            return abandoned || reaped ? Outcome.WORKED : row.hasGarbage() ? Outcome.WAITING : Outcome.FINISHED;
        } catch (StoreException e) {
            if (e.refusal() == Refusal.NO_SUCH_BUCKET) {
                return Outcome.WAITING;
            }
            throw e;
        }
    }

    /** A writer pins its stream before staging it, so one of this node's without a pin has no writer. */
    private boolean abandonStreams(long bucket) {
        Predicate<StagedStream> abandoned = staged -> staged.node().equals(data.node())
                && !data.pins().holds(staged.stream());
        List<StagedStream> streams = shard.read(bucket, view -> view.stagedStreams(abandoned, BATCH));
        streams.forEach(staged -> shard.submit(bucket, new ShardCommand.AbandonStream(staged.stream())));
        return !streams.isEmpty();
    }

    private boolean reap(long bucket, Progress progress) {
        List<Garbage> free = shard.read(bucket, view -> {
            view.garbage(progress.queueHead, _ -> true, 1).forEach(first -> progress.queueHead = first.number());
            return view.garbage(progress.queueHead, garbage -> !data.pins().holds(garbage.id()), BATCH);
        });
        long now = shard.now();
        // By distance, so that a clock that was set back does not keep garbage for ever.
        List<Garbage> due = free.stream()
                .filter(garbage -> Math.abs(now - garbage.queued()) >= pace.linger().toNanos()).toList();
        if (due.isEmpty()) {
            return false;
        }
        Map<Blob, Id> blobs = shard.read(bucket, view -> blobsOf(due, view));
        try {
            shard.submit(bucket, new ShardCommand.Reap(due.stream().map(Garbage::number).toList()));
        } finally {
            blobs.forEach((blob, chunk) -> data.suspects().add(bucket, chunk, blob, data.node()));
        }
        return true;
    }

    /** The blobs that reaping these may leave without a row, each with its chunk. */
    private static Map<Blob, Id> blobsOf(List<Garbage> items, BucketView view) {
        Map<Blob, Id> blobs = new HashMap<>();
        for (Garbage garbage : items) {
            ChunkRow row = garbage.kind() == Garbage.Kind.CHUNK ? view.chunk(garbage.id()) : null;
            Blob blob = row != null ? row.blob() : garbage.blob();
            if (blob != null) {
                blobs.put(blob, garbage.id());
            }
        }
        return blobs;
    }

    private void purge(long bucket, Progress progress) {
        if (!progress.rowsPurged) {
            progress.purgeFrom = shard.submit(bucket, new ShardCommand.PurgeRows(progress.purgeFrom));
            progress.rowsPurged = progress.purgeFrom.length == 0;
        } else if (!sweeper.sweepDeletedBucket(bucket)) {
            shard.submit(bucket, new ShardCommand.MarkPurged());
        }
    }

    private long bucketAfter(long bucket) {
        return shard.readShard(view -> view.bucketAfter(bucket));
    }
}
