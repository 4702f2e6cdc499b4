package io.skerry.server.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.BucketSettings;
import io.skerry.api.StoreException;
import io.skerry.api.internal.Digests;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.crypto.Key;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.hash.Md5Pool;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.ContentMap;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.Reference;
import io.skerry.server.namespace.Slice;
import io.skerry.server.pieces.BlobReader;
import io.skerry.server.pieces.BlobWriter;
import io.skerry.server.pieces.Frames;
import io.skerry.server.pieces.Pieces;
import io.skerry.server.pieces.Stripes;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Seals chunks into pieces and opens them again, and holds what transfers share. */
public final class DataPlane {
    private final Cluster cluster;
    private final Pieces pieces;
    private final FrameBudget frames;
    private final Pins pins;
    private final FrameCache cache;
    private final Md5Pool md5s = new Md5Pool();
    private final Damage damage = new Damage();

    public DataPlane(Cluster cluster, Pieces pieces, MeterRegistry metrics) {
        this.cluster = cluster;
        this.pieces = pieces;
        this.frames = new FrameBudget(pieces.frames());
        this.pins = new Pins(cluster);
        this.cache = new FrameCache(metrics);
    }

    public Pins pins() {
        return pins;
    }

    /** A sentence for each unauthentic inline object that a read has met, until it is deleted or replaced. */
    public List<String> problems() {
        return damage.list();
    }

    public FrameCache cache() {
        return cache;
    }

    Md5Pool md5s() {
        return md5s;
    }

    Id node() {
        return cluster.self();
    }

    Damage damage() {
        return damage;
    }

    FrameBudget frames() {
        return frames;
    }

    public Frames pool() {
        return pieces.frames();
    }

    public void checkRoom(long bytes) {
        pieces.writer().checkRoom(bytes);
    }

    Reference store(Bucket bucket, ChunkBuffer buffer) {
        return store(bucket, buffer.frames(), buffer.length());
    }

    /** Seals the frames in place and makes them durable. They belong to no chunk until a command says so. */
    public Reference store(Bucket bucket, List<byte[]> plain, int length) {
        cluster.heartbeats().noteTransfer(length);
        BucketSettings settings = bucket.record().settings();
        Id chunk = settings.dedup() ? bucket.key().chunkId(sha256(plain, length)) : Id.random();
        Blob sealed = new Blob(Id.random(), bucket.key().id(), length, 1, List.of(), bucket.isCold());
        Sealer sealer = new Sealer(bucket.key(), sealed.id(), length);
        for (int frame = 0; frame < plain.size(); frame++) {
            sealer.seal(frame, plain.get(frame));
        }
        long epoch = bucket.epoch();
        ControlState state = cluster.mirror().recent();
        // A long upload outlives the copy of the control state that it began with.
        BucketRecord record = requireNonNullElse(state.bucket(bucket.id()), bucket.record());
        BlobWriter.Stored stored = pieces.writer().write(
                new BlobWriter.Order(bucket.id(), chunk, sealed, plain, record.settings(), epoch),
                state.topology());
        return new Reference(new Slice(chunk, 0, length), stored.blob(),
                stored.settled() ? state.generationOf(record) : Reference.UNSETTLED);
    }

    /** Has the sweepers look at a blob that may never have been committed. */
    public void suspect(Bucket bucket, Id chunk, Blob blob) {
        pieces.suspects().report(blob.pieces().stream().map(Stripes.of(bucket.id(), chunk, blob)::held).toList());
    }

    /** Reads and opens only the frames that the slice touches. The caller has been admitted to the frame budget. */
    void read(Bucket bucket, Slice slice, Blob known, OutputStream out) throws IOException {
        cluster.heartbeats().noteTransfer(slice.length());
        Opener opener = new Opener(bucket.keyOf(known), slice, frames.take(), out);
        try {
            for (Blob blob = known;;) {
                try {
                    opener.start(blob);
                    pieces.reader().read(bucket.id(), slice.chunk(), blob, opener.nextFrame(), opener.endFrame(),
                            opener);
                    return;
                } catch (StoreException e) {
                    if (opener.isPassingOn) {
                        throw e; // the receiver's own failure, after which it must get nothing more
                    }
                    blob = changedSince(bucket, slice.chunk(), blob, e);
                }
            }
        } finally {
            frames.give(opener.plain);
        }
    }

    /** The same for all of a small chunk, which is worth keeping in the cache if it is read often. */
    void readSmall(Bucket bucket, Id chunk, Blob blob, OutputStream out) throws IOException {
        cluster.heartbeats().noteTransfer(blob.length());
        Slice whole = new Slice(chunk, 0, blob.length());
        Sink receiver = Sink.of(out);
        try {
            int cached = cache.read(bucket.id(), whole, receiver);
            if (cached < whole.length()) {
                int[] frame = {cached / Sealer.FRAME_BYTES};
                Sink keeper = (plain, offset, length) -> {
                    cache.offer(new FrameCache.Name(bucket.id(), chunk, frame[0]++), plain, length);
                    receiver.accept(plain, offset, length);
                };
                read(bucket, whole.cut(cached, whole.length() - cached), blob, keeper.asStream());
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Passes on the bytes of a slice, at most one frame to a call. */
    public void read(Bucket bucket, Slice slice, Blob known, Sink sink) {
        frames.admit();
        try {
            read(bucket, slice, known, sink.asStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            frames.leave();
        }
    }

    private static byte[] sha256(List<byte[]> plain, int length) {
        MessageDigest digest = Digests.sha256();
        for (int frame = 0; frame < plain.size(); frame++) {
            digest.update(plain.get(frame), 0, Math.min(Sealer.FRAME_BYTES, length - frame * Sealer.FRAME_BYTES));
        }
        return digest.digest();
    }

    /** Repair or another sealing may have replaced the pieces since the row was read. If not, the failure stands. */
    private static Blob changedSince(Bucket bucket, Id chunk, Blob tried, StoreException failure) {
        Blob latest = bucket.read(new Lookup.Blobs(List.of(chunk))).blobs().get(chunk);
        if (latest == null) {
            throw ContentMap.reclaimed();
        }
        if (latest.equals(tried)) {
            throw failure;
        }
        return latest;
    }

    /** Opens frames, and passes on what lies within a slice. */
    private static final class Opener implements BlobReader.Sink {
        final byte[] plain;
        boolean isPassingOn;
        private final Key key;
        private final OutputStream out;
        private final int end;
        private int at;
        private @Nullable Sealer sealer;

        Opener(Key key, Slice slice, byte[] plain, OutputStream out) {
            this.key = key;
            this.plain = plain;
            this.out = out;
            this.at = slice.offset();
            this.end = slice.offset() + slice.length();
        }

        void start(Blob blob) {
            sealer = new Sealer(key, blob.id(), blob.length());
        }

        int nextFrame() {
            return at / Sealer.FRAME_BYTES;
        }

        int endFrame() {
            return Math.ceilDiv(end, Sealer.FRAME_BYTES);
        }

        @Override
        public boolean accept(int frame, byte[] sealed) throws IOException {
            int skip = at % Sealer.FRAME_BYTES;
            int count;
            try {
                count = Math.min(requireNonNull(sealer).open(frame, sealed, plain) - skip, end - at);
            } catch (BadSealException _) {
                return false;
            }
            isPassingOn = true;
            out.write(plain, skip, count);
            isPassingOn = false;
            at += count;
            return true;
        }
    }
}
