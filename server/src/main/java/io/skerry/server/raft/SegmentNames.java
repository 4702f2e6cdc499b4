package io.skerry.server.raft;

import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ratis syncs its files but never their directory, so a power cut could take a whole new segment. This does. */
final class SegmentNames {
    private final Disk disk;
    private final GroupFiles files;

    /** The open segment whose name is durable. Only the log's writer uses it. */
    private @Nullable Path open;

    SegmentNames(Disk disk, GroupFiles files) {
        this.disk = disk;
        this.files = files;
    }

    /**
     * Runs before each sync of the log, and costs one stat unless the segment has changed. A new term starts a new
     * segment, so this also covers the file that holds the term.
     */
    void makeDurable() throws IOException {
        if (open != null && open.toFile().exists()) {
            return;
        }
        disk.syncDirectory(files.segments());
        if (open == null) {
            disk.syncDirectory(files.log());
            disk.syncDirectory(GroupFiles.logs(files.root()));
        }
        List<Segment> segments = files.listSegments(disk);
        if (segments.isEmpty() || !segments.getLast().isOpen()) {
            throw new IOException("The log file that is being written in " + files.segments() + " is missing");
        }
        open = segments.getLast().file();
    }
}
