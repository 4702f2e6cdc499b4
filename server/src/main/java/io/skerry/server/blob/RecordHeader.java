package io.skerry.server.blob;

import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What precedes a piece's frames in a segment. Its checksum also covers its address, so bytes inside a piece, or in
 * the wrong place, do not pass for a record. The first twelve bytes mean the same in every version.
 *
 * @param syncedOffset how much of the segment was durable when this was written: a witness for those bytes
 * @param bodySummary the summary of the frames as written. It differs from that of the piece's checksums only in a
 *     copy of a damaged piece, which can thus be told from a torn one.
 * @param stored absent in a mark, a record that is only a witness
 */
record RecordHeader(Id cluster, int syncedOffset, int bodySummary, @Nullable StoredPiece stored) {
    static final int MAGIC = 0x534B5052; // "SKPR"
    static final int PREFIX_BYTES = 12;
    static final int MARK_BYTES = PREFIX_BYTES + Id.BYTES + Integer.BYTES;

    private static final int VERSION = 1;
    private static final int PIECE_FIXED_BYTES = MARK_BYTES + 60;
    private static final int CHECKSUM_AT = 4;
    private static final int LENGTH_AT = 8;
    private static final int PIECE_LENGTH_AT = PIECE_FIXED_BYTES - 2 * Integer.BYTES;
    private static final int MARK = 0;
    private static final int PIECE = 1;

    static int headerBytes(Piece piece) {
        return PIECE_FIXED_BYTES + FrameChecksums.tableBytes(piece);
    }

    static int recordBytes(Piece piece) {
        return headerBytes(piece) + piece.length();
    }

    int recordBytes() {
        return stored == null ? MARK_BYTES : stored.recordBytes();
    }

    byte[] encode(long address) {
        int length = stored == null ? MARK_BYTES : headerBytes(stored.piece());
        ByteBuffer out = ByteBuffer.allocate(length).putInt(MAGIC).putInt(0).putShort((short) length)
                .put((byte) VERSION).put((byte) (stored == null ? MARK : PIECE));
        putId(out, cluster).putInt(syncedOffset);
        if (stored != null) {
            Piece piece = stored.piece();
            putId(out.putLong(piece.key().bucket()), piece.key().blob()).putInt(piece.key().number());
            putId(out, piece.chunk()).putLong(piece.epoch()).putInt(piece.length()).putInt(bodySummary);
            out.put(stored.checksums().table());
        }
        return out.putInt(CHECKSUM_AT, checksum(out, length, address)).array();
    }

    /** The length that a header with this prefix claims. */
    static int claimedBytes(ByteBuffer prefix) {
        return Short.toUnsignedInt(prefix.getShort(LENGTH_AT));
    }

    /** Reads the header at the start of the bytes, or returns null if there is no sound one. */
    static @Nullable RecordHeader decode(ByteBuffer in, long address) {
        int length = claimedBytes(in);
        if (in.getInt(0) != MAGIC || length < PREFIX_BYTES || length > in.limit()
                || in.getInt(CHECKSUM_AT) != checksum(in, length, address)) {
            return null;
        }
        in.position(LENGTH_AT + Short.BYTES);
        FormatException.checkVersion("segment record", Byte.toUnsignedInt(in.get()), VERSION);
        int kind = in.get();
        if (kind == MARK ? length != MARK_BYTES : (kind != PIECE || length < PIECE_FIXED_BYTES)) {
            return null;
        }
        Id cluster = getId(in);
        int syncedOffset = in.getInt();
        if (syncedOffset < 0 || syncedOffset > Address.offset(address)) {
            return null;
        }
        if (kind == MARK) {
            return new RecordHeader(cluster, syncedOffset, 0, null);
        }
        int pieceBytes = in.getInt(PIECE_LENGTH_AT);
        if (pieceBytes < 0 || pieceBytes > Piece.MAX_FRAMES * Piece.FRAME_BYTES) {
            return null;
        }
        Piece piece = new Piece(new PieceKey(in.getLong(), getId(in), in.getInt()), getId(in), in.getLong(),
                in.getInt());
        if (length != headerBytes(piece)) {
            return null;
        }
        int bodySummary = in.getInt();
        byte[] table = new byte[FrameChecksums.tableBytes(piece)];
        in.get(table);
        return new RecordHeader(cluster, syncedOffset, bodySummary,
                new StoredPiece(piece, address, new FrameChecksums(table)));
    }

    private static int checksum(ByteBuffer header, int length, long address) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(0, address));
        crc.update(header.slice(LENGTH_AT, length - LENGTH_AT));
        return (int) crc.getValue();
    }

    private static ByteBuffer putId(ByteBuffer out, Id id) {
        return out.putLong(id.high()).putLong(id.low());
    }

    private static Id getId(ByteBuffer in) {
        return new Id(in.getLong(), in.getLong());
    }
}
