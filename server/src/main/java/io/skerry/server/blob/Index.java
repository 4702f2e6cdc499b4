package io.skerry.server.blob;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Database;
import io.skerry.server.kv.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds pieces, and counts each segment's live bytes.
 *
 * <p>A new piece is first only in memory, which keeps RocksDB off the write path. It enters the database once synced,
 * in the order of the segments, and in one batch with the <em>checkpoint</em>: the address before which the database
 * knows every record. Whatever state a crash takes the database back to, it points at durable bytes only, and
 * replaying from its checkpoint completes it.
 */
final class Index implements AutoCloseable {
    /** These two bound the replay after a crash. */
    private static final long FLUSH_AFTER_BYTES = 256 << 20;
    private static final int FLUSH_AFTER_PIECES = 20_000;
    private static final long FLUSH_AFTER_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final IndexDirectory directory;
    private final Database database;
    private final Id device;
    private final Segments segments;
    private final Problems problems;

    private final Map<PieceKey, StoredPiece> recent = new ConcurrentHashMap<>();
    private final Queue<StoredPiece> recentInOrder = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean condemned = new AtomicBoolean();

    // Changed only under this object's monitor, as is the database.
    private volatile long checkpoint;
    private Progress progress = new Progress(0, 0, 0);
    private Progress flushed = progress;
    private long flushedAtNanos = System.nanoTime();

    private record Progress(long batches, long pieces, long bytes) {}

    Index(IndexDirectory directory, Id device, Segments segments, Problems problems) throws IOException {
        this.directory = directory;
        this.database = directory.open();
        this.device = device;
        this.segments = segments;
        this.problems = problems;
    }

    /** Reads the checkpoint and the segments' usage, and returns the segments that have a row and no file. */
    synchronized List<Segment> load() {
        byte[] row = database.get(IndexRows.CHECKPOINT);
        checkpoint = row == null ? 0 : IndexRows.checkpointAddress(row, device);
        if (checkpoint < 0) {
            throw new StoreException(Refusal.DAMAGED, "The index is another device's");
        }
        List<Segment> missing = new ArrayList<>();
        int rowsBeforeCheckpoint = 0;
        try (Cursor rows = database.scanPrefix(IndexRows.SEGMENTS)) {
            while (rows.next()) {
                int number = IndexRows.segmentNumberOf(rows.key());
                Segment segment = segments.get(number);
                if (segment == null) {
                    segment = segments.add(number);
                    missing.add(segment);
                }
                IndexRows.Usage usage = IndexRows.usage(rows.value());
                segments.setSize(segment, usage.sizeBytes());
                segments.setLive(segment, usage.liveBytes());
                rowsBeforeCheckpoint += number < Address.segment(checkpoint) ? 1 : 0;
            }
        }
        if (rowsBeforeCheckpoint != segments.between(-1, Address.segment(checkpoint) - 1).size()) {
            throw new StoreException(Refusal.DAMAGED, "The index does not know every segment");
        }
        return missing;
    }

    long checkpoint() {
        return checkpoint;
    }

    /** Makes a piece readable. Calls come one at a time, in the order of addresses. */
    void addRecent(StoredPiece stored) {
        recent.put(stored.key(), stored);
        recentInOrder.add(stored);
    }

    boolean isRecent(PieceKey key) {
        return recent.containsKey(key);
    }

    int recentCount() {
        return recent.size();
    }

    @Nullable
    StoredPiece find(PieceKey key) {
        StoredPiece stored = recent.get(key);
        return stored != null ? stored : findRow(key);
    }

    /** Leaves out recent pieces. */
    List<Piece> list(@Nullable PieceKey after, int limit) {
        byte[] from = after == null
                ? IndexRows.PIECES
                : new Encoder().raw(IndexRows.pieceKey(after)).tag(0).toBytes();
        return scan(from, Rows.endOf(IndexRows.PIECES), limit,
                row -> IndexRows.piece(IndexRows.pieceKeyOf(row.key()), row.value()).piece());
    }

    /** The first live pieces of a segment. */
    synchronized List<StoredPiece> piecesIn(int segment, int limit) {
        return scan(IndexRows.placeKey(Address.of(segment, 0)), IndexRows.placeKey(Address.of(segment + 1, 0)), limit,
                row -> requireNonNull(findRow(IndexRows.pieceKeyOf(row.value()))));
    }

    /** Moves the recent pieces before a synced address into the database. */
    synchronized void catchUp(long synced) {
        if (synced <= checkpoint) {
            return;
        }
        List<StoredPiece> batch = recentInOrder.stream().takeWhile(stored -> stored.address() < synced).toList();
        adopt(batch, synced);
        for (StoredPiece stored : batch) {
            recentInOrder.remove();
            recent.remove(stored.key(), stored);
        }
    }

    /** Records all the pieces from the checkpoint up to a new one. Of two with one key the later epoch stays. */
    synchronized void adopt(List<StoredPiece> pieces, long newCheckpoint) {
        Change change = new Change();
        for (Segment passed : segments.between(Address.segment(checkpoint), Address.segment(newCheckpoint))) {
            change.addLive(passed.number, 0);
        }
        Map<PieceKey, StoredPiece> winners = HashMap.newHashMap(pieces.size());
        change.commit(batch -> {
            for (StoredPiece stored : pieces) {
                StoredPiece old = winners.containsKey(stored.key()) ? winners.get(stored.key()) : findRow(stored.key());
                if (old == null || old.piece().epoch() <= stored.piece().epoch()) {
                    if (old != null) {
                        change.vacate(batch, old);
                    }
                    change.put(batch, stored);
                    winners.put(stored.key(), stored);
                }
            }
            batch.put(IndexRows.CHECKPOINT, IndexRows.checkpoint(device, newCheckpoint));
        });
        checkpoint = newCheckpoint;
        long bytes = pieces.stream().mapToLong(StoredPiece::recordBytes).sum();
        progress = new Progress(progress.batches(), progress.pieces() + pieces.size(), progress.bytes() + bytes);
    }

    /** Removes a piece if the database has it with that epoch, and says whether it did. */
    synchronized boolean remove(Piece piece) {
        StoredPiece stored = findRow(piece.key());
        if (stored == null || stored.piece().epoch() != piece.epoch()) {
            return false;
        }
        Change change = new Change();
        change.commit(batch -> {
            change.vacate(batch, stored);
            batch.delete(IndexRows.pieceKey(stored.key()));
        });
        return true;
    }

    /** Drops the row of a segment whose file is durably gone. */
    synchronized void forget(Segment segment) {
        new Change().commit(batch -> batch.delete(IndexRows.segmentKey(segment.number)));
        problems.clear(segment);
    }

    synchronized boolean isFlushDue() {
        return progress.bytes() - flushed.bytes() >= FLUSH_AFTER_BYTES
                || progress.pieces() - flushed.pieces() >= FLUSH_AFTER_PIECES
                || (progress.batches() > flushed.batches() && System.nanoTime() - flushedAtNanos >= FLUSH_AFTER_NANOS);
    }

    /** Makes the database durable as it is now. Changes go on meanwhile. */
    void flush() {
        Progress covered;
        synchronized (this) {
            covered = progress;
        }
        guarded(database::flush);
        synchronized (this) {
            flushed = covered;
            flushedAtNanos = System.nanoTime();
        }
    }

    /** Reads all of its files. */
    void verify() {
        guarded(database::verify);
    }

    boolean isDamaged() {
        return database.damage() != null;
    }

    /** Does not flush. */
    @Override
    public void close() {
        database.close();
    }

    private @Nullable StoredPiece findRow(PieceKey key) {
        try {
            byte[] value = database.get(IndexRows.pieceKey(key));
            return value == null ? null : IndexRows.piece(key, value);
        } catch (StoreException e) {
            throw noted(e);
        }
    }

    private <T> List<T> scan(byte[] from, byte[] until, int limit, Function<Cursor, T> reader) {
        List<T> found = new ArrayList<>();
        guarded(() -> {
            try (Cursor rows = database.scan(from, until)) {
                while (found.size() < limit && rows.next()) {
                    found.add(reader.apply(rows));
                }
            }
        });
        return found;
    }

    private void guarded(Runnable use) {
        try {
            use.run();
        } catch (StoreException e) {
            throw noted(e);
        }
    }

    private StoreException noted(StoreException failure) {
        if (isDamaged() && !condemned.getAndSet(true)) {
            problems.report(Problems.Part.INDEX, "has a damaged index, which is to be rebuilt: " + database.damage());
            try {
                directory.condemn();
            } catch (IOException e) {
                condemned.set(false);
                failure.addSuppressed(e);
            }
        }
        return failure;
    }

    /** One batch. The live bytes in memory change only once it has been written. */
    private final class Change {
        private final Map<Segment, Long> liveBytes = new HashMap<>();

        void put(Database.Batch batch, StoredPiece stored) {
            byte[] key = IndexRows.pieceKey(stored.key());
            batch.put(key, IndexRows.pieceValue(stored));
            batch.put(IndexRows.placeKey(stored.address()), key);
            addLive(stored.segment(), stored.recordBytes());
        }

        void vacate(Database.Batch batch, StoredPiece stored) {
            batch.delete(IndexRows.placeKey(stored.address()));
            addLive(stored.segment(), -stored.recordBytes());
        }

        void addLive(int number, long bytes) {
            Segment segment = requireNonNull(segments.get(number), "The index points into an unknown segment");
            liveBytes.put(segment, liveBytes.getOrDefault(segment, segment.liveBytes) + bytes);
        }

        void commit(Consumer<Database.Batch> changes) {
            guarded(() -> database.write(batch -> {
                changes.accept(batch);
                liveBytes.forEach((segment, live) -> batch.put(IndexRows.segmentKey(segment.number),
                        IndexRows.segmentValue(new IndexRows.Usage(segment.sizeBytes, live))));
            }));
            liveBytes.forEach(segments::setLive);
            progress = new Progress(progress.batches() + 1, progress.pieces(), progress.bytes());
        }
    }
}
