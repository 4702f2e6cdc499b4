package io.skerry.server.namespace;

import io.skerry.server.codec.Id;
import org.jspecify.annotations.Nullable;

/** A chunk's row with its id. */
public record Chunk(Id id, ChunkRow row) {
    /** Where a walk through all chunks starts. */
    public static final Id FIRST = new Id(0, 0);

    /** Ids are spread evenly, so one says how far a walk has got. Only the end, null, gives 1. */
    static double fractionBefore(@Nullable Id next) {
        return next == null ? 1 : (next.high() >>> 32) / 0x1p32;
    }

    public Blob blob() {
        return row.blob();
    }
}
