package io.skerry.system.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.internal.Digests;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** Bytes that can be made again from their name, and so check themselves. They are letters, to suit any client. */
final class Text {
    private Text() {}

    static byte[] of(String name, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(ByteBuffer.wrap(Digests.sha256().digest(name.getBytes(UTF_8))).getLong()).nextBytes(bytes);
        for (int at = 0; at < length; at++) {
            bytes[at] = (byte) ('a' + (bytes[at] & 15));
        }
        return bytes;
    }
}
