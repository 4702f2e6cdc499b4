package io.skerry.server.codec;

import java.security.SecureRandom;
import java.util.HexFormat;

/** 128 random or hashed bits that name a cluster, node, chunk, blob or stream. */
public record Id(long high, long low) {
    public static final int BYTES = 16;

    private static final SecureRandom RANDOM = new SecureRandom();

    public static Id random() {
        byte[] bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return of(bytes);
    }

    /** From the first 16 bytes. */
    public static Id of(byte[] bytes) {
        return new Decoder(bytes).id();
    }

    public byte[] toBytes() {
        return new Encoder(BYTES).id(this).toBytes();
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(toBytes());
    }
}
