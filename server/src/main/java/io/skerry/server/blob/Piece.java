package io.skerry.server.blob;

import io.skerry.server.codec.Id;
import java.util.Objects;

/** A copy or coded part of a blob, stamped with the write epoch in which it was placed. */
public record Piece(PieceKey key, Id chunk, long epoch, int length) {
    public static final int MAX_FRAMES = 128;

    /** A sealed frame, and the unit of checksums and reads. */
    static final int FRAME_BYTES = 65552;

    public Piece {
        if (length < 0 || length > MAX_FRAMES * FRAME_BYTES) {
            throw new IllegalArgumentException(
                    "A piece holds up to " + MAX_FRAMES + " frames, not " + length + " bytes");
        }
    }

    public int frames() {
        return Math.ceilDiv(length, FRAME_BYTES);
    }

    public int frameLength(int frame) {
        return Math.min(FRAME_BYTES, length - Objects.checkIndex(frame, frames()) * FRAME_BYTES);
    }
}
