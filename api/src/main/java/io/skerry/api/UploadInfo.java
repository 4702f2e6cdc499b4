package io.skerry.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An unfinished multipart upload. */
public record UploadInfo(String key, String id, Instant created, @Nullable ChecksumPlan checksum) {}
