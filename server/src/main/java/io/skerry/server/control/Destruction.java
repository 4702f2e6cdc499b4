package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * How far the destruction of a tenant has got. Meanwhile it can be given no bucket or key.
 *
 * @param attempt later attempts, on any tenant, have higher numbers
 */
public record Destruction(long attempt, Phase phase) {
    /** Stored by name. */
    public enum Phase {
        /** Its buckets are being closed to new locks, and searched for old ones. Nothing has been destroyed. */
        CHECKING,
        /** A lock was found, and its buckets are being opened again. */
        SPARING,
        /** None was found, and there is no way back. */
        DESTROYING
    }

    void write(Encoder out) {
        out.number(attempt).named(phase);
    }

    static Destruction read(Decoder in) {
        return new Destruction(in.number(), in.named(Phase.class));
    }
}
