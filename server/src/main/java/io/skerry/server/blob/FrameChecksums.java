package io.skerry.server.blob;

import io.skerry.server.codec.Crc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/** The CRC32C of each frame of a piece, four big-endian bytes each. */
final class FrameChecksums {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] table;

    FrameChecksums(byte[] table) {
        this.table = table;
    }

    static FrameChecksums of(Piece piece, List<byte[]> frames) {
        byte[] table = new byte[tableBytes(piece)];
        for (int frame = 0; frame < piece.frames(); frame++) {
            INTS.set(table, frame * Integer.BYTES, crc(frames.get(frame), piece.frameLength(frame)));
        }
        return new FrameChecksums(table);
    }

    static int tableBytes(Piece piece) {
        return piece.frames() * Integer.BYTES;
    }

    static int crc(byte[] bytes, int length) {
        return (int) Crc.of(bytes, 0, length);
    }

    boolean matches(int frame, byte[] bytes, int length) {
        return (int) INTS.get(table, frame * Integer.BYTES) == crc(bytes, length);
    }

    /** One checksum for the whole piece. */
    int summary() {
        return crc(table, table.length);
    }

    byte[] table() {
        return table;
    }
}
