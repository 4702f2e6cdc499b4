package io.skerry.api;

import org.jspecify.annotations.Nullable;

/** The place of a part within its object. */
public record PartRange(long offset, long length, @Nullable Checksum checksum) {}
