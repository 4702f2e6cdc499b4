package io.skerry.server.upkeep;

import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ChunkRow;
import io.skerry.server.namespace.Garbage;
import io.skerry.server.namespace.Receipts;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.StagedStream;
import io.skerry.server.pieces.Held;
import io.skerry.server.pieces.Stripes;
import io.skerry.server.pieces.Suspects;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.LocalLeases;
import io.skerry.server.store.Pins;
import io.skerry.server.upkeep.Agenda.Item;
import io.skerry.server.upkeep.Agenda.Outcome;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Works through the garbage queues, the abandoned streams, and the rows of buckets that were deleted or have moved. */
final class Reaper {
    private static final int BATCH = 256;
    private static final long RECEIPT_SLACK_MILLIS = 10_000;
    private static final int DEFRAGMENTING_STEPS = 8;

    private final Catalog catalog;
    private final Pins pins;
    private final Defragmenter defragmenter;
    private final LocalLeases leases;
    private final Suspects suspects;
    private final Pace pace;
    private final Agenda<Progress> agenda;

    private static final class Progress {
        /** Where to go on, so that no scan wades through the rows that were just deleted. */
        long queueHead;
        /** Passed over until all other garbage has had its turn. */
        final Set<Id> pinned = new HashSet<>();
        boolean announced;
        /** The place in the queue of the file that is being defragmented, and how far that has got. */
        long fragmented;
        long offset;
    }

    Reaper(Catalog catalog, DataPlane data, LocalLeases leases, Suspects suspects, Pace pace) {
        this.catalog = catalog;
        this.pins = data.pins();
        this.defragmenter = new Defragmenter(catalog, data);
        this.leases = leases;
        this.suspects = suspects;
        this.pace = pace;
        this.agenda = new Agenda<>(catalog, Progress::new);
    }

    boolean step() {
        return agenda.visit(this::step);
    }

    private Outcome step(Item<Progress> bucket) {
        BucketRow row = bucket.row();
        if (row.state().needsPurge()) {
            purge(bucket);
            return Outcome.WORKED;
        }
        if (!row.state().isLive()) {
            return Outcome.FINISHED;
        }
        boolean abandoned = row.hasStagedStreams() && abandonStreams(bucket);
        boolean reaped = row.hasGarbage() && !suspects.crowded() && reap(bucket);
        boolean forgot = row.hasReceipts() && forget(bucket);
        if (abandoned || reaped || forgot) {
            return Outcome.WORKED;
        }
        return row.hasGarbage() || row.hasStagedStreams() || row.hasReceipts() ? Outcome.WAITING : Outcome.FINISHED;
    }

    /** Lets receipts gather for a while past their time, so that one command forgets many. */
    private static boolean forget(Item<Progress> bucket) {
        long keptFrom = TimeUnit.NANOSECONDS.toMillis(bucket.shard().now()) - Receipts.RETENTION.toMillis();
        boolean due = bucket.read(Receipts::oldestMillis).filter(oldest -> oldest < keptFrom - RECEIPT_SLACK_MILLIS)
                .isPresent();
        if (due) {
            bucket.submit(new ShardCommand.Forget(keptFrom));
        }
        return due;
    }

    /** A writer pins its stream before staging it, so one without a pin on its own node has no writer. */
    private boolean abandonStreams(Item<Progress> bucket) {
        List<StagedStream> streams = bucket.read(view -> view.stagedStreams(_ -> true, 16 * BATCH));
        Map<Id, Set<Id>> pinned = pins.byNode(streams.stream().map(StagedStream::stream).toList());
        List<StagedStream> abandoned = streams.stream().filter(staged -> {
            Set<Id> held = pinned.get(staged.node());
            NodeRecord writer = bucket.state().topology().node(staged.node());
            return held != null ? !held.contains(staged.stream()) : writer != null && !writer.isReliedOn();
        }).limit(BATCH).toList();
        abandoned.forEach(staged -> bucket.submit(new ShardCommand.AbandonStream(staged.stream())));
        return !abandoned.isEmpty();
    }

    private boolean reap(Item<Progress> bucket) {
        Progress progress = bucket.progress();
        List<Garbage> oldest = bucket.read(view -> {
            view.garbage(progress.queueHead, _ -> true, 1).forEach(first -> progress.queueHead = first.number());
            return view.garbage(progress.queueHead, garbage -> !progress.pinned.contains(garbage.id()), BATCH);
        });
        long now = bucket.shard().now();
        // By distance, so that a clock that was set back does not keep garbage for ever.
        List<Garbage> due = oldest.stream()
                .filter(garbage -> Math.abs(now - garbage.queued()) >= pace.linger().toNanos())
                .toList();
        if (due.isEmpty()) {
            progress.pinned.clear();
            return false;
        }
        List<Garbage> free = unpinned(due, bucket.id(), progress);
        if (free.isEmpty()) {
            return false;
        }
        free = withoutUnfinishedFiles(free, bucket);
        if (!free.isEmpty()) {
            submit(free, bucket);
        }
        return true;
    }

    /** Defragments for a while, and leaves out the files that this did not finish. */
    private List<Garbage> withoutUnfinishedFiles(List<Garbage> items, Item<Progress> bucket) {
        Progress progress = bucket.progress();
        List<Garbage> finished = new ArrayList<>();
        int steps = DEFRAGMENTING_STEPS;
        for (Garbage garbage : items) {
            boolean isDone = garbage.kind() != Garbage.Kind.FRAGMENTS;
            for (; !isDone && steps > 0; steps--) {
                Long next = defragmenter.step(bucket, garbage.id().low(),
                        progress.fragmented == garbage.number() ? progress.offset : 0);
                progress.fragmented = garbage.number();
                progress.offset = next == null ? 0 : next;
                isDone = next == null;
            }
            if (isDone) {
                finished.add(garbage);
            }
        }
        return finished;
    }

    private void submit(List<Garbage> free, Item<Progress> bucket) {
        List<Held> pieces = bucket.read(view -> piecesOf(free, bucket.id(), view));
        try {
            bucket.submit(new ShardCommand.Reap(free.stream().map(Garbage::number).toList()));
        } finally {
            suspects.report(pieces);
        }
    }

    /** A file may be open on a node that does not answer, or by a client that has yet to reclaim it. */
    private List<Garbage> unpinned(List<Garbage> due, long bucket, Progress progress) {
        boolean wasSettled = !leases.awaitsReclaims();
        Id whole = Pins.wholeBucket(bucket);
        Map<Id, Set<Id>> pinned = pins.byNode(Stream.concat(Stream.of(whole), due.stream().map(Garbage::id)).toList());
        if (pinned.values().stream().anyMatch(ids -> ids.contains(whole))) {
            return List.of();
        }
        pinned.values().forEach(progress.pinned::addAll);
        boolean opensAreKnown = wasSettled && !leases.awaitsReclaims() && leases.areAllHeldBy(pinned.keySet());
        return due.stream().filter(garbage -> !progress.pinned.contains(garbage.id())
                && (opensAreKnown || garbage.kind() != Garbage.Kind.FILE)).toList();
    }

    /** The pieces that reaping these may leave without a row. */
    private static List<Held> piecesOf(List<Garbage> items, long bucket, BucketView view) {
        List<Held> pieces = new ArrayList<>();
        for (Garbage garbage : items) {
            ChunkRow row = garbage.kind() == Garbage.Kind.CHUNK ? view.chunk(garbage.id()) : null;
            Blob blob = row != null ? row.blob() : garbage.blob();
            if (blob != null) {
                blob.pieces().stream().map(Stripes.of(bucket, garbage.id(), blob)::held).forEach(pieces::add);
            }
        }
        return pieces;
    }

    private void purge(Item<Progress> bucket) {
        if (bucket.row().state().isDeleted() && !bucket.progress().announced) {
            // An older copy may not show the bucket yet, and once it is purged nothing would come back for its name.
            BucketRecord unfreed = catalog.cluster().mirror().latest().bucket(bucket.id());
            if (unfreed != null) {
                catalog.settle(unfreed);
            }
            suspects.reportBucket(bucket.id());
            bucket.progress().announced = true;
        }
        bucket.submit(new ShardCommand.Purge());
    }
}
