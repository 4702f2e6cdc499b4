package io.skerry.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.internal.Digests;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.NamedKeyRecord;
import io.skerry.server.control.SavedControl;
import io.skerry.server.control.TenantRecord;
import io.skerry.server.crypto.BadSealException;
import java.security.MessageDigest;

/** The keys of the cluster that a backup was taken of. */
public final class BackupKeys {
    private final SavedControl saved;
    private final KeyHierarchy keys;

    private BackupKeys(SavedControl saved, KeyHierarchy keys) {
        this.saved = saved;
        this.keys = keys;
    }

    /** Throws {@link BadSealException} unless the secret is the one that the cluster had at the time. */
    public static BackupKeys open(SavedControl saved, String clusterSecret) {
        return new BackupKeys(saved, KeyHierarchy.unlock(saved.cluster(), clusterSecret));
    }

    public byte[] repositoryKey() {
        return repositoryKey(keys, saved.cluster());
    }

    /** Derived from the key of file handles, because that is the cluster's for life. */
    static byte[] repositoryKey(KeyHierarchy keys, ClusterRecord cluster) {
        MessageDigest digest = Digests.sha256();
        digest.update("backup repository".getBytes(UTF_8));
        return digest.digest(keys.handleKey(cluster));
    }

    byte[] rewrap(AccessKeyRecord key, KeyHierarchy to, TenantRecord tenant) {
        return to.wrapSecret(tenant, keys.credentials(saved.tenant(key.tenant()), key));
    }

    NamedKeyRecord rewrap(NamedKeyRecord key, KeyHierarchy to, TenantRecord tenant) {
        return to.namedKey(tenant, key.name(), key.id(), keys.secretOf(saved.tenant(key.tenant()), key));
    }

    byte[] rewrap(BucketRecord bucket, KeyHierarchy to, TenantRecord tenant) {
        return to.wrapBucketKey(tenant, bucket.name(), keys.bucketKey(saved.tenant(bucket.tenant()), bucket));
    }
}
