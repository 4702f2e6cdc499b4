package io.skerry.client.wire;

/**
 * A bucket's id, and the node that leads its shard.
 *
 * @param earliestMillis no request is to be dated before this, whatever a node's clock says. It is 0 unless some clock
 *        is or was wrong.
 */
public record BucketPlace(long id, Member leader, long earliestMillis) {}
