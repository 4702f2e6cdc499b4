package io.skerry.server.kv;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Rows in a RocksDB that has no write-ahead log: a crash or a close takes it back to the end of some earlier write, at
 * or after the last {@link #flush}.
 *
 * <p>Thread-safe. Calls fail with UNAVAILABLE, or with DAMAGED where stored bytes fail their check. After a close,
 * so do the snapshots and cursors that were still open.
 */
public final class Database implements Rows, AutoCloseable {
    private final Options options;
    private final RocksDB rocks;
    private final ReadOptions latest = new ReadOptions();
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final RowCache cache = new RowCache();
    private final RowCache.Source latestRows = key -> read(latest, key);

    /** Every native call holds this shared, and {@link #close} takes it for good: freed memory is never touched. */
    private final StampedLock gate = new StampedLock();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Set<Resource> resources = ConcurrentHashMap.newKeySet();

    /** Readers between two writes share one native snapshot, so most make no native call to get theirs. */
    private volatile @Nullable View current;
    private final ReentrantLock currentLock = new ReentrantLock();

    private volatile @Nullable String damage;

    private Database(Options options, RocksDB rocks) {
        this.options = options;
        this.rocks = rocks;
    }

    /** Opens the database in a directory, or creates both. */
    public static Database open(Path dir) throws IOException {
        NativeLibrary.load();
        Files.createDirectories(dir);
        Manifests.settle(dir);
        // Tables without the file that lists them are a damaged database, and a new one would delete them.
        boolean hasTables;
        try (Stream<Path> files = Files.list(dir)) {
            hasTables = files.anyMatch(file -> file.toString().endsWith(".sst"));
        }
        Options options = Tuning.options().setCreateIfMissing(!hasTables);
        try {
            return new Database(options, RocksDB.open(options, dir.toString()));
        } catch (RocksDBException e) {
            options.close();
            throw new IOException("Cannot open the database in " + dir + ": " + e.getMessage(), e);
        }
    }

    /** Opens a {@link #checkpoint} or a closed database, and changes none of its rows. */
    public static Database openReadOnly(Path dir) throws IOException {
        NativeLibrary.load();
        Manifests.settle(dir);
        Options options = Tuning.options();
        try {
            return new Database(options, RocksDB.openReadOnly(options, dir.toString()));
        } catch (RocksDBException e) {
            options.close();
            throw new IOException("Cannot open the database in " + dir + ": " + e.getMessage(), e);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return readCached(key, cache.writes(), latestRows);
    }

    @Override
    public Cursor scan(byte[] from, byte[] until) {
        return openCursor(null, from, until);
    }

    /** Makes all of the changes, or none. */
    public void write(Consumer<Batch> changes) {
        try (WriteBatch rows = new WriteBatch()) {
            Batch batch = new Batch(rows);
            changes.accept(batch);
            cache.write(batch.keyHashes.build(), () -> call(() -> rocks.write(unlogged, rows)));
        }
        retireCurrent();
    }

    /** Holds every write that returned before this call. The caller closes it. */
    public Snapshot snapshot() {
        View view = current;
        return new Lease(view != null && !closed.get() && view.retain() ? view : retainCurrent());
    }

    /** Makes every write that returned before this call durable. Other writes go on meanwhile. */
    public void flush() {
        try (FlushOptions flush = new FlushOptions()) {
            call(() -> rocks.flush(flush.setWaitForFlush(true)));
        }
    }

    /**
     * Makes, in a new directory of the same file system, a database that holds every write that returned before this
     * call. Its tables are links, so it is quick and takes little space.
     */
    public void checkpoint(Path dir) {
        call(() -> {
            try (Checkpoint checkpoint = Checkpoint.create(rocks)) {
                checkpoint.createCheckpoint(dir.toString());
            }
        });
    }

    /** Reads every table, and fails with DAMAGED if a block does not match its checksum. */
    public void verify() {
        call(rocks::verifyChecksum);
    }

    /** How a call has shown that its files are damaged or that their disk fails, if one has. */
    public @Nullable String damage() {
        return damage;
    }

    /** Waits for the calls in progress, and drops what was not flushed. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        // Wakes a flush or a write that waits for background work.
        rocks.cancelAllBackgroundWork(false);
        gate.asWriteLock().lock();
        resources.forEach(Resource::free);
        rocks.close();
        latest.close();
        unlogged.close();
        options.close();
    }

    /** Whether a failure comes from a database, and not from the code that read it. */
    public static boolean isCauseOf(Throwable failure) {
        return failure.getCause() instanceof RocksDBException;
    }

    /** Whether a call failed on a full disk. It changed nothing, and may succeed once there is room. */
    public static boolean isOutOfSpace(StoreException failure) {
        return failure.getCause() instanceof RocksDBException cause && Failures.isOutOfSpace(cause);
    }

    private long enter() {
        long stamp = closed.get() ? 0 : gate.tryReadLock();
        if (stamp == 0) {
            throw new StoreException(Refusal.UNAVAILABLE, "The database is closed");
        }
        return stamp;
    }

    private interface NativeCall {
        void run() throws RocksDBException;
    }

    private void call(NativeCall call) {
        long stamp = enter();
        try {
            call.run();
        } catch (RocksDBException e) {
            throw noted(e);
        } finally {
            gate.unlockRead(stamp);
        }
    }

    private byte @Nullable [] readCached(byte[] key, long seenWrites, RowCache.Source source) {
        return closed.get() ? source.get(key) : cache.get(key, seenWrites, source);
    }

    private byte @Nullable [] read(ReadOptions moment, byte[] key) {
        long stamp = enter();
        try {
            return rocks.get(moment, key);
        } catch (RocksDBException e) {
            throw noted(e);
        } finally {
            gate.unlockRead(stamp);
        }
    }

    private Cursor openCursor(@Nullable View view, byte[] from, byte[] until) {
        long stamp = enter();
        try {
            Scan scan = new Scan(view, from, until);
            resources.add(scan);
            return scan;
        } finally {
            gate.unlockRead(stamp);
        }
    }

    private View retainCurrent() {
        long stamp = enter();
        currentLock.lock();
        try {
            View view = current;
            if (view == null || !view.retain()) {
                view = new View();
                resources.add(view);
                current = view;
            }
            return view;
        } finally {
            currentLock.unlock();
            gate.unlockRead(stamp);
        }
    }

    /** Takes the lock, so that a view made before the write cannot become current after it. */
    private void retireCurrent() {
        View view;
        currentLock.lock();
        try {
            view = current;
            current = null;
        } finally {
            currentLock.unlock();
        }
        if (view != null) {
            view.release();
        }
    }

    private void dispose(Resource resource) {
        long stamp = gate.tryReadLock();
        if (stamp == 0) {
            return; // close() frees it
        }
        try {
            if (resources.remove(resource)) {
                resource.free();
            }
        } finally {
            gate.unlockRead(stamp);
        }
    }

    private StoreException noted(RocksDBException e) {
        if (damage == null && Failures.showsDamage(e)) {
            damage = e.getMessage();
        }
        return Failures.refusalOf(e);
    }

    /** Changes to be made together. It is good only inside the call that was given it. */
    public static final class Batch {
        private final WriteBatch batch;
        private final IntStream.Builder keyHashes = IntStream.builder();

        private Batch(WriteBatch batch) {
            this.batch = batch;
        }

        public void put(byte[] key, byte[] value) {
            try {
                batchFor(key).put(key, value);
            } catch (RocksDBException e) {
                throw Failures.refusalOf(e);
            }
        }

        public void delete(byte[] key) {
            try {
                batchFor(key).delete(key);
            } catch (RocksDBException e) {
                throw Failures.refusalOf(e);
            }
        }

        private WriteBatch batchFor(byte[] key) {
            if (!batch.isOwningHandle()) {
                throw new IllegalStateException("The batch was already written");
            }
            keyHashes.add(RowCache.hashOf(key));
            return batch;
        }
    }

    /** Native memory that must be freed before the database is. */
    private interface Resource {
        void free();
    }

    /** A native snapshot. It starts with two holders: its first reader, and {@link #current}. */
    private final class View implements Resource, RowCache.Source {
        private final long seenWrites = cache.writes();
        private final org.rocksdb.Snapshot snapshot = rocks.getSnapshot();
        private final ReadOptions moment = new ReadOptions().setSnapshot(snapshot);
        private final AtomicInteger holders = new AtomicInteger(2);

        @Override
        public byte @Nullable [] get(byte[] key) {
            return read(moment, key);
        }

        boolean retain() {
            return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
        }

        void release() {
            if (holders.decrementAndGet() == 0) {
                dispose(this);
            }
        }

        @Override
        public void free() {
            moment.close();
            rocks.releaseSnapshot(snapshot);
        }
    }

    /** One reader's hold on a view. */
    private final class Lease implements Snapshot {
        private @Nullable View view;

        Lease(View view) {
            this.view = view;
        }

        @Override
        public byte @Nullable [] get(byte[] key) {
            return readCached(key, held().seenWrites, held());
        }

        @Override
        public Cursor scan(byte[] from, byte[] until) {
            return openCursor(held(), from, until);
        }

        @Override
        public void close() {
            if (view != null) {
                view.release();
                view = null;
            }
        }

        private View held() {
            if (view == null) {
                throw new IllegalStateException("The snapshot is closed");
            }
            return view;
        }
    }

    private final class Scan implements Cursor, Resource {
        private final Slice bound;
        private final ReadOptions bounded = new ReadOptions();
        private final RocksIterator iterator;
        private byte @Nullable [] from;
        private boolean onRow;

        Scan(@Nullable View view, byte[] from, byte[] until) {
            this.from = from;
            bound = new Slice(until);
            bounded.setIterateUpperBound(bound);
            if (view != null) {
                bounded.setSnapshot(view.snapshot);
            }
            iterator = rocks.newIterator(bounded);
        }

        @Override
        public boolean next() {
            long stamp = enter();
            try {
                if (from != null) {
                    iterator.seek(from);
                    from = null;
                } else if (onRow) {
                    iterator.next();
                } else {
                    return false;
                }
                onRow = iterator.isValid();
                if (!onRow) {
                    iterator.status(); // or a damaged block would pass for the end
                }
                return onRow;
            } catch (RocksDBException e) {
                throw noted(e);
            } finally {
                gate.unlockRead(stamp);
            }
        }

        @Override
        public byte[] key() {
            return ofRow(RocksIterator::key);
        }

        @Override
        public byte[] value() {
            return ofRow(RocksIterator::value);
        }

        private byte[] ofRow(Function<RocksIterator, byte[]> part) {
            if (!onRow) {
                throw new IllegalStateException("The cursor is not on a row");
            }
            long stamp = enter();
            try {
                return part.apply(iterator);
            } finally {
                gate.unlockRead(stamp);
            }
        }

        @Override
        public void close() {
            from = null;
            onRow = false;
            dispose(this);
        }

        @Override
        public void free() {
            iterator.close();
            bounded.close();
            bound.close();
        }
    }
}
