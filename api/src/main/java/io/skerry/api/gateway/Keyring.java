package io.skerry.api.gateway;

import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a gateway gets from an access key to the store as that key's holder sees it. */
public interface Keyring {
    /**
     * Finds a key that is neither disabled nor expired. The gateway must verify that the request proves the secret
     * before it uses the store.
     */
    Optional<Caller> find(String accessKey);

    /** The same for a {@link TemporaryKey}. Refuses with {@link Refusal#INVALID_TOKEN} or {@link Refusal#EXPIRED_TOKEN}. */
    Caller findTemporary(String accessKey, String token);

    /**
     * Makes a temporary key from a lasting one, whose secret the gateway has seen proved. It may do what both that key
     * and the policy allow, and never has the root key's rights.
     *
     * @param lifetime from {@link Limits#SHORTEST_SESSION} to {@link Limits#LONGEST_SESSION}
     */
    TemporaryKey issueTemporary(String accessKey, Facts facts, Duration lifetime, @Nullable String policy);

    /** The store for a request that is not signed. */
    Store anonymous(Facts facts);

    /** From this node's memory. Refuses with {@link Refusal#NO_SUCH_BUCKET}. */
    BucketProfile profileOf(String bucket);
}
