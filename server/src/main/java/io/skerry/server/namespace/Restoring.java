package io.skerry.server.namespace;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.MutableRows;
import org.jspecify.annotations.Nullable;

/** Applies {@link RestoreCommand}s. */
final class Restoring {
    private static final Urgency AWAITED = Urgency.of(-1);

    private final Edit edit;

    private Restoring(Edit edit) {
        this.edit = edit;
    }

    static void apply(RestoreCommand command, MutableRows rows, BucketView view, long now) {
        BucketRow bucket = command instanceof RestoreCommand.Begin begin && view.bucket() == null
                ? rowFor(begin)
                : view.knownBucket();
        if (bucket.state.isLive()) {
            return;
        }
        if (bucket.state != BucketRow.State.RESTORING) {
            throw new StoreException(Refusal.INVALID_REQUEST,
                    "What was restored of the bucket has been given up: restore into a new cluster");
        }
        Restoring restoring = new Restoring(new Edit(rows, view, bucket, now));
        switch (command) {
            case RestoreCommand.Begin _ -> {
                // Saving the row is all.
            }
            case RestoreCommand.PutRows(var saved) -> saved.forEach(restoring::put);
            case RestoreCommand.PlaceBlobs(var blobs) -> blobs.forEach(restoring::place);
            case RestoreCommand.Finish _ -> restoring.finish();
        }
        restoring.edit.saveBucket();
    }

    /** The chunk's blob without pieces, if it still waits for them. */
    static @Nullable Blob awaited(BucketView view, Id chunk) {
        ChunkRow row = view.chunk(chunk);
        return row != null && row.blob().pieces().isEmpty() ? row.blob() : null;
    }

    private static BucketRow rowFor(RestoreCommand.Begin begin) {
        BucketRow row = begin.saved().contentsOnly();
        row.state = BucketRow.State.RESTORING;
        row.startUpkeep(begin.here());
        return row;
    }

    private void put(SavedRow row) {
        byte[] key = edit.keys.scoped(row.key());
        if (edit.rows.get(key) != null) {
            return;
        }
        if (row.isChunk()) {
            Chunk chunk = row.chunk();
            new Repairs(edit).replace(chunk.id(), null, chunk.row().withBlob(chunk.blob(), AWAITED));
        } else if (row.key()[0] == 'w') {
            // Its writer is gone, and its extents count among the references of their chunks.
            edit.discard(Garbage.Kind.EXTENTS, Keys.lastId(key), null);
        } else {
            edit.put(key, row.value());
            edit.bucket.garbage += row.key()[0] == 'g' ? 1 : 0;
        }
    }

    private void place(Reference stored) {
        Id chunk = stored.slice().chunk();
        ChunkRow row = edit.view.chunk(chunk);
        Blob blob = stored.blob();
        if (row != null && blob != null && row.blob().pieces().isEmpty()) {
            Repairs repairs = new Repairs(edit);
            repairs.replace(chunk, row, row.withBlob(blob, repairs.urgencyOf(stored.settledIn(), blob.spares())));
        }
    }

    private void finish() {
        Long missing = edit.bucket.repairs.get(AWAITED);
        if (missing != null) {
            throw new StoreException(Refusal.DAMAGED,
                    "The backup gave no data for " + missing + " of the bucket's chunks");
        }
        edit.bucket.state = BucketRow.State.LIVE;
    }
}
