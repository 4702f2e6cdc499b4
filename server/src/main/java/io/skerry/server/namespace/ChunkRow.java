package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * A chunk, and how many slices name it.
 *
 * @param garbageNumber at count 0, the place in the garbage queue of the item that may drop this row. An older item
 *        for a chunk that was used again meanwhile must not cut the new wait short.
 */
public record ChunkRow(long references, long garbageNumber, Blob blob) {
    private static final int FORMAT = 1;

    void write(Encoder out) {
        out.tag(FORMAT).number(references).number(garbageNumber).with(blob, Blob::write);
    }

    static ChunkRow read(Decoder in) {
        in.version("chunk row", FORMAT);
        return new ChunkRow(in.number(), in.number(), Blob.read(in));
    }
}
