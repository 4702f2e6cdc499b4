package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;

/** Reads commands back, for tests that watch a shard's log. */
public final class Commands {
    private Commands() {}

    public static ShardCommand decode(byte[] encoded) {
        return CommandCodec.read(new Decoder(encoded, Long.BYTES));
    }
}
