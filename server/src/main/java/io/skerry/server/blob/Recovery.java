package io.skerry.server.blob;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the index up to the end of the segments, reading only what lies past its checkpoint.
 *
 * <p>A bad record is <em>damage</em> if it is known to have been synced: it is in a segment before the last, or a later
 * record says so. Damage is reported and never cut. The first bad record of any other kind starts the torn tail.
 */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    private final Disk disk;
    private final Path dir;
    private final Id cluster;
    private final Segments segments;
    private final Index index;
    private final Problems problems;
    private final ByteBuffer window = ByteBuffer.allocateDirect(SegmentScanner.WINDOW_BYTES);
    private final List<StoredPiece> damaged = new ArrayList<>();
    private boolean unwitnessed;

    /** Everything in the head is synced, and in the index. */
    record Result(Segments segments, Index index, Segment head, DiskFile headFile, boolean unwitnessed) {}

    /** A record, or without a header the bytes between two. */
    private record Span(long start, long end, @Nullable RecordHeader header, boolean sound) {}

    private Recovery(Disk disk, Path dir, Id cluster, Segments segments, Index index, Problems problems) {
        this.disk = disk;
        this.dir = dir;
        this.cluster = cluster;
        this.segments = segments;
        this.index = index;
        this.problems = problems;
    }

    static Result run(Disk disk, Path dir, Id cluster, Id device, Problems problems) throws IOException {
        IndexDirectory indexDirectory = new IndexDirectory(disk, dir);
        for (boolean rebuilding = false;; rebuilding = true) {
            Segments segments = new Segments(disk, dir);
            Index index = null;
            try {
                index = new Index(indexDirectory, device, segments, problems);
                return new Recovery(disk, dir, cluster, segments, index, problems).recover();
            } catch (IOException | RuntimeException e) {
                if (index != null) {
                    index.close();
                }
                if (rebuilding || !(e instanceof StoreException refused && refused.refusal() == Refusal.DAMAGED)) {
                    throw e;
                }
                LOG.warn("The index of the device in {} is of no use: {}", dir, e.getMessage());
                indexDirectory.condemn();
                problems.clearAll();
            }
        }
    }

    private Result recover() throws IOException {
        int lastFile = segments.lastNumber();
        List<Segment> missing = index.load();
        long checkpoint = index.checkpoint();
        boolean rebuild = checkpoint == 0 && lastFile > 1;
        if (rebuild) {
            LOG.info("Building the index of the device in {} from its segments", dir);
        }
        Segment head = null;
        for (Segment segment : segments.between(Address.segment(checkpoint), Integer.MAX_VALUE)) {
            if (!missing.contains(segment)) {
                long from = segment.number == Address.segment(checkpoint) ? Address.offset(checkpoint) : 0;
                boolean last = segment.number == segments.lastNumber();
                // A rebuild cannot afford to read everything. Frames are checked whenever they are used.
                boolean endsSoundly = replay(segment, from, last, last || !rebuild);
                head = last && endsSoundly ? segment : null;
            }
        }
        damaged.stream().filter(this::isCurrent).forEach(problems::damaged);
        int nextNumber = Math.max(segments.lastNumber(), Address.segment(checkpoint)) + 1;
        for (Segment segment : missing) {
            settleMissing(segment);
        }
        if (head == null) {
            disk.create(segments.path(nextNumber)).close();
            segments.syncNames();
            head = segments.add(nextNumber);
            unwitnessed = false;
            index.adopt(List.of(), Address.of(nextNumber, 0));
        }
        return new Result(segments, index, head, disk.openForWriting(segments.path(head.number)), unwitnessed);
    }

    /** Returns whether more records could follow. */
    private boolean replay(Segment segment, long from, boolean last, boolean checkFrames) throws IOException {
        Path path = segments.path(segment.number);
        try (DiskFile file = last ? disk.openForWriting(path) : disk.openForReading(path)) {
            SegmentScanner scanner = new SegmentScanner(file, segment.number, window);
            long end = scanner.sizeBytes();
            if (end < from) {
                problems.report(segment, "has lost the end of " + segment + ", from byte " + end);
                segments.setSize(segment, from);
                return false;
            }
            List<Span> spans = scan(scanner, from, checkFrames);
            if (last) {
                long synced = Math.max(from, witnessed(spans));
                end = startOfTornTail(spans, synced, end);
                if (end < scanner.sizeBytes()) {
                    TornTails.cut(disk, dir, segment, file, end);
                }
                makeDurable(file, synced, end);
            }
            segments.setSize(segment, end);
            index.adopt(piecesBefore(end, segment, spans), Address.of(segment.number, end));
            return true;
        }
    }

    private List<Span> scan(SegmentScanner scanner, long from, boolean checkFrames) throws IOException {
        List<Span> spans = new ArrayList<>();
        for (long offset = from; offset < scanner.sizeBytes(); offset = spans.getLast().end()) {
            RecordHeader header = scanner.headerAt(offset);
            if (header == null) {
                spans.add(new Span(offset, scanner.nextHeaderAfter(offset), null, false));
            } else if (!header.cluster().equals(cluster)) {
                throw new FormatException("it has a segment of another cluster, " + header.cluster());
            } else {
                StoredPiece stored = header.stored();
                boolean sound = stored == null || !checkFrames || scanner.hasBody(stored, header.bodySummary());
                spans.add(new Span(offset, offset + header.recordBytes(), header, sound));
            }
        }
        return spans;
    }

    /** How much of the segment its own records say was synced. */
    private static long witnessed(List<Span> spans) {
        return spans.stream().mapToLong(span -> span.header() == null ? 0 : span.header().syncedOffset()).max()
                .orElse(0);
    }

    /**
     * If only the process died, these bytes may be nowhere but in the page cache. If a sync of them failed, the kernel
     * even takes them for written, so they are written again first.
     */
    private void makeDurable(DiskFile file, long from, long until) throws IOException {
        for (long offset = from; offset < until; offset += window.capacity()) {
            file.read(window.clear().limit((int) Math.min(window.capacity(), until - offset)), offset);
            file.write(window.flip(), offset);
        }
        file.sync();
    }

    private static long startOfTornTail(List<Span> spans, long synced, long sizeBytes) {
        for (Span span : spans) {
            if (!span.sound() && span.end() > synced) {
                return Math.max(span.start(), synced);
            }
        }
        return sizeBytes;
    }

    /** A damaged piece is among them: its other frames are good, and a read of the bad one names the cause. */
    private List<StoredPiece> piecesBefore(long end, Segment segment, List<Span> spans) {
        List<StoredPiece> pieces = new ArrayList<>();
        for (Span span : spans) {
            if (span.start() >= end) {
                break;
            }
            RecordHeader header = span.header();
            StoredPiece stored = header == null ? null : header.stored();
            if (header == null) {
                problems.report(segment, "has damage in " + segment + " from byte " + span.start() + " to "
                        + Math.min(end, span.end()) + ": any piece there is lost");
            } else if (stored != null) {
                pieces.add(stored);
                if (!span.sound() || header.bodySummary() != stored.checksums().summary()) {
                    damaged.add(stored);
                }
            }
            unwitnessed = header == null || stored != null;
        }
        return pieces;
    }

    /** Not if a later record has replaced it, as a repair does. */
    private boolean isCurrent(StoredPiece stored) {
        StoredPiece current = index.find(stored.key());
        return current != null && current.address() == stored.address();
    }

    /** The index has a row for this segment, and there is no such file. */
    private void settleMissing(Segment segment) {
        if (segments.abandoned().contains(segment.number)) {
            index.piecesIn(segment.number, Integer.MAX_VALUE).forEach(freed -> index.remove(freed.piece()));
        }
        if (segment.liveBytes > 0) {
            problems.report(segment, "has lost the file " + segment + ", with " + segment.liveBytes + " live bytes");
        } else {
            segments.withdraw(segment);
            index.forget(segment);
        }
    }
}
