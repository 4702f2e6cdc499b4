package io.skerry.api;

import org.jspecify.annotations.Nullable;

/** A part as the uploader remembers it. The ETag is unquoted. */
public record CompletedPart(int number, String etag, @Nullable Checksum checksum) {}
