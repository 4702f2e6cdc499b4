package io.skerry.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An object's description.
 *
 * @param etag without quotes
 * @param parts the number of parts it was assembled from, or 0
 */
public record ObjectInfo(String key, long size, String etag, Instant modified, ObjectMetadata metadata,
        @Nullable Checksum checksum, int parts, ObjectStatus status) {}
