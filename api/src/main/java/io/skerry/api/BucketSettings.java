package io.skerry.api;

/**
 * What is chosen when a bucket is created.
 *
 * @param dedup whether equal chunks within the bucket are stored once
 */
public record BucketSettings(boolean dedup) {
    public static final BucketSettings DEFAULT = new BucketSettings(false);
}
