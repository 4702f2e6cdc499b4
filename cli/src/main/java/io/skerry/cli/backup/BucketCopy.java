package io.skerry.cli.backup;

import io.skerry.cli.transfer.Jobs;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.Backups.Hold;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.Chunk;
import io.skerry.server.namespace.SavedRow;
import io.skerry.server.store.Packs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies one held bucket. Its chunks come in the order of their ids, as do the last backup's, so the two merge. */
final class BucketCopy {
    private final Backups cluster;
    private final Hold hold;
    private final Shelf shelf;
    private final Jobs jobs = new Jobs(Vault.FILES_AT_ONCE);
    private final Iterator<Id> earlierPages;
    private final Deque<PackedChunk> earlier = new ArrayDeque<>();
    private final List<Id> packing = new ArrayList<>();
    private Id pack = Id.random();
    private int packBytes;

    BucketCopy(Backups cluster, Hold hold, Shelf shelf, List<Id> earlierChunkPages) {
        this.cluster = cluster;
        this.hold = hold;
        this.shelf = shelf;
        this.earlierPages = earlierChunkPages.iterator();
    }

    Manifest.Image run() {
        try (jobs) {
            Pages<SavedRow> rows = new Pages<>(SavedRow::write, this::storePage);
            Pages<PackedChunk> chunks = new Pages<>(PackedChunk::write, this::storePage);
            for (byte[] from = new byte[0]; from != null;) {
                SavedRow.Page page = SavedRow.Page.decode(cluster.readRows(hold, from));
                for (SavedRow row : page.rows()) {
                    if (row.isChunk()) {
                        chunks.add(new PackedChunk(row, packOf(row)), row);
                    } else {
                        rows.add(row, row);
                    }
                }
                from = page.next();
            }
            closePack();
            var image = new Manifest.Image(hold.bucket(), BucketRow.decode(hold.row()), rows.finish(), chunks.finish());
            jobs.finish();
            return image;
        }
    }

    private Id storePage(byte[] page) {
        Id id = shelf.idOf(page);
        if (!shelf.has(id)) {
            jobs.start(() -> shelf.put(Vault.ROWS, id, page));
        }
        return id;
    }

    private Id packOf(SavedRow row) {
        Id known = earlierPackOf(row.key());
        if (known != null && shelf.has(known)) {
            return known;
        }
        Chunk chunk = row.chunk();
        if (packing.size() == Packs.MOST_BLOBS || packBytes + chunk.blob().length() > Packs.MOST_BYTES) {
            closePack();
        }
        packing.add(chunk.id());
        packBytes += chunk.blob().length();
        return pack;
    }

    private @Nullable Id earlierPackOf(byte[] key) {
        while (!earlier.isEmpty() || earlierPages.hasNext()) {
            if (earlier.isEmpty()) {
                earlier.addAll(shelf.chunksIn(earlierPages.next()));
                continue;
            }
            int order = Arrays.compareUnsigned(earlier.getFirst().row().key(), key);
            if (order >= 0) {
                return order == 0 ? earlier.getFirst().pack() : null;
            }
            earlier.removeFirst();
        }
        return null;
    }

    private void closePack() {
        if (!packing.isEmpty()) {
            Id id = pack;
            byte[] chunks = new Encoder().list(packing, (chunk, out) -> out.id(chunk)).toBytes();
            jobs.start(() -> shelf.put(Vault.PACKS, id, cluster.readPack(hold.bucket(), chunks)));
            packing.clear();
            packBytes = 0;
            pack = Id.random();
        }
    }
}
