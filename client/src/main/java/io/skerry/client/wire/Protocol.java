package io.skerry.client.wire;

/** The native protocol's version and limits. */
public final class Protocol {
    public static final int VERSION = 1;
    /** The largest frame from a peer that has not yet proved the secret. */
    public static final int HANDSHAKE_FRAME_BYTES = 512;
    public static final int CALL_FRAME_BYTES = 64 << 10;
    /** Has room for the longest listing of buckets or keys, and for the status of the largest cluster. */
    public static final int REPLY_FRAME_BYTES = 16 << 20;
    /** Unanswered calls on one connection. */
    public static final int CALLS_IN_FLIGHT = 64;
    public static final int HANDSHAKE_SECONDS = 10;

    private Protocol() {}
}
