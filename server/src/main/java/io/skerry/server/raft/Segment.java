package io.skerry.server.raft;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of Ratis's log, known by its name.
 *
 * @param last the index of its last entry, or {@link #OPEN}
 */
record Segment(Path file, long first, long last) {
    static final long OPEN = -1;

    private static final Pattern NAME = Pattern.compile("log_(?:inprogress_(\\d{1,18})|(\\d{1,18})-(\\d{1,18}))");

    /** The segments among some files, oldest first. */
    static List<Segment> among(List<Path> files) {
        List<Segment> segments = new ArrayList<>();
        for (Path file : files) {
            Matcher name = NAME.matcher(file.getFileName().toString());
            if (name.matches()) {
                segments.add(name.group(1) != null
                        ? new Segment(file, Long.parseLong(name.group(1)), OPEN)
                        : new Segment(file, Long.parseLong(name.group(2)), Long.parseLong(name.group(3))));
            }
        }
        segments.sort(Comparator.comparingLong(Segment::first));
        return segments;
    }

    boolean isOpen() {
        return last == OPEN;
    }

    Path nameWhenClosedAt(long index) {
        return file.resolveSibling("log_" + first + "-" + index);
    }
}
