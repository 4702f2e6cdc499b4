package io.skerry.api;

import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.StorageClass;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished multipart upload.
 *
 * @param owner of the object that it will become: null for the bucket's tenant
 */
public record UploadInfo(String key, String id, Instant created, @Nullable ChecksumPlan checksum,
        @Nullable String owner, StorageClass storageClass, Encryption encryption) {}
