package io.skerry.client.wire;

/** The argument of {@link Operation#MOVE_BUCKET}. */
public record BucketMove(String name, int shard) {}
