package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/** The totals that limits are checked against, and the last bucket id given out. */
record Counts(long lastBucketId, int buckets, int accessKeys) {
    static final Counts ZERO = new Counts(0, 0, 0);

    private static final int FORMAT = 1;

    void write(Encoder out) {
        out.tag(FORMAT).number(lastBucketId).number(buckets).number(accessKeys);
    }

    static Counts read(Decoder in) {
        in.version("control counts row", FORMAT);
        return new Counts(in.number(), in.count(), in.count());
    }
}
