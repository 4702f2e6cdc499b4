package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import org.jspecify.annotations.Nullable;

/**
 * How far a bucket's chunks have been checked against where their pieces belong.
 *
 * @param generation the one that they are being checked against. A blob that arrives from an earlier one is queued.
 * @param next the first chunk id that is still to be checked, or null if all have been
 * @param finished the generation of the last rescan that reached the end
 * @param spares how many nodes every chunk could then lose, unless it was queued
 */
public record Rescan(long generation, @Nullable Id next, long finished, int spares) {
    /** From 0 to 1, for the generation that now applies. */
    public double progress(long wanted) {
        return generation < wanted ? 0 : Chunk.fractionBefore(next);
    }

    void write(Encoder out) {
        out.number(generation).optional(next, (id, to) -> to.id(id)).number(finished).number(spares);
    }

    static Rescan read(Decoder in) {
        return new Rescan(in.number(), in.optional(Decoder::id), in.number(), in.count());
    }
}
