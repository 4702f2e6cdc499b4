package io.skerry.server.endpoint;

import io.skerry.api.file.Leases;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.Keyring;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.ClusterMap;
import io.skerry.server.store.Bucket;

/** The node behind a native endpoint. Each method may block. */
public interface Host {
    Keyring keyring();

    /** Those that count against a tenant's share. */
    Leases leasesOf(String tenant);

    /** The members, as far as this node knows, even if it is cut off. */
    ClusterMap map();

    /** The node's clock, by which requests are dated. */
    long millis();

    Bucket bucket(String name);

    /** Refuses with NO_SUCH_BUCKET. */
    Bucket bucket(long id);

    /** Refuses with DENIED unless there is some change that the key may make in the bucket. */
    void checkMayChange(String accessKey, Facts facts, Bucket bucket);

    /** Refuses any key but a root key with DENIED. */
    Backups backups(String accessKey);

    String clusterSecret();

    /** What a joining node needs, once it has proved the cluster secret. At most 4 MiB. */
    byte[] welcome();
}
