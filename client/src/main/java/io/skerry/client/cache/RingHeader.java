package io.skerry.client.cache;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The start of the cache's file, from which the places of its index and its ring follow. See docs/formats.md.
 *
 * @param head the position of the next record. Positions only grow, and wrap around the ring.
 */
record RingHeader(long fileBytes, long head) {
    static final int BYTES = 36;
    static final int PAGE_BYTES = 4096;
    static final int BUCKET_BYTES = 1024;

    private static final long MAGIC = 0x534b5259_43414348L; // SKRYCACH
    private static final int FORMAT = 1;
    /** The magic and the format have a checksum of their own, which every later format keeps. */
    private static final int PREFIX_BYTES = 12;
    /** A record takes a page of the ring at least, so a bucket's 64 entries are half used at most, on average. */
    private static final int FILE_BYTES_PER_BUCKET = 32 * PAGE_BYTES;

    /** The head starts one lap in, so that an index entry of zeros is older than any record. */
    static RingHeader empty(long fileBytes) {
        return new RingHeader(fileBytes, new RingHeader(fileBytes, 0).ringBytes());
    }

    /** Null if it is damaged or was never written. */
    static @Nullable RingHeader read(ByteBuffer in) throws IOException {
        if (in.getLong(0) != MAGIC || in.getInt(PREFIX_BYTES) != checksum(in, PREFIX_BYTES)) {
            return null;
        }
        int format = in.getInt(Long.BYTES);
        if (format != FORMAT) {
            throw new IOException("it has format " + format + ", and this version of Skerry knows only " + FORMAT);
        }
        RingHeader header = new RingHeader(in.getLong(16), in.getLong(24));
        boolean isSound = in.getInt(32) == checksum(in, 32) && header.fileBytes >= CacheOptions.MIN_DISK_BYTES
                && header.fileBytes <= CacheOptions.MAX_DISK_BYTES && header.head >= header.ringBytes()
                && header.head <= Long.MAX_VALUE / 2;
        return isSound ? header : null;
    }

    ByteBuffer toBytes() {
        ByteBuffer out = ByteBuffer.allocate(BYTES).putLong(MAGIC).putInt(FORMAT);
        out.putInt(checksum(out, PREFIX_BYTES)).putLong(fileBytes).putLong(head);
        return out.putInt(checksum(out, 32)).flip();
    }

    long ringBytes() {
        return fileBytes / PAGE_BYTES * PAGE_BYTES - ringOffset();
    }

    /** Records before this position have been written over. */
    long tail() {
        return head - ringBytes();
    }

    boolean holds(long position) {
        return position > 0 && position >= tail() && position < head;
    }

    /** Where the next record goes. None straddles the end of the ring. */
    long nextPosition(int roomBytes) {
        long left = ringBytes() - head % ringBytes();
        return roomBytes <= left ? head : head + left;
    }

    long offsetOfRecord(long position) {
        return ringOffset() + position % ringBytes();
    }

    long offsetOfBucket(long hash) {
        return PAGE_BYTES + Long.remainderUnsigned(hash, buckets()) * BUCKET_BYTES;
    }

    private long buckets() {
        return fileBytes / FILE_BYTES_PER_BUCKET;
    }

    private long ringOffset() {
        return PAGE_BYTES + buckets() * BUCKET_BYTES;
    }

    private static int checksum(ByteBuffer bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate().clear().limit(length));
        return (int) crc.getValue();
    }
}
