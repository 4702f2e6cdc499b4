package io.skerry.server.blob;

import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads records out of a segment that may hold anything. */
final class SegmentScanner {
    static final int WINDOW_BYTES = 256 << 10;

    private final DiskFile file;
    private final int segment;
    private final long sizeBytes;
    private final ByteBuffer window;
    private long windowStart;

    SegmentScanner(DiskFile file, int segment, ByteBuffer window) throws IOException {
        this.file = file;
        this.segment = segment;
        this.sizeBytes = file.size();
        this.window = window.limit(0);
    }

    long sizeBytes() {
        return sizeBytes;
    }

    @Nullable
    RecordHeader headerAt(long offset) throws IOException {
        ByteBuffer prefix = view(offset, RecordHeader.PREFIX_BYTES);
        if (prefix.limit() < RecordHeader.PREFIX_BYTES || prefix.getInt(0) != RecordHeader.MAGIC) {
            return null;
        }
        int length = Math.max(RecordHeader.PREFIX_BYTES, RecordHeader.claimedBytes(prefix));
        return RecordHeader.decode(view(offset, length), Address.of(segment, offset));
    }

    /** The offset of the first sound header after the given one, or the end of the file. */
    long nextHeaderAfter(long offset) throws IOException {
        for (long at = offset + 1; at + RecordHeader.PREFIX_BYTES <= sizeBytes; at++) {
            int index = load(at, Integer.BYTES);
            if (window.getInt(index) == RecordHeader.MAGIC && headerAt(at) != null) {
                return at;
            }
        }
        return sizeBytes;
    }

    /** Whether a piece's frames are all there, and as they were written. */
    boolean hasBody(StoredPiece stored, int bodySummary) throws IOException {
        if (Address.offset(stored.address()) + stored.recordBytes() > sizeBytes) {
            return false;
        }
        Piece piece = stored.piece();
        ByteBuffer table = ByteBuffer.allocate(FrameChecksums.tableBytes(piece));
        for (int frame = 0; frame < piece.frames(); frame++) {
            CRC32C crc = new CRC32C();
            crc.update(view(stored.frameOffset(frame), piece.frameLength(frame)));
            table.putInt((int) crc.getValue());
        }
        return new FrameChecksums(table.array()).summary() == bodySummary;
    }

    /** Shorter than asked at the end of the file. */
    private ByteBuffer view(long offset, int length) throws IOException {
        int available = (int) Math.min(length, sizeBytes - offset);
        return window.slice(load(offset, available), available);
    }

    /** Brings a range into the window, and returns where it starts there. */
    private int load(long offset, int length) throws IOException {
        if (offset < windowStart || offset + length > windowStart + window.limit()) {
            file.read(window.clear().limit((int) Math.min(window.capacity(), sizeBytes - offset)), offset);
            windowStart = offset;
        }
        return (int) (offset - windowStart);
    }
}
