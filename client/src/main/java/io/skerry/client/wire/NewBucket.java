package io.skerry.client.wire;

import io.skerry.api.BucketSettings;

/** The argument of {@link Operation#CREATE_BUCKET}. */
public record NewBucket(String name, BucketSettings settings) {}
