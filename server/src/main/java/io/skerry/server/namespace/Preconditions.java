package io.skerry.server.namespace;

import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import org.jspecify.annotations.Nullable;

/** Decides a {@link Precondition} against the object that a key has. */
public final class Preconditions {
    private Preconditions() {}

    public static void check(Precondition precondition, @Nullable StoredObject current) {
        String etag = precondition.ifMatch();
        if (current == null) {
            if (etag != null) {
                throw BucketView.noSuchKey();
            }
        } else if (precondition.ifAbsent()) {
            throw new StoreException(Refusal.PRECONDITION_FAILED, "The key exists already");
        } else if (etag != null && !etag.equals("*") && !etag.equals(current.description().etag())) {
            throw new StoreException(Refusal.PRECONDITION_FAILED, "The object has another ETag");
        }
    }
}
