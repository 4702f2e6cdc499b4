package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A new use of a chunk.
 *
 * @param blob a sealing that was just written, or null if the chunk is stored already
 * @param settledIn the generation in which the blob's pieces are all where they belong, or {@link #UNSETTLED}
 */
public record Reference(Slice slice, @Nullable Blob blob, long settledIn) {
    /** Below every generation. */
    public static final long UNSETTLED = 0;

    public static Reference toStored(Slice slice) {
        return new Reference(slice, null, UNSETTLED);
    }

    void write(Encoder out) {
        out.with(slice, Slice::write).optional(blob, Blob::write).number(settledIn);
    }

    static Reference read(Decoder in) {
        return new Reference(Slice.read(in), in.optional(Blob::read), in.number());
    }
}
