package io.skerry.server.cluster;

/** How much clients have asked of a node in the last seconds. Heartbeats carry its position. */
public enum ClientLoad {
    NONE,
    LIGHT,
    HEAVY
}
