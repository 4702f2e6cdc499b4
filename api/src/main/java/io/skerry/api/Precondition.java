package io.skerry.api;

import org.jspecify.annotations.Nullable;

/**
 * What must be true of a key in the step that changes it; otherwise the change is refused with
 * {@link Refusal#PRECONDITION_FAILED}.
 *
 * @param ifMatch the ETag, unquoted, that the object must have, or {@code *} for any. A write to a missing key is
 *        then refused with {@link Refusal#NO_SUCH_KEY}.
 * @param ifAbsent whether the key must not exist
 */
public record Precondition(@Nullable String ifMatch, boolean ifAbsent) {
    public static final Precondition NONE = new Precondition(null, false);
    public static final Precondition ABSENT = new Precondition(null, true);

    public static Precondition matching(String etag) {
        return new Precondition(etag, false);
    }
}
