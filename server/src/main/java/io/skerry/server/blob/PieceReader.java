package io.skerry.server.blob;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;

/** Reads one piece, which stays readable until this is closed even if it is moved or freed. For one thread at a time. */
public final class PieceReader implements AutoCloseable {
    private final StoredPiece stored;
    private final Segments segments;
    private final Segment segment;
    private final Problems problems;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Takes over a pin on the segment. */
    PieceReader(StoredPiece stored, Segments segments, Segment segment, Problems problems) {
        this.stored = stored;
        this.segments = segments;
        this.segment = segment;
        this.problems = problems;
    }

    public Piece piece() {
        return stored.piece();
    }

    /** What {@link Device#write} returned. */
    public int checksum() {
        return stored.checksums().summary();
    }

    /**
     * Reads a frame to the start of the array, and returns its length.
     *
     * @throws StoreException DAMAGED if the bytes are wrong or gone, UNAVAILABLE if the disk gives an error
     */
    public int read(int frame, byte[] into) {
        if (closed.get()) {
            throw new IllegalStateException("The reader is closed");
        }
        int length = stored.piece().frameLength(frame);
        boolean timed = segments.reads().begin();
        try {
            requireNonNull(segment.file).read(ByteBuffer.wrap(into, 0, length), stored.frameOffset(frame));
        } catch (EOFException _) {
            throw damaged(stored, problems);
        } catch (IOException e) {
            problems.report(stored.key(), "could not read " + stored.key() + " in " + segment + ": " + e.getMessage());
            throw new StoreException(Refusal.UNAVAILABLE, "The disk could not read " + stored.key(), e);
        } finally {
            segments.reads().end(timed);
        }
        if (!stored.checksums().matches(frame, into, length)) {
            throw damaged(stored, problems);
        }
        return length;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            segments.unpin(segment);
        }
    }

    static StoreException damaged(StoredPiece stored, Problems problems) {
        problems.damaged(stored);
        return new StoreException(Refusal.DAMAGED, "The stored " + stored.key() + " is damaged");
    }
}
