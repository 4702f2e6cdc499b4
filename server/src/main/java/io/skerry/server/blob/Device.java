package io.skerry.server.blob;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A directory that stores pieces. Any number of threads may write and read, and one at a time frees and compacts.
 * Calls block, ignore interrupts, and fail with a {@link StoreException}.
 *
 * <p>The segments are the truth. The index can be rebuilt from them, at the price of freed pieces coming back.
 */
public final class Device implements AutoCloseable {
    /** A sealed frame, and the unit of checksums and reads. */
    public static final int FRAME_BYTES = Piece.FRAME_BYTES;

    /** With this many pieces waiting for the index, writers do its work. */
    private static final int MAX_RECENT_PIECES = 16_384;

    private final Opening opening;
    private final Id id;
    private final Durability durability;
    private final Problems problems;
    private final Segments segments;
    private final Index index;
    private final Space space;
    private final SharedSync sync;
    private final Appender appender;
    private final Compactor compactor;
    private final Housekeeper housekeeper;
    private final MeterRegistry metrics;
    private final Counter writtenBytes;
    private final List<Meter> meters;

    private final ReentrantLock upkeep = new ReentrantLock();
    private volatile boolean writtenSinceUpkeep;
    private volatile boolean hasLostFiles;
    private boolean closed;

    private record Opening(Disk disk, Path dir, Id cluster, DeviceOptions options) {}

    private Device(Disk disk, Path dir, Id cluster, DeviceOptions options, MeterRegistry metrics) throws IOException {
        this.opening = new Opening(disk, dir, cluster, options);
        this.id = DeviceFile.claim(disk, dir, cluster);
        this.durability = options.durability();
        this.metrics = metrics;
        problems = new Problems(dir);
        Recovery.Result recovered = Recovery.run(disk, dir, cluster, id, problems);
        problems.wantScrubForAll();
        segments = recovered.segments();
        index = recovered.index();
        space = new Space(disk, dir, options.reserveBytes());

        Tags tags = Tags.of("device", dir.toString());
        Timer syncs = metrics.timer("skerry.device.fsync", tags);
        Counter copiedBytes = metrics.counter("skerry.device.compacted.bytes", tags);
        writtenBytes = metrics.counter("skerry.device.written.bytes", tags);
        sync = new SharedSync(recovered.headFile(), index.checkpoint(), problems, syncs);
        meters = List.of(syncs, copiedBytes, writtenBytes,
                Gauge.builder("skerry.device.unsynced.bytes", sync::unsyncedBytes).tags(tags).register(metrics),
                Gauge.builder("skerry.device.used.bytes", segments::usedBytes).tags(tags).register(metrics),
                Gauge.builder("skerry.device.free.bytes", space::aboveReserve).tags(tags).register(metrics),
                Gauge.builder("skerry.device.problems", () -> problems.list().size()).tags(tags).register(metrics));

        appender = new Appender(disk, cluster, options.segmentBytes(), recovered, space, sync);
        compactor = new Compactor(segments, options.segmentBytes(), index, appender, sync, space, problems,
                copiedBytes);
        housekeeper = new Housekeeper(durability, appender, sync, index, space, problems);
    }

    /** Opens the device in a directory, recovering from any crash, or makes one there. A failure has one line. */
    public static Device open(Disk disk, Path dir, Id cluster, DeviceOptions options, MeterRegistry metrics)
            throws IOException {
        try {
            Device device = new Device(disk, dir, cluster, options, metrics);
            device.housekeeper.start();
            return device;
        } catch (IOException | FormatException | StoreException e) {
            // The message of a file system's refusal is often only the path.
            String cause = e instanceof FileSystemException ? e.toString() : e.getMessage();
            throw new IOException("Cannot open the device in " + dir + ": " + cause, e);
        }
    }

    /** Whether a directory has been made a device. */
    public static boolean existsIn(Path dir) {
        return DeviceFile.existsIn(dir);
    }

    /** What {@link #write} would return for these frames. */
    public static int checksumOf(Piece piece, List<byte[]> frames) {
        return FrameChecksums.of(piece, frames).summary();
    }

    /** False once a sync has failed, or the device is closed. It may still be read. */
    public boolean isInService() {
        return sync.isInService();
    }

    /** Whether a read, a write or a sync is taking seconds, or lately did. */
    public boolean isSlow() {
        return isSlowToRead() || appender.isSlow();
    }

    public boolean isSlowToRead() {
        return segments.reads().isSlow();
    }

    public Id id() {
        return id;
    }

    /**
     * Stores a piece, and returns the CRC32C of its frames' checksums once it is as durable as the device promises. Of
     * two pieces with one key the later epoch stays, and within an epoch the later write.
     *
     * @param frames one frame each, from offset 0. They are the caller's again on return.
     * @throws StoreException OUT_OF_SPACE, with nothing stored; or UNAVAILABLE, after which the piece may exist
     */
    public int write(Piece piece, List<byte[]> frames) {
        if (frames.size() != piece.frames()) {
            throw new IllegalArgumentException(piece.length() + " bytes are not " + frames.size() + " frames");
        }
        checkRoom(RecordHeader.recordBytes(piece));
        if (index.recentCount() >= MAX_RECENT_PIECES) {
            settle();
        }
        FrameChecksums checksums = FrameChecksums.of(piece, frames);
        writtenSinceUpkeep = true;
        long end = appender.append(piece, checksums, frames);
        if (durability == Durability.SYNC) {
            sync.await(end);
        }
        problems.clear(piece.key());
        writtenBytes.increment(piece.length());
        return checksums.summary();
    }

    /** Makes everything written so far durable, on a relaxed device too. It is free if nothing is pending. */
    public void sync() {
        appender.syncAll();
    }

    /** Whether this many bytes would fit. It does not ask the disk unless that is nearly full. */
    public boolean hasRoom(long bytes) {
        return space.hasRoom(bytes);
    }

    /** Refuses as a write of this many bytes would. */
    public void checkRoom(long bytes) {
        sync.checkInService();
        space.checkRoom(bytes);
    }

    /** Returns null if there is no such piece. The caller closes the reader. */
    public @Nullable PieceReader open(PieceKey key) {
        long triedAddress = -1;
        for (StoredPiece stored = locate(key); stored != null; stored = locate(key)) {
            if (stored.address() == triedAddress) {
                throw PieceReader.damaged(stored, problems);
            }
            try {
                Segment segment = segments.pin(stored.segment());
                if (segment != null) {
                    return new PieceReader(stored, segments, segment, problems);
                }
            } catch (NoSuchFileException _) {
                throw PieceReader.damaged(stored, problems);
            } catch (IOException e) {
                throw new StoreException(Refusal.UNAVAILABLE, "Cannot open the segment of " + key, e);
            }
            // Compaction moved or dropped the piece after the look-up.
            triedAddress = stored.address();
        }
        return null;
    }

    /** The pieces after a key, in order. It has all whose write had returned, on a device that is in service. */
    public List<Piece> list(@Nullable PieceKey after, int limit) {
        settle();
        return index.list(after, limit);
    }

    public @Nullable Piece find(PieceKey key) {
        if (index.isRecent(key)) {
            settle();
        }
        StoredPiece stored = index.find(key);
        return stored == null ? null : stored.piece();
    }

    /** Drops a piece if it is stored with that epoch. A crash may bring it back. Compaction returns its space. */
    public void free(Piece piece) {
        upkeep.lock();
        try {
            if (index.isRecent(piece.key())) {
                settle();
            }
            if (index.remove(piece)) {
                problems.clear(piece.key());
            }
            writtenSinceUpkeep = false;
        } finally {
            upkeep.unlock();
        }
    }

    /**
     * Takes one bounded step towards giving back freed space, and returns whether to call again soon. The segment being
     * written is given up only if nothing was written since the last call of this or of {@link #free}.
     *
     * @param shrink how many pieces, or bytes, to copy where a whole step would copy so many
     */
    public boolean compactOnce(IntUnaryOperator shrink) {
        upkeep.lock();
        try {
            boolean idle = !writtenSinceUpkeep;
            writtenSinceUpkeep = false;
            return !closed && compactor.step(idle, shrink);
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE, "Cannot delete a segment: " + e.getMessage(), e);
        } finally {
            upkeep.unlock();
        }
    }

    /** The size of all segments, with what is freed and not yet compacted. */
    public long usedBytes() {
        return segments.usedBytes();
    }

    /** What the disk has free above the reserve. */
    public long freeBytes() {
        return space.aboveReserve();
    }

    /** A sentence for each thing found wrong since the device was opened, and not mended or deleted since. */
    public List<String> problems() {
        return problems.list();
    }

    /** Reads all of the index, and looks for each segment's file. What it finds, {@link #reopen} mends. */
    public void verify() {
        upkeep.lock();
        try {
            hasLostFiles = segments.vanished().stream().anyMatch(segment -> !problems.has(segment));
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE, "Cannot list a device's segments: " + e.getMessage(), e);
        } finally {
            upkeep.unlock();
        }
        index.verify();
    }

    /** Never after a failed sync, which only whoever restarts the node may forgive. */
    public boolean needsReopening() {
        return (hasLostFiles || index.isDamaged()) && isInService();
    }

    /** Closes the device, and returns it as a start would find it. Freed pieces may be back. */
    public Device reopen() throws IOException {
        close();
        if (!existsIn(opening.dir())) {
            throw new IOException("The device in " + opening.dir() + " is gone");
        }
        return open(opening.disk(), opening.dir(), opening.cluster(), opening.options(), metrics);
    }

    /** Stands for the damage that recovery or compaction has found. Only a scrub can tell which chunks it touches. */
    public Set<Object> unscrubbedDamage() {
        return problems.unscrubbed();
    }

    /** A scrub that began after this damage was found has finished. */
    public void scrubbed(Set<Object> damage) {
        problems.scrubbed(damage);
    }

    /** Syncs what was written. Later calls fail, and open readers go on. */
    @Override
    public void close() {
        upkeep.lock();
        try {
            if (!closed) {
                closed = true;
                housekeeper.stop();
                appender.close();
                index.close();
                segments.close();
                meters.forEach(metrics::remove);
            }
        } finally {
            upkeep.unlock();
        }
    }

    /** A damaged index says nothing about the piece, which can be read again once that is rebuilt. */
    private @Nullable StoredPiece locate(PieceKey key) {
        try {
            return index.find(key);
        } catch (StoreException e) {
            throw new StoreException(Refusal.UNAVAILABLE, "A device's index cannot be read: " + e.getMessage(), e);
        }
    }

    /** Puts every acknowledged piece into the index's database. */
    private void settle() {
        if (durability == Durability.RELAXED && sync.isInService()) {
            appender.syncAll();
        }
        index.catchUp(sync.synced());
    }
}
