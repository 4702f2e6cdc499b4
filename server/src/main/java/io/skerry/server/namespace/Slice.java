package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/** A run of a chunk's plain bytes. Never empty. */
public record Slice(Id chunk, int offset, int length) {
    /** What is left after skipping some bytes, up to a length. */
    public Slice cut(long skip, long most) {
        return new Slice(chunk, offset + (int) skip, (int) Math.min(length - skip, most));
    }

    void write(Encoder out) {
        out.id(chunk).number(offset).number(length);
    }

    static Slice read(Decoder in) {
        return new Slice(in.id(), in.count(), in.count());
    }
}
