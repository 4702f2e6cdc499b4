package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * Where a bucket stands in an attempt to destroy its tenant.
 *
 * @param nextInode where the search for locked versions goes on
 */
record Doom(long attempt, Stage stage, long nextInode) {
    /** Stored by name. */
    enum Stage {
        SEARCHING,
        CLEARED,
        SPARED
    }

    /** Nothing can be locked behind the search, so what it has found stays true. */
    boolean barsLocks() {
        return stage != Stage.SPARED;
    }

    void write(Encoder out) {
        out.number(attempt).named(stage).number(nextInode);
    }

    static Doom read(Decoder in) {
        return new Doom(in.number(), in.named(Stage.class), in.number());
    }
}
