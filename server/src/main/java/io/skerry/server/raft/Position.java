package io.skerry.server.raft;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.kv.Rows;

/** The place of an entry in a log. */
record Position(long term, long index) {
    /** Before the first entry, whose index is 0. */
    static final Position START = new Position(0, -1);

    private static final int VERSION = 1;

    /** The last entry whose changes the rows hold. */
    static Position appliedTo(Rows rows) {
        byte[] row = rows.get(GroupKeys.APPLIED);
        if (row == null) {
            return START;
        }
        Decoder in = new Decoder(row).version("metadata database", VERSION);
        return new Position(in.number(), in.number());
    }

    byte[] encode() {
        return new Encoder(21).tag(VERSION).number(term).number(index).toBytes();
    }
}
