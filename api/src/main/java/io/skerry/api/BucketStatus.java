package io.skerry.api;

/**
 * How safe a bucket is. The counts of nodes that it may lose are lower bounds, and -1 where some of it may be out of
 * reach now.
 *
 * @param movingTo the shard that it is moving to, or 0
 * @param rescanned how much of it, from 0 to 1, has been checked since the members or its settings last changed
 * @param repairsQueued the chunks that wait to be rebuilt, moved or converted
 */
public record BucketStatus(String name, BucketSettings settings, int shard, int movingTo, int dataSurvives,
        int metadataSurvives, double rescanned, long repairsQueued) {
    /** How many more nodes may be lost with all of the bucket still readable. */
    public int survives() {
        return Math.min(dataSurvives, metadataSurvives);
    }
}
