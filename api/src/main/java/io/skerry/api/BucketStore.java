package io.skerry.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Buckets. Each call is atomic. */
public interface BucketStore {
    /** Refuses with {@link Refusal#BUCKET_EXISTS} or {@link Refusal#INVALID_BUCKET_NAME}. */
    BucketInfo create(String name, BucketSettings settings);

    /** Refuses with {@link Refusal#NO_SUCH_BUCKET}, as every call that names a missing bucket does. */
    BucketInfo get(String name);

    /** Changes the settings that are not null. What the bucket holds is converted in the background. */
    BucketInfo change(String name, @Nullable Protection protection, @Nullable DeviceClass deviceClass);

    /** All buckets, by name. */
    List<BucketInfo> list();

    /** Deletes a bucket and its unfinished uploads, or refuses with {@link Refusal#BUCKET_NOT_EMPTY}. */
    void delete(String name);
}
