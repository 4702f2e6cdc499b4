package io.skerry.server.files;

import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.FileLookup;
import io.skerry.server.namespace.Located;
import io.skerry.server.namespace.Slice;
import io.skerry.server.store.Bucket;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.FrameCache;
import io.skerry.server.store.FrameLog;
import java.nio.ByteBuffer;

/** Reads the committed bytes of files, through the cache. */
final class StoredBytes {
    private static final int FRAME = Sealer.FRAME_BYTES;
    private static final int RUNS_PER_LOOKUP = 256;
    private static final byte[] ZEROS = new byte[FRAME];

    private final DataPlane data;
    private final FrameCache cache;

    StoredBytes(DataPlane data) {
        this.data = data;
        this.cache = data.cache();
    }

    static FileLookup.Read.State locate(Bucket bucket, long inode, long offset, long length) {
        return bucket.read(new FileLookup.Read(inode, offset, length, RUNS_PER_LOOKUP));
    }

    static void putZeros(ByteBuffer into, int count) {
        for (int left = count; left > 0; left -= ZEROS.length) {
            into.put(ZEROS, 0, Math.min(left, ZEROS.length));
        }
    }

    /**
     * Fills the buffer up to the end of the file, starting with the runs that were located for this range. Returns false,
     * and leaves the buffer's position, if it took another look-up and that found the file cut short.
     */
    boolean read(Bucket bucket, FileLookup.Read.State first, long offset, ByteBuffer into) {
        int length = Math.clamp(first.info().size() - offset, 0, into.remaining());
        ByteBuffer range = into.slice(into.position(), length);
        for (FileLookup.Read.State state = first; range.hasRemaining();) {
            long at = offset + range.position();
            if (at >= state.info().size()) {
                return false;
            }
            if (state.content() instanceof Content.Inline(byte[] sealed)) {
                range.put(bucket.openInline(sealed), (int) at,
                        (int) Math.min(range.remaining(), state.info().size() - at));
            }
            for (Located run : state.runs()) {
                switch (run) {
                    case Located.Hole(long zeros) -> putZeros(range, (int) zeros);
                    case Located.Stored slice -> read(bucket, slice, range, length <= FrameCache.SHORT_READ_BYTES);
                }
            }
            if (range.hasRemaining()) {
                state = locate(bucket, first.info().inode(), offset + range.position(), range.remaining());
            }
        }
        into.position(into.position() + length);
        return true;
    }

    /** Brings the first runs of a range into the cache. */
    void prefetch(Bucket bucket, long inode, long offset, int length) {
        for (Located run : locate(bucket, inode, offset, length).runs()) {
            if (run instanceof Located.Stored(Slice slice, Blob blob)) {
                int first = slice.offset() / FRAME;
                int end = FrameLog.framesFor(slice.offset() + slice.length());
                while (first < end && cache.holds(keyOf(bucket, slice, first))) {
                    first++;
                }
                open(bucket, slice, blob, first, end,
                        (frame, plain, count) -> cache.put(keyOf(bucket, slice, frame), plain, count));
            }
        }
    }

    /** A frame that it does not finish is kept for the next read. */
    private void read(Bucket bucket, Located.Stored run, ByteBuffer into, boolean isShort) {
        Slice slice = run.slice();
        int end = slice.offset() + slice.length();
        int at = slice.offset() + cache.read(bucket.id(), slice, into::put);
        if (at == end) {
            return;
        }
        open(bucket, slice, run.blob(), at / FRAME, FrameLog.framesFor(end), (frame, plain, length) -> {
            int skip = Math.max(0, slice.offset() - frame * FRAME);
            int count = Math.min(length, end - frame * FRAME) - skip;
            into.put(plain, skip, count);
            if (count < length) {
                cache.put(keyOf(bucket, slice, frame), plain, length);
            } else if (isShort) {
                cache.offer(keyOf(bucket, slice, frame), plain, length);
            }
        });
    }

    private void open(Bucket bucket, Slice slice, Blob blob, int first, int end, FrameSink sink) {
        if (first < end) {
            int[] frame = {first};
            Slice whole = new Slice(slice.chunk(), first * FRAME, Math.min(blob.length(), end * FRAME) - first * FRAME);
            data.read(bucket, whole, blob, (plain, _, length) -> sink.accept(frame[0]++, plain, length));
        }
    }

    private static FrameCache.Name keyOf(Bucket bucket, Slice slice, int frame) {
        return new FrameCache.Name(bucket.id(), slice.chunk(), frame);
    }

    @FunctionalInterface
    private interface FrameSink {
        void accept(int frame, byte[] plain, int length);
    }
}
