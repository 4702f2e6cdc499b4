package io.skerry.server.store;

import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Blob;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Pieces that may belong to no chunk. This is only a hint to the sweeper, which checks each one, and which finds by a
 * full sweep those that a crash or an overflow dropped.
 */
public final class Suspects {
    private static final int CAPACITY = 100_000;

    private final Map<PieceKey, Piece> pieces = new LinkedHashMap<>();
    private boolean overflowed;

    /** Adds the pieces that a node holds of a blob. */
    public void add(long bucket, Id chunk, Blob blob, Id node) {
        for (Blob.Placement placed : blob.pieces()) {
            if (placed.node().equals(node)) {
                add(new Piece(new PieceKey(bucket, blob.id(), placed.number()), chunk, placed.epoch(),
                        Sealer.sealedLength(blob.length())));
            }
        }
    }

    public synchronized void add(Piece piece) {
        if (pieces.size() < CAPACITY) {
            pieces.put(piece.key(), piece);
        } else {
            overflowed = true;
        }
    }

    public synchronized void remove(Piece piece) {
        pieces.remove(piece.key());
    }

    public synchronized List<Piece> all() {
        return List.copyOf(pieces.values());
    }

    /** Whether those who can wait should, to leave room for failed writes, which cannot. */
    public synchronized boolean crowded() {
        return pieces.size() >= CAPACITY / 2;
    }

    /** Whether any was dropped since the last call. */
    public synchronized boolean takeOverflow() {
        boolean was = overflowed;
        overflowed = false;
        return was;
    }
}
