package io.skerry.api;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a body before it arrives.
 *
 * @param size its length in bytes, or {@link #UNKNOWN_SIZE}
 * @param md5 whether the ETag must be the body's MD5. Without it the ETag is opaque and ends in {@code -1}, so that
 *        no client takes it for one. Parts of an upload always get an MD5.
 * @param checksum a checksum to compute and store with the body
 */
public record BodyOptions(long size, boolean md5, @Nullable ChecksumAlgorithm checksum) {
    public static final long UNKNOWN_SIZE = -1;
}
