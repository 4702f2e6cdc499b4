package io.skerry.client.wire;

/** The argument of {@link Operation#REMOVE_NODE}. */
public record NodeRemoval(String node, boolean force) {}
