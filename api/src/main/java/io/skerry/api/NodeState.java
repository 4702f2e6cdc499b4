package io.skerry.api;

/** A node's standing in its cluster, which changes far more slowly than whether it answers. */
public enum NodeState {
    ACTIVE,
    /** It was down for so long that what it held is rebuilt elsewhere. It is active again once it answers. */
    DEAD,
    /** Its data and its votes are moving to other nodes. */
    DRAINING,
    /** The cluster needs nothing that it holds. */
    DRAINED,
    /** It has left for good. */
    REMOVED
}
