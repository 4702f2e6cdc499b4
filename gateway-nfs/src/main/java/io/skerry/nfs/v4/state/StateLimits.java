package io.skerry.nfs.v4.state;

/** How much one gateway remembers. All of it together must fit in 160 MiB of heap. */
public final class StateLimits {
    /** With those that have yet to create a session. */
    public static final int CLIENTS = 4096;
    public static final int SESSIONS = 4096;
    public static final int SESSIONS_PER_CLIENT = 16;
    /** The slots of a session, while there are fewer than {@link #WIDE_SESSIONS}. */
    public static final int SLOTS = 64;
    public static final int WIDE_SESSIONS = 128;
    /** The slots of any further session. */
    public static final int FEW_SLOTS = 4;
    public static final int CACHED_REPLY_BYTES = 2560;
    public static final int OPERATIONS_PER_COMPOUND = 64;
    /** Opens, lock owners and layouts. One whose owner has a name over {@link #SHORT_OWNER_BYTES} counts twice. */
    public static final int STATEIDS = 65_536;
    public static final int STATEIDS_PER_CLIENT = 32_768;
    public static final int SHORT_OWNER_BYTES = 128;
    /** The ids of other gateways' clients that are remembered as having been shown here. */
    public static final int PRESENTED_IDS = 16_384;

    private StateLimits() {}
}
