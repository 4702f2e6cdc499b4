package io.skerry.client.wire;

import io.skerry.api.DeviceClass;
import io.skerry.api.Protection;
import org.jspecify.annotations.Nullable;

/** The argument of {@link Operation#CHANGE_BUCKET}. A null setting stays as it is. */
public record BucketChange(String name, @Nullable Protection protection, @Nullable DeviceClass deviceClass) {}
