package io.skerry.server.files;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.Written;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.FileLookup;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.FrameLog;
import io.skerry.server.store.Requests;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's uncommitted file writes, within one budget of memory, and the verifiers that vouch for them. */
final class WriteBuffer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriteBuffer.class);
    /** 48 MiB. */
    private static final int FRAMES = 768;
    private static final Duration MEMORY_WAIT = Duration.ofSeconds(20);
    private static final Duration MAX_AGE = Duration.ofSeconds(5);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);
    private static final int STRIPES = 4096;

    private final DataPlane data;
    private final Patcher patcher;
    private final Counter dropped;
    private final Map<Id, DirtyFile> files = new ConcurrentHashMap<>();
    private final Semaphore memory = new Semaphore(FRAMES, true);
    private final Verifiers verifiers = new Verifiers(STRIPES);
    private final AtomicLong clock = new AtomicLong();
    /** The {@link #clock} at which a file of each stripe last left {@link #files}. */
    private final AtomicLongArray cleaned = new AtomicLongArray(STRIPES);
    private final Thread timer;
    private volatile boolean closed;

    WriteBuffer(DataPlane data, Patcher patcher, MeterRegistry metrics) {
        this.data = data;
        this.patcher = patcher;
        this.dropped = metrics.counter("skerry.files.dropped.batches");
        metrics.gauge("skerry.files.buffered.bytes", this, WriteBuffer::bufferedBytes);
        this.timer = Thread.ofVirtual().name("write-back").start(this::flushOldWrites);
    }

    long verifierOf(Home home, long inode) {
        return verifiers.forCommit(stripeOf(home.idOf(inode)));
    }

    /** What is buffered needs room too, so writes are refused before their flush would be. */
    void checkRoom(int bytes) {
        data.checkRoom(bufferedBytes() + bytes);
    }

    /** Buffers a write, once {@code check} has read the file's state and found that it may be made. */
    Written write(Home home, long inode, long offset, ByteBuffer bytes, Supplier<FileLookup.Read.State> check) {
        checkRoom(bytes.remaining());
        int unused = 0;
        DirtyFile file = files.compute(home.idOf(inode), (_, known) -> {
            DirtyFile entered = known != null ? known : new DirtyFile(home, inode, data.pool(), patcher.writer());
            entered.enter();
            return entered;
        });
        try {
            // Before any wait for memory, so that what others commit meanwhile counts as newer than these bytes.
            FileLookup.Read.State state = check.get();
            unused = reserve(FrameLog.framesFor(bytes.remaining()));
            DirtyFile.Added added = file.add(state, offset, bytes, home.bucket().now(),
                    () -> verifiers.forWrite(stripeOf(home.idOf(inode)), System.nanoTime()));
            unused -= added.frames();
            if (file.hasFullBatch() || memory.hasQueuedThreads()) {
                flushInBackground(file, memory.hasQueuedThreads());
            }
            return added.written();
        } finally {
            memory.release(unused);
            file.leave();
            forgetIfIdle(file);
        }
    }

    @Nullable
    DirtyFile find(Home home, long inode) {
        return files.get(home.idOf(inode));
    }

    FileInfo attributesOf(Home home, long inode) {
        DirtyFile file = find(home, inode);
        FileLookup.Read.State state = home.stateOf(inode);
        if (file == null) {
            return state.info();
        }
        if (!file.isOvertaken(state.revision())) {
            return file.shown(state.info());
        }
        settle(file);
        return file.shown(home.stateOf(inode).info());
    }

    /** For a caller that learns which files it wants only from the stored state. Take it before reading that. */
    long mark() {
        return clock.get();
    }

    /** It may be wrong about a file that was clean. */
    boolean wasDirtySince(long mark, Id file) {
        return files.containsKey(file) || cleaned.get(stripeOf(file)) > mark;
    }

    /**
     * Lands a file's present writes for a caller that changes or commits it. If there is no room for them, that caller
     * is told and they are dropped. Returns the attributes after the last of them, if this call landed it.
     */
    @Nullable
    FileInfo flush(Home home, long inode) {
        DirtyFile file = find(home, inode);
        FileInfo landed = file == null ? null : flush(file, file.started(), true);
        return file == null || landed == null ? null : file.shown(landed);
    }

    /** The same for a reader, which must not cost a writer its bytes. */
    void settle(@Nullable DirtyFile file) {
        if (file != null) {
            flush(file, file.started(), false);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(timer);
        long endNanos = System.nanoTime() + CLOSE_WAIT.toNanos();
        files.values().forEach(file -> flushInBackground(file, true));
        while (files.values().stream().anyMatch(file -> file.hasFlusher.get()) && System.nanoTime() - endNanos < 0) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }

    private @Nullable FileInfo flush(DirtyFile file, long until, boolean reports) {
        FileInfo landed = null;
        while (file.retired() < until) {
            file.flushing.lock();
            try {
                landed = file.retired() < until ? landOldest(file, reports) : null;
            } finally {
                file.flushing.unlock();
                forgetIfIdle(file);
            }
        }
        return landed;
    }

    private @Nullable FileInfo landOldest(DirtyFile file, boolean reports) {
        try {
            FileInfo after = Requests.aside(() -> patcher.land(file.home.bucket(), file.inode, file.sealOldest()));
            memory.release(file.retireOldest(after));
            return after;
        } catch (StoreException e) {
            Refusal refusal = e.refusal();
            if (refusal == Refusal.FENCED) {
                dropOldest(file, true);
                return null;
            }
            if (refusal == Refusal.QUOTA_EXCEEDED || refusal == Refusal.READ_ONLY) {
                // Kept, one bucket's bytes would take the memory of all. A writer that is not told here sends them again.
                dropAll(file, true);
                if (!reports) {
                    return null;
                }
            }
            boolean isGone = refusal == Refusal.STALE_FILE || refusal == Refusal.NO_SUCH_BUCKET;
            boolean isHopeless = refusal == Refusal.OUT_OF_SPACE || refusal == Refusal.DAMAGED;
            if (isGone || (isHopeless && reports)) {
                dropAll(file, !isGone);
            }
            throw e;
        }
    }

    private void dropAll(DirtyFile file, boolean mustBeResent) {
        for (long until = file.started(); file.retired() < until;) {
            dropOldest(file, mustBeResent);
        }
    }

    /** The verifier changes after the batch's last write has returned, and before any commit can find it gone. */
    private void dropOldest(DirtyFile file, boolean mustBeResent) {
        file.sealOldest();
        if (mustBeResent) {
            verifiers.change(stripeOf(file.home.idOf(file.inode)));
            dropped.increment();
        }
        memory.release(file.retireOldest(null));
    }

    private void forgetIfIdle(DirtyFile file) {
        files.computeIfPresent(file.home.idOf(file.inode), (id, known) -> {
            if (!known.isIdle()) {
                return known;
            }
            cleaned.accumulateAndGet(stripeOf(id), clock.incrementAndGet(), Math::max);
            return null;
        });
    }

    private int reserve(int frames) {
        try {
            if (memory.tryAcquire(frames, 0, TimeUnit.SECONDS)) {
                return frames;
            }
            files.values().forEach(file -> flushInBackground(file, true));
            if (memory.tryAcquire(frames, MEMORY_WAIT.toNanos(), TimeUnit.NANOSECONDS)) {
                return frames;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw new StoreException(Refusal.BUSY, "The write buffer is full: try again later");
    }

    private void flushOldWrites() {
        while (!closed) {
            long due = memory.hasQueuedThreads() ? System.nanoTime() : System.nanoTime() - MAX_AGE.toNanos();
            files.values().stream().filter(file -> file.isDirtySince(due))
                    .forEach(file -> flushInBackground(file, true));
            LockSupport.parkNanos(TICK.toNanos());
        }
    }

    private void flushInBackground(DirtyFile file, boolean whole) {
        if (file.hasFlusher.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> writeBack(file, whole));
        }
    }

    /** What fails stays, to be tried again by the timer and to be reported by a commit. */
    private void writeBack(DirtyFile file, boolean whole) {
        try {
            flush(file, whole ? file.started() : 0, false);
            for (long next = file.retired() + 1; file.hasFullBatch() || (closed && file.started() >= next);) {
                flush(file, Math.min(next, file.started()), false);
                next = file.retired() + 1;
            }
        } catch (StoreException e) {
            LOG.debug("Buffered writes could not be stored yet: {}", e.getMessage());
        } finally {
            file.hasFlusher.set(false);
        }
    }

    private long bufferedBytes() {
        return (long) (FRAMES - memory.availablePermits()) * Sealer.FRAME_BYTES;
    }

    private static int stripeOf(Id file) {
        return Math.floorMod(file.hashCode(), STRIPES);
    }
}
