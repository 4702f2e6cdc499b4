package io.skerry.api;

import java.util.List;

/** Running the store. Calls about keys are the root key's alone, and refuse others with {@link Refusal#DENIED}. */
public interface Admin {
    /** The tenant that every cluster starts with. */
    String DEFAULT_TENANT = "default";

    ClusterStatus status();

    /** Makes a key for a tenant. This is the only time that its secret is shown. */
    Credentials createKey(String tenant);

    /** All keys, by access key. */
    List<KeyInfo> listKeys();

    /** Revokes a key at once, or refuses with {@link Refusal#NO_SUCH_ACCESS_KEY}. The root key cannot be deleted. */
    void deleteKey(String accessKey);
}
