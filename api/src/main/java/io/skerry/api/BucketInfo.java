package io.skerry.api;

import java.time.Instant;

/** A bucket, with the number of its objects and the sum of their sizes. */
public record BucketInfo(String name, String tenant, Instant created, BucketSettings settings, long objects,
        long bytes) {}
