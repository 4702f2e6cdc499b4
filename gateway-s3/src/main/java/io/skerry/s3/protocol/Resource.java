package io.skerry.s3.protocol;

/** What a request is about: the service (both parts empty), a bucket (no key) or an object. */
public record Resource(String bucket, String key) {
    /** Reads {@code /bucket/key}. Every slash after the second belongs to the key. */
    public static Resource ofPath(String path) {
        int slash = path.indexOf('/', 1);
        if (slash == 1) {
            throw S3Error.INVALID_BUCKET_NAME.because("The bucket's name is empty.");
        }
        return slash < 0
                ? new Resource(path.substring(1), "")
                : new Resource(path.substring(1, slash), path.substring(slash + 1));
    }
}
