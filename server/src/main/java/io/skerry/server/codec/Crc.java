package io.skerry.server.codec;

import java.util.zip.CRC32C;

/** CRC32C, and the eight bytes of it that end a node's small files. */
public final class Crc {
    private Crc() {}

    public static long of(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return crc.getValue();
    }

    public static byte[] appendedTo(byte[] body) {
        return new Encoder(body.length + Long.BYTES).raw(body).fixed(of(body, 0, body.length)).toBytes();
    }

    /** Whether the bytes are as {@link #appendedTo} gave them. */
    public static boolean isSound(byte[] bytes) {
        int end = bytes.length - Long.BYTES;
        return end > 0 && new Decoder(bytes, end).fixed() == of(bytes, 0, end);
    }
}
