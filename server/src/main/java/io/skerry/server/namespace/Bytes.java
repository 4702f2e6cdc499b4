package io.skerry.server.namespace;

import io.skerry.server.codec.Encoder;
import java.util.Arrays;

/** Keys and names are handled as UTF-8 bytes, whose unsigned order is S3's. */
final class Bytes {
    static final byte[] EMPTY = {};

    private Bytes() {}

    static boolean startsWith(byte[] bytes, byte[] prefix) {
        return bytes.length >= prefix.length && Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length);
    }

    static byte[] from(byte[] bytes, int start) {
        return Arrays.copyOfRange(bytes, start, bytes.length);
    }

    static byte[] concat(byte[] first, byte[] second) {
        return new Encoder(first.length + second.length).raw(first).raw(second).toBytes();
    }

    /** The least sequence that sorts after this one. */
    static byte[] successor(byte[] bytes) {
        return Arrays.copyOf(bytes, bytes.length + 1);
    }

    static boolean isDirectory(byte[] name) {
        return name[name.length - 1] == '/';
    }

    /** The name that starts there in a key: up to and including the next slash, or else to the end. */
    static byte[] nameAt(byte[] key, int start) {
        int end = start;
        while (end < key.length && key[end] != '/') {
            end++;
        }
        return Arrays.copyOfRange(key, start, Math.min(end + 1, key.length));
    }
}
