package io.skerry.server.blob;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Free space, estimated from the last look at the disk and what was written since. A refusal looks again first. */
final class Space {
    /** The most that a flush of the index writes. */
    private static final long INDEX_FLUSH_BYTES = 32 << 20;

    /** What compaction leaves free: the 16 MiB under which the metadata takes no change, and as much again. */
    private static final long COPY_FLOOR_BYTES = 32 << 20;

    private final Disk disk;
    private final Path dir;
    private final long reserveBytes;
    private final AtomicLong estimate = new AtomicLong();

    Space(Disk disk, Path dir, long reserveBytes) {
        this.disk = disk;
        this.dir = dir;
        this.reserveBytes = reserveBytes;
    }

    /** Looks at the disk, and returns its free bytes, the reserve included. */
    long measure() {
        try {
            long free = disk.freeBytes(dir);
            estimate.set(free);
            return free;
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE, "Cannot measure a device's free space: " + e.getMessage(), e);
        }
    }

    long aboveReserve() {
        return Math.max(0, measure() - reserveBytes);
    }

    boolean hasRoom(long bytes) {
        return estimate.get() - reserveBytes >= bytes || measure() - reserveBytes >= bytes;
    }

    void checkRoom(long bytes) {
        if (!hasRoom(bytes)) {
            throw full();
        }
    }

    /** Compaction gives back more than it takes, so it may use most of the reserve. */
    long roomToCopy() {
        return measure() - Math.min(COPY_FLOOR_BYTES, reserveBytes / 2);
    }

    boolean hasRoomToFlushIndex() {
        return measure() >= INDEX_FLUSH_BYTES;
    }

    void consume(long bytes) {
        estimate.addAndGet(-bytes);
    }

    /** Java gives no error number, and the message may be translated, so the disk is asked too. */
    StoreException refusalFor(IOException failure, long wantedBytes) {
        String message = String.valueOf(failure.getMessage());
        return measure() < wantedBytes || message.contains("No space left") || message.contains("quota exceeded")
                ? full()
                : new StoreException(Refusal.UNAVAILABLE, "Cannot write to a device: " + message, failure);
    }

    private static StoreException full() {
        return new StoreException(Refusal.OUT_OF_SPACE, "The disk is full: delete objects or add space");
    }
}
