package io.skerry.api.gateway;

import io.skerry.api.Credentials;
import java.time.Instant;

/** A key that works only together with its token, and only while the key that it was made from does. */
public record TemporaryKey(Credentials credentials, String token, Instant expires) {
    @Override
    public String toString() {
        return "TemporaryKey[" + credentials.accessKey() + "]";
    }
}
