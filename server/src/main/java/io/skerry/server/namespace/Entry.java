package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * What a name in a directory leads to.
 *
 * @param cookie its place in the order of creation, which outlives changes around it and a swap of its inode
 */
record Entry(long inode, long cookie) {
    void write(Encoder out) {
        out.number(inode).number(cookie);
    }

    static Entry read(Decoder in) {
        return new Entry(in.number(), in.number());
    }
}
