package io.skerry.server.upkeep;

import io.skerry.server.blob.Piece;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ChunkRow;
import org.jspecify.annotations.Nullable;

/** Whether a node may free a piece, judged from one snapshot and no clock. Unknown means keep. */
enum Verdict {
    KEEP,
    /** No chunk lists it, but a writer may yet commit it. */
    TOO_YOUNG,
    FREE;

    static Verdict of(Piece piece, Id node, @Nullable BucketRow bucket, BucketView view) {
        if (bucket == null) {
            return KEEP;
        }
        if (bucket.state() != BucketRow.State.LIVE) {
            return FREE;
        }
        if (isListed(piece, node, view.chunk(piece.chunk()))) {
            return KEEP;
        }
        return bucket.refusesEpoch(piece.epoch()) ? FREE : TOO_YOUNG;
    }

    private static boolean isListed(Piece piece, Id node, @Nullable ChunkRow row) {
        return row != null && row.blob().id().equals(piece.key().blob())
                && row.blob().pieces().stream().anyMatch(placed -> placed.node().equals(node)
                        && placed.number() == piece.key().number() && placed.epoch() == piece.epoch());
    }
}
