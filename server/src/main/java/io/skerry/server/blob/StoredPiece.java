package io.skerry.server.blob;

/** A piece, where its record starts, and what its frames must add up to. */
record StoredPiece(Piece piece, long address, FrameChecksums checksums) {
    PieceKey key() {
        return piece.key();
    }

    int segment() {
        return Address.segment(address);
    }

    int recordBytes() {
        return RecordHeader.recordBytes(piece);
    }

    long frameOffset(int frame) {
        return Address.offset(address) + RecordHeader.headerBytes(piece) + (long) frame * Piece.FRAME_BYTES;
    }
}
