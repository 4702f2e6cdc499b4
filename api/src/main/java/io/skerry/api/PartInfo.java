package io.skerry.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An uploaded part. Its ETag is its MD5, unquoted. */
public record PartInfo(int number, long size, String etag, Instant modified, @Nullable Checksum checksum) {}
