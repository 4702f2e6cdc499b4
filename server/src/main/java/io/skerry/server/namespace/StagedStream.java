package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/** A stream that a node is still writing. That node discards it if the write is given up. */
public record StagedStream(Id stream, Id node, long length) {
    private static final int FORMAT = 1;

    void write(Encoder out) {
        out.tag(FORMAT).id(stream).id(node).number(length);
    }

    static StagedStream read(Decoder in) {
        in.version("staged stream row", FORMAT);
        return new StagedStream(in.id(), in.id(), in.number());
    }
}
