package io.skerry.server.pieces;

import io.skerry.server.cluster.Site;
import io.skerry.server.namespace.Blob;

/** A piece that a read may use, and where it is. */
record Source(Blob.Placement placed, Site site, Standing standing) {
    /** From the best to the last resort. */
    enum Standing {
        LOCAL,
        REMOTE,
        SLOW,
        STALLED,
        DOUBTFUL
    }

    int number() {
        return placed.number();
    }

    boolean isPrompt() {
        return standing.compareTo(Standing.SLOW) < 0;
    }
}
