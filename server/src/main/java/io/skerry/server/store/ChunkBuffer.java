package io.skerry.server.store;

import io.skerry.server.crypto.Sealer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The plain bytes of one chunk while they arrive, in frames that are then sealed in place. */
final class ChunkBuffer implements AutoCloseable {
    /** 4 MiB. */
    static final int MAX_FRAMES = 64;

    private final FrameBudget budget;
    private final int leased;
    private final int capacity;
    private final List<byte[]> frames = new ArrayList<>();
    private int length;

    /** Takes over a lease from the budget. With none, it uses the transfer's own frames. */
    ChunkBuffer(FrameBudget budget, int leased) {
        this.budget = budget;
        this.leased = leased;
        this.capacity = Math.max(leased, FrameBudget.OWN_FRAMES) * Sealer.FRAME_BYTES;
    }

    /** Takes bytes up to the end of a frame, and lends them to the digests. */
    void fill(ByteBuffer source, BodyDigests digests) {
        int offset = length % Sealer.FRAME_BYTES;
        if (offset == 0) {
            frames.add(budget.take());
        }
        int count = Math.min(source.remaining(), Sealer.FRAME_BYTES - offset);
        source.get(frames.getLast(), offset, count);
        digests.lend(frames.getLast(), offset, count);
        length += count;
    }

    boolean isFull() {
        return length == capacity;
    }

    boolean isLeased() {
        return leased > 0;
    }

    int length() {
        return length;
    }

    List<byte[]> frames() {
        return frames;
    }

    /** Empties it for the next chunk, and keeps the lease. */
    void clear() {
        frames.forEach(budget::give);
        frames.clear();
        length = 0;
    }

    @Override
    public void close() {
        clear();
        budget.endLease(leased);
    }
}
