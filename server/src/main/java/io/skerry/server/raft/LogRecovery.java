package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a log fit for Ratis after a crash, or refuses it. Ratis alone either refuses any torn write or cuts off
 * acknowledged entries, and accepts a file that has lost its end.
 *
 * <p>On a follower, an entry that a later one calls committed may never have been synced here. Its loss is refused all
 * the same, since it cannot be told from decay: a majority has that entry, and can rebuild this replica.
 */
final class LogRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(LogRecovery.class);
    static final int KEPT_TAILS = 4;

    private final Disk disk;
    private final GroupFiles files;
    private final Counter tornTails;
    private final long applied;

    /** No entry up to here may be lost. */
    private final long acknowledged;

    /** {@code applied} is the last index that the database durably holds, or -1. */
    LogRecovery(Disk disk, GroupFiles files, long applied, Counter tornTails) {
        this.disk = disk;
        this.files = files;
        this.applied = applied;
        this.tornTails = tornTails;
        acknowledged = Math.max(applied, Files.exists(files.marker()) ? 0 : -1);
    }

    void run() throws IOException {
        List<Segment> segments = finishPurge(files.listSegments(disk));
        if (segments.isEmpty() && acknowledged >= 0) {
            throw new IOException("The log in " + files.segments() + " is missing, though entries up to index "
                    + acknowledged + " were acknowledged");
        }
        long next = segments.isEmpty() ? 0 : segments.getFirst().first();
        if (next > applied + 1) {
            throw new IOException("The database in " + files.database()
                    + (applied < 0 ? " is missing or empty" : " ends at index " + applied)
                    + ", and its log was purged up to index " + (next - 1));
        }
        for (Segment segment : segments) {
            if (segment.first() != next) {
                throw new IOException("The log file " + segment.file() + " should start at index " + next
                        + ": the file before it is missing or wrong");
            }
            next = check(segment, segment.equals(segments.getLast()));
        }
        if (next == 0) {
            discardUnusedLog();
        } else if (next <= acknowledged) {
            throw damaged(segments.getLast(), next);
        } else {
            RatisFiles.readBallot(disk, files.segments());
        }
    }

    /** A power cut can undo some deletions of a purge and not others. Removes what lies before such a gap. */
    private List<Segment> finishPurge(List<Segment> segments) throws IOException {
        for (int i = segments.size() - 1; i > 0; i--) {
            Segment before = segments.get(i - 1);
            if (!before.isOpen() && before.last() + 1 < segments.get(i).first() && segments.get(i).first() <= applied) {
                for (Segment purged : segments.subList(0, i)) {
                    disk.delete(purged.file());
                }
                return segments.subList(i, segments.size());
            }
        }
        return segments;
    }

    /** Returns the index that follows the segment. */
    private long check(Segment segment, boolean isLast) throws IOException {
        SegmentScan scan = new SegmentScan(requireNonNull(disk.readIfExists(segment.file())), segment.first());
        long next = scan.nextIndex();
        if (!segment.isOpen()) {
            // It was synced before it got this name.
            if (next <= segment.last()) {
                throw damaged(segment, next);
            }
            return segment.last() + 1;
        }
        if (isLast) {
            repairTail(segment, scan);
        } else if (scan.debris().length > 0 || next == segment.first()) {
            throw damaged(segment, next);
        } else {
            // A power cut kept the next file, but not the renaming of this one.
            disk.rename(segment.file(), segment.nameWhenClosedAt(next - 1));
            disk.syncDirectory(files.segments());
        }
        return next;
    }

    private void repairTail(Segment segment, SegmentScan scan) throws IOException {
        byte[] debris = scan.debris();
        long next = scan.nextIndex();
        if (next <= acknowledged || (debris.length > 0 && next <= scan.committedBeyondDamage())) {
            throw damaged(segment, next);
        }
        if (debris.length > 0) {
            Path kept = keepAside(debris, next);
            tornTails.increment();
            LOG.warn("Cut an unfinished write of {} bytes off {} at index {}, and kept it in {}", debris.length,
                    segment.file(), next, kept);
        }
        if (next == segment.first()) {
            disk.delete(segment.file());
            return;
        }
        try (DiskFile file = disk.openForWriting(segment.file())) {
            file.truncate(scan.intactBytes());
            if (next - 1 > applied) {
                // After a failed sync the kernel shows bytes that it will never write, unless they are written again.
                file.write(scan.intact(), 0);
            }
            // Even if nothing was cut: a killed process leaves entries unsynced, and Ratis would commit them so.
            file.sync();
        }
    }

    private Path keepAside(byte[] debris, long index) throws IOException {
        Path dir = files.tornTails();
        disk.createDirectories(dir);
        List<String> newestFirst = disk.list(dir).stream().sorted(Comparator.reverseOrder()).toList();
        for (String old : newestFirst.stream().skip(KEPT_TAILS - 1).toList()) {
            disk.unlink(dir.resolve(old));
        }
        Path kept = dir.resolve(String.format(Locale.ROOT, "%019d", index));
        disk.writeAtomically(kept, debris);
        return kept;
    }

    /** Ratis would find no members in what an interrupted first start left, and wait for ever. */
    private void discardUnusedLog() throws IOException {
        ReplicaFolder.deleteTree(disk, files.log());
    }

    private static IOException damaged(Segment segment, long index) {
        return new IOException("The log file " + segment.file() + " is damaged or ends early at index " + index
                + ", which was acknowledged: restore this node from a backup");
    }
}
