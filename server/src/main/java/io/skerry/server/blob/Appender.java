package io.skerry.server.blob;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.disk.Stalls;
import io.skerry.server.platform.Shortage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Writes records to the end of the last segment, the <em>head</em>. A segment is wholly synced before the next is
 * made, so only the head can be torn.
 *
 * <p>Appends take turns, as the kernel would make writers of one file do anyway. No append waits for a sync, except to
 * start a new segment.
 */
final class Appender {
    /** Small enough to stay in the processor's cache between the copy in and the kernel's copy out. */
    private static final int STAGING_BYTES = 512 << 10;
    private static final int MAX_FAILURES_IN_A_ROW = 3;

    private final Disk disk;
    private final Id cluster;
    private final long segmentBytes;
    private final Segments segments;
    private final Index index;
    private final Space space;
    private final SharedSync sync;

    private final ReentrantLock lock = new ReentrantLock();
    private final ByteBuffer staging = ByteBuffer.allocateDirect(STAGING_BYTES);
    private final Stalls stalls = new Stalls();
    private int failuresInARow;
    private volatile Segment head;
    private DiskFile file;
    /** The next segment may exist already, so the head takes nothing more. */
    private boolean rolling;
    /** The head ends in a piece, for which no later record is a witness. */
    private volatile boolean unwitnessed;

    Appender(Disk disk, Id cluster, long segmentBytes, Recovery.Result recovered, Space space, SharedSync sync) {
        this.disk = disk;
        this.cluster = cluster;
        this.segmentBytes = segmentBytes;
        this.segments = recovered.segments();
        this.index = recovered.index();
        this.space = space;
        this.sync = sync;
        this.head = recovered.head();
        this.file = recovered.headFile();
        this.unwitnessed = recovered.unwitnessed();
    }

    Segment head() {
        return head;
    }

    boolean isSlow() {
        return stalls.isSlow() || sync.isSlow();
    }

    /** Writes a piece and makes it readable. Returns the address that must be synced for it to be durable. */
    long append(Piece piece, FrameChecksums checksums, List<byte[]> frames) {
        lock.lock();
        try {
            return appendPiece(piece, checksums, checksums.summary(), frames);
        } finally {
            lock.unlock();
        }
    }

    /** Writes a piece again under its original checksums, unless another write of it has come in between. */
    void appendCopy(StoredPiece source, int bodySummary, List<byte[]> frames) {
        lock.lock();
        try {
            StoredPiece current = index.find(source.key());
            if (current != null && current.address() == source.address()) {
                appendPiece(source.piece(), source.checksums(), bodySummary, frames);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Syncs, and leaves a mark that says so. Without it, damage to the last pieces would look like a torn write. */
    void mark() {
        if (!unwitnessed) {
            return;
        }
        syncAll();
        lock.lock();
        try {
            if (unwitnessed && !rolling && sync.synced() == sync.written()) {
                sync.checkInService();
                write(new RecordHeader(cluster, Address.offset(sync.synced()), 0, null), List.of());
                sync.advance(end());
                unwitnessed = false;
            }
        } finally {
            lock.unlock();
        }
        syncAll();
    }

    void syncAll() {
        sync.await(sync.written());
    }

    /** Starts a new head, so that the present one can be compacted. */
    void retireHead() {
        lock.lock();
        try {
            roll();
        } finally {
            lock.unlock();
        }
    }

    void close() {
        lock.lock();
        try {
            try {
                syncAll();
            } catch (StoreException _) {
                // The failure has been reported, and its writers were told.
            }
            sync.close();
            Segments.closeQuietly(file);
        } finally {
            lock.unlock();
        }
    }

    private long end() {
        return Address.of(head.number, head.sizeBytes);
    }

    private long appendPiece(Piece piece, FrameChecksums checksums, int bodySummary, List<byte[]> frames) {
        sync.checkInService();
        if (rolling || (head.sizeBytes > 0 && head.sizeBytes + RecordHeader.recordBytes(piece) > segmentBytes)) {
            roll();
        }
        StoredPiece stored = new StoredPiece(piece, end(), checksums);
        write(new RecordHeader(cluster, Address.offset(sync.synced()), bodySummary, stored), frames);
        index.addRecent(stored);
        sync.advance(end());
        unwitnessed = true;
        return end();
    }

    private void write(RecordHeader header, List<byte[]> frames) {
        long position = head.sizeBytes;
        StoredPiece stored = header.stored();
        boolean timed = stalls.begin();
        try {
            staging.clear().put(header.encode(end()));
            for (int frame = 0; stored != null && frame < stored.piece().frames(); frame++) {
                int length = stored.piece().frameLength(frame);
                if (staging.remaining() < length) {
                    position += writeStaged(position);
                }
                staging.put(frames.get(frame), 0, length);
            }
            position += writeStaged(position);
        } catch (IOException e) {
            removePartialRecord();
            throw failed(e, header.recordBytes());
        } finally {
            stalls.end(timed);
        }
        failuresInARow = 0;
        space.consume(header.recordBytes());
        segments.setSize(head, position);
    }

    private StoreException failed(IOException cause, long wantedBytes) {
        StoreException refusal = space.refusalFor(cause, wantedBytes);
        boolean isShortage = refusal.refusal() == Refusal.OUT_OF_SPACE || Shortage.isNamedBy(cause);
        if (!isShortage && ++failuresInARow >= MAX_FAILURES_IN_A_ROW) {
            sync.fail("its writes keep failing", cause);
        }
        return refusal;
    }

    private int writeStaged(long position) throws IOException {
        int length = staging.position();
        file.write(staging.flip(), position);
        staging.clear();
        return length;
    }

    private void removePartialRecord() {
        try {
            file.truncate(head.sizeBytes);
            // Or a power cut could bring the remains back, at the end of a segment that counts as wholly synced.
            sync.resync();
        } catch (IOException e) {
            sync.fail("a failed write could not be undone", e);
            throw sync.refusal();
        }
    }

    private void roll() {
        syncAll();
        sync.checkInService();
        int number = Math.incrementExact(head.number);
        DiskFile created = create(number);
        try {
            segments.syncNames();
        } catch (IOException e) {
            Segments.closeQuietly(created);
            sync.fail("a sync of its directory failed", e);
            throw sync.refusal();
        }
        Segments.closeQuietly(file);
        file = created;
        head = segments.add(number);
        sync.switchTo(file, end());
        rolling = false;
        unwitnessed = false;
    }

    private DiskFile create(int number) {
        try {
            if (rolling) {
                disk.unlink(segments.path(number));
            }
            rolling = true;
            return disk.create(segments.path(number));
        } catch (IOException e) {
            throw failed(e, 1);
        }
    }
}
