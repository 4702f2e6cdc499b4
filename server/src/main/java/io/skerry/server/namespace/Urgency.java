package io.skerry.server.namespace;

import io.skerry.api.Protection;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * A lane of the repair queue.
 *
 * @param spares how many more nodes its chunks could lose: -1 if they have lost too many
 */
public record Urgency(int spares) implements Comparable<Urgency> {
    public static Urgency of(int spares) {
        return new Urgency(Math.clamp(spares, -1, Protection.MAX_SPARE_PIECES));
    }

    /** The most urgent comes first. */
    @Override
    public int compareTo(Urgency other) {
        return Integer.compare(spares, other.spares);
    }

    void write(Encoder out) {
        out.tag(spares + 1);
    }

    static Urgency read(Decoder in) {
        return new Urgency(in.tag() - 1);
    }
}
