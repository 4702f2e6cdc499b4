package io.skerry.server.blob;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Gives back the space of freed pieces, in bounded steps. For one thread at a time. */
final class Compactor {
    private static final int STEP_SEGMENTS = 16;
    private static final int STEP_PIECES = 1024;
    private static final int STEP_BYTES = 8 << 20;
    /** To free a whole segment at once can hold up a disk for tens of milliseconds, if it discards the blocks. */
    private static final int GENTLE_RELEASE_BYTES = 2 << 20;
    private static final long RETRY_NANOS = TimeUnit.MINUTES.toNanos(10);
    /** When space is short, a segment is worth copying for one part in this many of a full one. */
    private static final int LEAST_GAIN_DIVISOR = 20;

    private final Segments segments;
    private final long segmentBytes;
    private final Index index;
    private final Appender appender;
    private final SharedSync sync;
    private final Space space;
    private final Problems problems;
    private final Counter copiedBytes;

    /** When a read of each last failed. They are passed over for a while, and deleted like any other once dead. */
    private final Map<Segment, Long> unreadable = new HashMap<>();

    Compactor(Segments segments, long segmentBytes, Index index, Appender appender, SharedSync sync, Space space,
            Problems problems, Counter copiedBytes) {
        this.segments = segments;
        this.segmentBytes = segmentBytes;
        this.index = index;
        this.appender = appender;
        this.sync = sync;
        this.space = space;
        this.problems = problems;
        this.copiedBytes = copiedBytes;
    }

    /** Returns whether it did anything, in which case more may be due. */
    boolean step(boolean idle, IntUnaryOperator shrink) throws IOException {
        boolean gently = shrink.applyAsInt(STEP_BYTES) < STEP_BYTES;
        if ((gently && segments.shortenAbandoned(GENTLE_RELEASE_BYTES)) || deleteDead(gently)) {
            return true;
        }
        if (!sync.isInService()) {
            return false;
        }
        index.catchUp(sync.synced());
        try {
            boolean shortOfSpace = space.aboveReserve() <= segmentBytes;
            return deleteDead(gently) || (idle && retireHead(shortOfSpace)) || copyFromSparsest(shortOfSpace, shrink);
        } catch (StoreException e) {
            if (e.refusal() == Refusal.OUT_OF_SPACE) {
                return false;
            }
            throw e;
        }
    }

    /** Only before the checkpoint has the index seen every record of a segment. */
    private Stream<Segment> candidates(boolean shortOfSpace) {
        int end = Address.segment(index.checkpoint());
        return shortOfSpace
                ? segments.between(-1, end - 1).stream().filter(segment -> isWorthCopying(segment, true))
                : segments.reclaimableBefore(end);
    }

    /** Copying a mostly live segment writes more than it gives back, which only a nearly full disk justifies. */
    private boolean isWorthCopying(Segment segment, boolean shortOfSpace) {
        return segment.isMostlyDead() || (shortOfSpace && segment.deadBytes() * LEAST_GAIN_DIVISOR >= segmentBytes);
    }

    /** Gently, a file is only renamed, and later steps give its space back bit by bit. */
    private boolean deleteDead(boolean gently) throws IOException {
        List<Segment> dead = candidates(false).filter(segment -> segment.liveBytes == 0 && !segments.isPinned(segment))
                .limit(STEP_SEGMENTS).toList();
        if (dead.isEmpty() && segments.abandoned().isEmpty()) {
            return false;
        }
        List<Segment> gone = new ArrayList<>();
        if (space.hasRoomToFlushIndex()) {
            index.flush();
            segments.deleteAbandoned();
            for (Segment segment : dead) {
                if (gently ? segments.abandon(segment) : segments.delete(segment)) {
                    gone.add(segment);
                }
            }
            segments.syncNames();
        } else {
            for (Segment segment : dead) {
                if (segments.abandon(segment)) {
                    gone.add(segment);
                }
            }
            segments.emptyAbandoned();
        }
        space.measure();
        gone.forEach(index::forget);
        return !gone.isEmpty();
    }

    private boolean retireHead(boolean shortOfSpace) {
        if (!isWorthCopying(appender.head(), shortOfSpace)) {
            return false;
        }
        // Until they are in the index, the newest pieces count as dead.
        settle();
        if (!isWorthCopying(appender.head(), shortOfSpace)) {
            return false;
        }
        appender.retireHead();
        settle();
        return true;
    }

    private boolean copyFromSparsest(boolean shortOfSpace, IntUnaryOperator shrink) {
        unreadable.values().removeIf(failedAt -> System.nanoTime() - failedAt > RETRY_NANOS);
        long room = space.roomToCopy();
        Segment source = candidates(shortOfSpace)
                .filter(segment -> segment.liveBytes > 0 && segment.liveBytes <= room)
                .filter(segment -> !unreadable.containsKey(segment))
                .min(Comparator.comparingDouble(segment -> (double) segment.liveBytes / segment.sizeBytes))
                .orElse(null);
        if (source == null) {
            return false;
        }
        try {
            copySome(source, shrink.applyAsInt(STEP_PIECES), shrink.applyAsInt(STEP_BYTES));
        } catch (IOException e) {
            unreadable.put(source, System.nanoTime());
            problems.report(source, "cannot read " + source + " to compact it: " + e.getMessage());
            problems.wantScrubFor(source);
        }
        settle();
        return true;
    }

    private void copySome(Segment source, int pieces, int bytes) throws IOException {
        requireNonNull(segments.pin(source.number));
        try {
            List<byte[]> frames = new ArrayList<>();
            long copied = 0;
            for (StoredPiece stored : index.piecesIn(source.number, pieces)) {
                copy(stored, requireNonNull(source.file), frames);
                copied += stored.recordBytes();
                if (copied >= bytes) {
                    break;
                }
            }
        } finally {
            segments.unpin(source);
        }
    }

    /** A damaged piece moves like any other, and stays damaged: it keeps the checksums it was first written with. */
    private void copy(StoredPiece stored, DiskFile file, List<byte[]> frames) throws IOException {
        Piece piece = stored.piece();
        for (int frame = 0; frame < piece.frames(); frame++) {
            if (frame == frames.size()) {
                frames.add(new byte[Piece.FRAME_BYTES]);
            }
            file.read(ByteBuffer.wrap(frames.get(frame), 0, piece.frameLength(frame)), stored.frameOffset(frame));
        }
        int bodySummary = FrameChecksums.of(piece, frames).summary();
        if (bodySummary != stored.checksums().summary()) {
            problems.damaged(stored);
            problems.wantScrubFor(stored.key());
        }
        appender.appendCopy(stored, bodySummary, frames);
        copiedBytes.increment(stored.recordBytes());
    }

    private void settle() {
        appender.syncAll();
        index.catchUp(sync.synced());
    }
}
