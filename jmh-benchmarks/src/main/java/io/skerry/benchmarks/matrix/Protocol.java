package io.skerry.benchmarks.matrix;

import java.util.Locale;

/** A way to a server. */
public enum Protocol {
    IN_PROCESS,
    NATIVE,
    S3,
    NFS3,
    NFS41,
    PNFS,
    FUSE;

    /** A node in this process is alone, and a node that is alone grants no layouts. */
    int nodes(int wanted) {
        return switch (this) {
            case IN_PROCESS -> 1;
            case PNFS -> wanted == 1 ? 3 : wanted;
            case NATIVE, S3, NFS3, NFS41, FUSE -> wanted;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
