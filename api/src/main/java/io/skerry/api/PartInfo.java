package io.skerry.api;

import io.skerry.api.setting.Encryption;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An uploaded part. Its ETag is unquoted, and is its MD5 unless it is sealed under a customer key. */
public record PartInfo(int number, long size, String etag, Instant modified, @Nullable Checksum checksum,
        Encryption encryption) {}
