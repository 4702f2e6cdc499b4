package io.skerry.server.upkeep;

import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.pieces.Held;
import io.skerry.server.pieces.Stripes;

/** Whether a node may free a piece of a live bucket, judged from one snapshot and no clock. */
enum Verdict {
    KEEP,
    /** No chunk lists it, but a writer may yet commit it. */
    TOO_YOUNG,
    FREE;

    static Verdict of(Held held, Lookup.Blobs.Listed snapshot) {
        Piece piece = held.piece();
        Blob blob = snapshot.blobs().get(piece.chunk());
        if (blob != null && isListed(held, blob)) {
            return KEEP;
        }
        return snapshot.bucket().refusesEpoch(piece.epoch()) ? FREE : TOO_YOUNG;
    }

    /** Whatever the epoch: a repair that was never committed may have written the listed piece again. */
    private static boolean isListed(Held held, Blob blob) {
        PieceKey key = held.piece().key();
        Stripes stripes = Stripes.of(key.bucket(), held.piece().chunk(), blob);
        return blob.pieces().stream()
                .anyMatch(placed -> placed.device() == held.device() && stripes.key(placed.number()).equals(key));
    }
}
