package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Space held back for the day that something else fills the disk, so that deletes and a restart still work. It is
 * given up only when a write needs it, since whatever is filling the disk would take it too.
 */
final class Ballast {
    private static final Logger LOG = LoggerFactory.getLogger(Ballast.class);
    private static final int MIB = 1 << 20;
    static final long BYTES = 64 * MIB;

    /** Below this, a flush of a full write buffer could leave too little. */
    static final long LOW_BYTES = 48 * MIB;

    /** What is left to flushes and to a restart. No entry is written below it, since a failed write ends the log. */
    static final long FLOOR_BYTES = 16 * MIB;

    private static final int SETTLE_LOOKS = 20;
    private static final long SETTLE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Disk disk;
    private final Path dir;
    private final Path file;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile boolean tight;
    private volatile boolean full;

    Ballast(Disk disk, Path dir) {
        this.disk = disk;
        this.dir = dir;
        file = dir.resolve("ballast");
    }

    /** Gives up the ballast if space is low, and returns what is free then. */
    long makeRoom() throws IOException {
        long free = disk.freeBytes(dir);
        if (free < LOW_BYTES && size() > 0 && settled(free) < LOW_BYTES && release()) {
            LOG.warn("The disk of {} is nearly full: released its reserve of {} MiB", dir, BYTES / MIB);
        }
        if (free < LOW_BYTES) {
            free = disk.freeBytes(dir);
        }
        tight = free < LOW_BYTES + BYTES;
        full = free < FLOOR_BYTES;
        return free;
    }

    /** Whether {@link #requireRoom} would pass without a wait. */
    boolean hasAmpleRoom() {
        try {
            return disk.freeBytes(dir) >= LOW_BYTES;
        } catch (IOException _) {
            return false;
        }
    }

    void requireRoom() {
        try {
            if (makeRoom() < FLOOR_BYTES) {
                throw new StoreException(Refusal.OUT_OF_SPACE, "The metadata disk is full");
            }
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE, "The metadata disk failed: " + e.getMessage(), e);
        }
    }

    /** Whether space was short when last looked at, so that the log should be kept short too. */
    boolean isTight() {
        return tight;
    }

    /** Whether entries were refused when space was last looked at. */
    boolean wasFull() {
        return full;
    }

    /** Whether entries would be refused now. */
    boolean isExhausted() throws IOException {
        return disk.freeBytes(dir) + size() < FLOOR_BYTES;
    }

    /** Writes what is missing of the ballast, if that leaves ample room. Stops early when told to. */
    void restore(BooleanSupplier cancelled) throws IOException {
        if (size() >= BYTES) {
            return;
        }
        byte[] noise = new byte[MIB];
        new SplittableRandom().nextBytes(noise); // zeros take no space on a file system that compresses
        boolean more = true;
        while (more && !cancelled.getAsBoolean()) {
            more = grow(noise);
        }
    }

    private boolean grow(byte[] noise) throws IOException {
        lock.lock();
        try {
            long size = size();
            if (size >= BYTES || disk.freeBytes(dir) - (BYTES - size) < 2 * LOW_BYTES) {
                return false;
            }
            try (DiskFile out = Files.exists(file) ? disk.openForWriting(file) : disk.create(file)) {
                out.write(ByteBuffer.wrap(noise), size);
                if (size + noise.length >= BYTES) {
                    out.sync();
                }
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Waits, briefly, for a fast writer to run into the end of the disk and give up. Returns what is free then. */
    private long settled(long lastSeen) throws IOException {
        long free = lastSeen;
        for (int look = 0; look < SETTLE_LOOKS; look++) {
            LockSupport.parkNanos(SETTLE_NANOS);
            long before = free;
            free = disk.freeBytes(dir);
            if (look > 0 && before - free < MIB) {
                break;
            }
        }
        return free;
    }

    private boolean release() throws IOException {
        lock.lock();
        try {
            boolean held = Files.exists(file);
            if (held) {
                disk.delete(file);
            }
            return held;
        } finally {
            lock.unlock();
        }
    }

    private long size() {
        return file.toFile().length();
    }
}
