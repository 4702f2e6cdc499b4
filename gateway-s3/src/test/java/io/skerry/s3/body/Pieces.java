package io.skerry.s3.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Bodies in memory. */
public final class Pieces {
    private Pieces() {}

    /** A body that arrives so many bytes at a time. */
    public static ByteSource of(byte[] body, int pieceBytes) {
        ByteBuffer all = ByteBuffer.wrap(body);
        return () -> {
            int length = Math.min(pieceBytes, all.remaining());
            all.position(all.position() + length);
            return length == 0 ? null : all.slice(all.position() - length, length);
        };
    }

    /** One character for each byte. */
    public static String drain(ByteSource source) throws IOException {
        StringBuilder text = new StringBuilder();
        for (ByteBuffer piece = source.read(); piece != null; piece = source.read()) {
            if (!piece.hasRemaining()) {
                throw new AssertionError("An empty piece");
            }
            text.append(ISO_8859_1.decode(piece));
        }
        return text.toString();
    }
}
