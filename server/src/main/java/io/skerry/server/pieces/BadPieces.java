package io.skerry.server.pieces;

import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.ShardCommand.BadPiece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The bad pieces that reads have met, until upkeep has queued their repair. A scrub finds any that overflow. */
public final class BadPieces {
    private static final int CAPACITY = 1000;

    private final Map<BadPiece, Long> bucketByPiece = new LinkedHashMap<>();

    synchronized void report(Stripes stripes, Blob.Placement placed) {
        if (!placed.damaged() && bucketByPiece.size() < CAPACITY) {
            bucketByPiece.put(new BadPiece(stripes.chunk(), stripes.blob(), placed), stripes.bucket());
        }
    }

    /** By bucket. */
    public synchronized Map<Long, List<BadPiece>> all() {
        Map<Long, List<BadPiece>> all = new HashMap<>();
        bucketByPiece.forEach((piece, bucket) -> all.computeIfAbsent(bucket, _ -> new ArrayList<>()).add(piece));
        return all;
    }

    public synchronized void forget(List<BadPiece> pieces) {
        pieces.forEach(bucketByPiece::remove);
    }
}
