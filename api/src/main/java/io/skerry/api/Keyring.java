package io.skerry.api;

import java.util.Optional;

/** How a gateway gets from an access key to the store as that key's holder sees it. */
public interface Keyring {
    /** Finds a key. The gateway must verify that the request proves the secret before it uses the store. */
    Optional<Caller> find(String accessKey);
}
