package io.skerry.server.blob;

import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.disk.Stalls;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A device's segment files: which there are, how full, and who is reading them. A pinned segment is not deleted. */
final class Segments implements AutoCloseable {
    static final String DIRECTORY = "segments";
    static final int IDLE_FILES = 128;

    private static final Logger LOG = LoggerFactory.getLogger(Segments.class);
    private static final String ABANDONED = ".dead";
    private static final Pattern NAME = Pattern.compile("([0-7][0-9a-f]{7})\\.(seg|dead)");

    private final Disk disk;
    private final Path dir;
    private final NavigableMap<Integer, Segment> all = new ConcurrentSkipListMap<>();
    private final Set<Segment> reclaimable = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(segment -> segment.number));
    private final Set<Integer> abandoned = ConcurrentHashMap.newKeySet();
    private final AtomicLong usedBytes = new AtomicLong();

    /** Open and unpinned, least recently used first. */
    private final SequencedSet<Segment> idle = new LinkedHashSet<>();
    private final Stalls reads = new Stalls();
    private boolean closed;

    /** Finds the files, without opening any. Their sizes come from the index, or from recovery. */
    Segments(Disk disk, Path device) throws IOException {
        this.disk = disk;
        this.dir = device.resolve(DIRECTORY);
        disk.createDirectories(dir);
        // An earlier process may have died with names that are seen, and not yet durable.
        disk.syncDirectory(dir);
        for (String name : disk.list(dir)) {
            Matcher parts = NAME.matcher(name);
            if (parts.matches()) {
                int number = HexFormat.fromHexDigits(parts.group(1));
                if (name.endsWith(ABANDONED)) {
                    abandoned.add(number);
                } else {
                    add(number);
                }
            }
        }
    }

    Stalls reads() {
        return reads;
    }

    Path path(int number) {
        return dir.resolve(Segment.fileName(number));
    }

    Segment add(int number) {
        return all.computeIfAbsent(number, Segment::new);
    }

    @Nullable
    Segment get(int number) {
        return all.get(number);
    }

    /** In order, both ends included. */
    Collection<Segment> between(int first, int last) {
        return all.subMap(first, true, last, true).values();
    }

    /** The greatest number in use, or 0. */
    int lastNumber() {
        return all.isEmpty() ? 0 : all.lastKey();
    }

    long usedBytes() {
        return usedBytes.get();
    }

    void setSize(Segment segment, long sizeBytes) {
        usedBytes.addAndGet(sizeBytes - segment.sizeBytes);
        segment.sizeBytes = sizeBytes;
    }

    void setLive(Segment segment, long liveBytes) {
        segment.liveBytes = liveBytes;
        if (liveBytes == 0 || segment.isMostlyDead()) {
            reclaimable.add(segment);
        } else {
            reclaimable.remove(segment);
        }
    }

    /** The dead and mostly dead segments before the given one, oldest first. */
    Stream<Segment> reclaimableBefore(int number) {
        return reclaimable.stream().filter(segment -> segment.number < number);
    }

    /** Keeps a segment until {@link #unpin}, or returns null if it is gone. */
    @Nullable
    Segment pin(int number) throws IOException {
        Segment segment;
        synchronized (this) {
            segment = all.get(number);
            if (segment == null) {
                return null;
            }
            segment.pins++;
            idle.remove(segment);
        }
        if (segment.file == null) {
            openPinned(segment);
        }
        return segment;
    }

    private void openPinned(Segment segment) throws IOException {
        try {
            synchronized (segment) {
                if (segment.file == null) {
                    segment.file = disk.openForReading(path(segment.number));
                }
            }
        } catch (IOException e) {
            unpin(segment);
            throw e;
        }
    }

    void unpin(Segment segment) {
        DiskFile evicted = null;
        synchronized (this) {
            if (--segment.pins == 0 && segment.file != null) {
                idle.add(segment);
                if (closed || idle.size() > IDLE_FILES) {
                    evicted = detach(idle.getFirst());
                }
            }
        }
        closeQuietly(evicted);
    }

    synchronized boolean isPinned(Segment segment) {
        return segment.pins > 0;
    }

    /** Deletes a dead segment unless it is pinned, and says whether it did. {@link #syncNames} makes that durable. */
    boolean delete(Segment segment) throws IOException {
        if (!withdraw(segment)) {
            return false;
        }
        disk.unlink(path(segment.number));
        return true;
    }

    /**
     * Like {@link #delete}, but durable, and it keeps the file under a name which tells recovery that whatever an older
     * index has in that segment was freed, not lost.
     */
    boolean abandon(Segment segment) throws IOException {
        if (!withdraw(segment)) {
            return false;
        }
        try {
            disk.rename(path(segment.number), abandonedPath(segment.number));
            abandoned.add(segment.number);
            syncNames();
        } catch (NoSuchFileException _) {
            LOG.debug("{} was already missing", segment);
        }
        return true;
    }

    Set<Integer> abandoned() {
        return Set.copyOf(abandoned);
    }

    /** Gives back the space of abandoned segments. */
    void emptyAbandoned() throws IOException {
        for (int number : abandoned()) {
            try (DiskFile file = disk.openForWriting(abandonedPath(number))) {
                if (file.size() > 0) {
                    file.truncate(0);
                    file.sync();
                }
            } catch (NoSuchFileException _) {
                abandoned.remove(number);
            }
        }
    }

    /** Gives back some of the space of abandoned segments, and says whether there was any. */
    boolean shortenAbandoned(long bytes) throws IOException {
        for (int number : abandoned()) {
            try (DiskFile file = disk.openForWriting(abandonedPath(number))) {
                long sizeBytes = file.size();
                if (sizeBytes > 0) {
                    file.truncate(Math.max(0, sizeBytes - bytes));
                    return true;
                }
            } catch (NoSuchFileException _) {
                abandoned.remove(number);
            }
        }
        return false;
    }

    /** To be called once the index has been flushed. */
    void deleteAbandoned() throws IOException {
        for (int number : abandoned()) {
            disk.unlink(abandonedPath(number));
            abandoned.remove(number);
        }
    }

    /** Those whose file has gone from under the device, though it may still be open. */
    List<Segment> vanished() throws IOException {
        List<Segment> known = List.copyOf(all.values());
        Set<String> names = Set.copyOf(disk.list(dir));
        return known.stream().filter(segment -> !names.contains(Segment.fileName(segment.number))).toList();
    }

    void syncNames() throws IOException {
        disk.syncDirectory(dir);
    }

    /** Stops knowing a segment, unless it is pinned. */
    boolean withdraw(Segment segment) {
        DiskFile file;
        synchronized (this) {
            if (segment.pins > 0) {
                return false;
            }
            all.remove(segment.number);
            file = detach(segment);
        }
        reclaimable.remove(segment);
        setSize(segment, 0);
        closeQuietly(file);
        return true;
    }

    /** A pinned file closes with its last reader. */
    @Override
    public synchronized void close() {
        closed = true;
        while (!idle.isEmpty()) {
            closeQuietly(detach(idle.getFirst()));
        }
    }

    private Path abandonedPath(int number) {
        return dir.resolve(Segment.fileName(number).replace(Segment.SUFFIX, ABANDONED));
    }

    private @Nullable DiskFile detach(Segment segment) {
        idle.remove(segment);
        DiskFile file = segment.file;
        segment.file = null;
        return file;
    }

    /** No promise rests on a close: what was acknowledged has been synced. */
    static void closeQuietly(@Nullable DiskFile file) {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            LOG.warn("Cannot close a segment: {}", e.getMessage());
        }
    }
}
