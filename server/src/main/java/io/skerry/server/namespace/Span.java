package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/** A part at its place in a completed object. */
public record Span(long offset, PartRow part) {
    void write(Encoder out) {
        out.with(part, PartRow::write).number(offset);
    }

    static Span read(Decoder in) {
        PartRow part = PartRow.read(in);
        return new Span(in.number(), part);
    }
}
