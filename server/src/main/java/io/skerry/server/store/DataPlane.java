package io.skerry.server.store;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.blob.PieceReader;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ChunkRow;
import io.skerry.server.namespace.ContentMap;
import io.skerry.server.namespace.Reference;
import io.skerry.server.namespace.Slice;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Seals chunks onto this node's device and opens them again, and holds what transfers share. */
public final class DataPlane {
    private final Id node;
    private final Device device;
    private final FrameBudget frames = new FrameBudget();
    private final Pins pins = new Pins();
    private final Suspects suspects = new Suspects();
    private final Damage damage = new Damage();

    public DataPlane(Id node, Device device) {
        this.node = node;
        this.device = device;
    }

    public Id node() {
        return node;
    }

    public Device device() {
        return device;
    }

    public Pins pins() {
        return pins;
    }

    public Suspects suspects() {
        return suspects;
    }

    /** A sentence for each missing or unauthentic thing that a read has met, until it is deleted or replaced. */
    public List<String> problems() {
        return damage.list();
    }

    Damage damage() {
        return damage;
    }

    FrameBudget frames() {
        return frames;
    }

    /** Seals the buffer in place and makes it durable. It belongs to no chunk until a command says so. */
    Reference store(Bucket bucket, ChunkBuffer buffer) {
        int length = buffer.length();
        boolean dedup = bucket.record().dedup();
        Id chunk = dedup ? bucket.key().chunkId(buffer.sha256()) : Id.random();
        Id blob = Id.random();
        Sealer sealer = new Sealer(bucket.key(), blob, length);
        for (int frame = 0; frame < buffer.frames().size(); frame++) {
            sealer.seal(frame, buffer.frames().get(frame));
        }
        long epoch = bucket.read(BucketView::liveBucket).epoch();
        Piece piece = new Piece(new PieceKey(bucket.id(), blob, 0), chunk, epoch, Sealer.sealedLength(length));
        int checksum = device.write(piece, buffer.frames());
        if (dedup) {
            // It may replace a sealing that older objects rely on, so relaxed durability does not apply.
            device.sync();
        }
        return new Reference(new Slice(chunk, 0, length),
                new Blob(blob, bucket.key().id(), length, 1, List.of(new Blob.Placement(node, 0, epoch, checksum))));
    }

    /** Reads and opens only the frames that the slice touches. The caller has been admitted to the frame budget. */
    void read(Bucket bucket, Slice slice, Blob known, OutputStream out) throws IOException {
        Blob blob = known;
        PieceReader found = open(bucket, blob);
        if (found == null) {
            // The chunk may have been sealed again since its row was read.
            blob = bucket.read(view -> new ContentMap(view).blob(slice.chunk()));
            found = open(bucket, blob);
        }
        if (found == null) {
            throw damaged(bucket, slice.chunk(), blob.id(), "is missing from the device");
        }
        byte[] sealed = frames.take();
        byte[] plain = frames.take();
        try (PieceReader piece = found) {
            Sealer sealer = new Sealer(bucket.key(), blob.id(), blob.length());
            int end = slice.offset() + slice.length();
            for (int at = slice.offset(); at < end;) {
                int frame = at / Sealer.FRAME_BYTES;
                int skip = at % Sealer.FRAME_BYTES;
                piece.read(frame, sealed);
                int count = Math.min(sealer.open(frame, sealed, plain) - skip, end - at);
                out.write(plain, skip, count);
                at += count;
            }
        } catch (BadSealException e) {
            throw damaged(bucket, slice.chunk(), blob.id(), "failed authentication");
        } finally {
            frames.give(plain);
            frames.give(sealed);
        }
    }

    private @Nullable PieceReader open(Bucket bucket, Blob blob) {
        return device.open(new PieceKey(bucket.id(), blob.id(), blob.pieces().getFirst().number()));
    }

    private StoreException damaged(Bucket bucket, Id chunk, Id blob, String how) {
        damage.report(bucket, "Blob " + blob, how, view -> {
            ChunkRow row = view.chunk(chunk);
            return row != null && row.blob().id().equals(blob);
        });
        return new StoreException(Refusal.DAMAGED, "Part of the object " + how);
    }
}
