package io.skerry.api;

import java.util.List;

/** Running the store. All calls but {@link #status} are the root key's alone, and refuse others with DENIED. */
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

    /**
     * Starts to move a node's data and votes to the others. It serves on meanwhile.
     *
     * @param node its id, the start of its id, or its address. Anything else is {@link Refusal#INVALID_ARGUMENT}.
     * @return its id
     */
    String drainNode(String node);

    /** Calls a drain off, so that the node takes its share again. Returns its id. */
    String resumeNode(String node);

    /**
     * Takes a node out of the cluster for good, and returns its id. It must be drained, or else down.
     *
     * @param force remove a node that is down even if it may hold the only copy of something
     */
    String removeNode(String node, boolean force);

    /** Starts to move a bucket's metadata to another shard. It stays in use. {@link #status} shows the end. */
    void moveBucket(String bucket, int shard);

    /** Starts a scrub from the beginning, and returns its number. {@link #status} shows its progress. */
    long startScrub();
}
