package io.skerry.api.gateway;

import org.jspecify.annotations.Nullable;

/**
 * What a gateway knows of a request, for the conditions of a policy: {@code aws:sourceip},
 * {@code aws:securetransport}, {@code aws:referer}, {@code aws:useragent}, {@code s3:authtype},
 * {@code s3:signatureversion}, {@code s3:signatureage} and the {@code s3:x-amz-} headers. What a call's arguments say,
 * the store works out by itself. It asks only while a call runs, and only for what a policy names.
 */
@FunctionalInterface
public interface Facts {
    Facts NONE = key -> null;
    /** For the audit trail, and no condition key: how the request came, such as {@code s3}. */
    String PROTOCOL = "skerry:protocol";
    /** For the audit trail too: the id that the client was given for the request. */
    String REQUEST = "skerry:request";

    /** The value of a condition key, which is given in lower case, or null if the request has none. */
    @Nullable
    String get(String key);
}
