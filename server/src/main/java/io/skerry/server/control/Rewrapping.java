package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * A row's key under a newer parent. It is taken only if the row still holds {@code before}, so it cannot undo a later
 * rotation, or reach another row of that name.
 *
 * @param name of the bucket, the access key or the named key, or else the tenant's again
 */
@SuppressWarnings("ArrayRecordComponent")
public record Rewrapping(Kind kind, String tenant, String name, byte[] before, byte[] after) {
    /** As many as fit a command, with the longest names and secrets. */
    public static final int PER_COMMAND = 256;

    /** Sent by name. */
    public enum Kind {
        TENANT,
        BUCKET,
        ACCESS_KEY,
        NAMED_KEY
    }

    void write(Encoder out) {
        out.named(kind).text(tenant).text(name).bytes(before).bytes(after);
    }

    static Rewrapping read(Decoder in) {
        return new Rewrapping(in.named(Kind.class), in.text(), in.text(), in.bytes(), in.bytes());
    }
}
