package io.skerry.server.blob;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.CRC32C;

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
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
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
