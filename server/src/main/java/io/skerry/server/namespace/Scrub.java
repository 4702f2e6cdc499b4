package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import org.jspecify.annotations.Nullable;

/**
 * How far a bucket has got with a scrub, and what that has found.
 *
 * @param next the first chunk id that is still to be read, or null if all have been
 */
public record Scrub(long number, @Nullable Id next, long checkedBytes, long damagedPieces, long skippedPieces) {
    public static Scrub finished(long number) {
        return new Scrub(number, null, 0, 0, 0);
    }

    /** Itself, or the start of a later scrub if that is the one wanted. */
    public Scrub towards(long wanted) {
        return number < wanted ? new Scrub(wanted, Chunk.FIRST, 0, 0, 0) : this;
    }

    public double progress() {
        return Chunk.fractionBefore(next);
    }

    void write(Encoder out) {
        out.number(number).optional(next, (id, to) -> to.id(id)).number(checkedBytes).number(damagedPieces)
                .number(skippedPieces);
    }

    static Scrub read(Decoder in) {
        return new Scrub(in.number(), in.optional(Decoder::id), in.number(), in.number(), in.number());
    }
}
