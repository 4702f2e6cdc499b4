package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A new use of a chunk.
 *
 * @param blob a sealing that was just written, or null if the chunk is stored already
 */
public record Reference(Slice slice, @Nullable Blob blob) {
    void write(Encoder out) {
        out.with(slice, Slice::write).optional(blob, Blob::write);
    }

    static Reference read(Decoder in) {
        return new Reference(Slice.read(in), in.optional(Blob::read));
    }
}
