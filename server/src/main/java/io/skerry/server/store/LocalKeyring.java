package io.skerry.server.store;

import io.skerry.api.Admin;
import io.skerry.api.BucketStore;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.ObjectStore;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.TraitStore;
import io.skerry.api.UploadStore;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.BucketProfile;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.gateway.TemporaryKey;
import io.skerry.server.access.Access;
import io.skerry.server.access.BucketTerms;
import io.skerry.server.access.Principal;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way into the local store. Each store that it gives out holds every call to what its caller may do. */
public final class LocalKeyring implements Keyring {
    private final Catalog catalog;
    private final DataPlane data;
    private final LongFunction<Volume> volumes;
    private final Supplier<ClusterStatus> status;
    private final TemporaryKeys temporaryKeys;

    public LocalKeyring(Catalog catalog, DataPlane data, LongFunction<Volume> volumes, Supplier<ClusterStatus> status) {
        this.catalog = catalog;
        this.data = data;
        this.volumes = volumes;
        this.status = status;
        this.temporaryKeys = new TemporaryKeys(catalog);
    }

    @Override
    public Optional<Caller> find(String accessKey) {
        Catalog.Holder holder = catalog.holder(accessKey);
        return holder == null ? Optional.empty() : Optional.of(callerOf(holder.credentials(), holder.principal()));
    }

    @Override
    public Caller findTemporary(String accessKey, String token) {
        TemporaryKeys.Holder holder = temporaryKeys.find(accessKey, token);
        return callerOf(holder.credentials(), holder.principal());
    }

    @Override
    public TemporaryKey issueTemporary(String accessKey, Facts facts, Duration lifetime, @Nullable String policy) {
        Access access = accessOf(accessKey, facts);
        if (!access.mayAssumeRole()) {
            throw new StoreException(Refusal.DENIED, "Access is denied: sts:AssumeRole");
        }
        return temporaryKeys.issue(access.principal(), lifetime, policy);
    }

    @Override
    public Store anonymous(Facts facts) {
        return new LocalStore(new Access(Principal.ANONYMOUS, facts, catalog.clock()));
    }

    @Override
    public BucketProfile profileOf(String name) {
        Bucket bucket = catalog.bucket(name);
        return new BucketProfile(bucket.tenant(), bucket.options().cors());
    }

    /** Refuses a key that can change nothing in the bucket. */
    public void checkMayChange(String accessKey, Facts facts, Bucket bucket) {
        if (!accessOf(accessKey, facts).mayChangeAny(bucket.options().terms())) {
            throw new StoreException(Refusal.DENIED, "Access is denied: the key can change nothing in this bucket");
        }
    }

    private Access accessOf(String accessKey, Facts facts) {
        Catalog.Holder holder = catalog.holder(accessKey);
        if (holder == null) {
            throw new StoreException(Refusal.DENIED, "The access key has been revoked");
        }
        return new Access(holder.principal(), facts, catalog.clock());
    }

    private Caller callerOf(Credentials credentials, Principal principal) {
        return new Caller(credentials, principal.tenant(),
                facts -> new LocalStore(new Access(principal, facts, catalog.clock())));
    }

    private final class LocalStore implements Store {
        private final Access access;

        LocalStore(Access access) {
            this.access = access;
        }

        @Override
        public BucketStore buckets() {
            return new Audit(access).watch(BucketStore.class, "bucket.", new LocalBuckets(catalog, data, access));
        }

        @Override
        public ObjectStore objects() {
            return new LocalObjects(catalog, data, access);
        }

        @Override
        public UploadStore uploads() {
            return new LocalUploads(catalog, data, access);
        }

        @Override
        public TraitStore traits() {
            return new LocalTraits(catalog, access);
        }

        @Override
        public Volume files(String name) {
            Bucket bucket = catalog.bucket(name);
            BucketTerms terms = bucket.options().terms();
            boolean mayChange = access.mayChangeAll(terms);
            if (!mayChange && !access.mayReadAll(terms)) {
                throw new StoreException(Refusal.DENIED,
                        "Access is denied: file calls need s3:ListBucket, and s3:GetObject on the whole bucket");
            }
            // A noncurrent version keeps its inode, whose number is easy to guess.
            if (!access.mayReadAllVersions(terms) && bucket.liveRow().versioning() != null) {
                throw new StoreException(Refusal.DENIED,
                        "Access is denied: in a bucket with versions, file calls need s3:GetObjectVersion on all keys");
            }
            Volume volume = volumes.apply(bucket.id());
            return mayChange ? volume : new ReadOnlyVolume(volume);
        }

        @Override
        public Admin admin() {
            return new Audit(access).watch(Admin.class, "admin.", new LocalAdmin(catalog, status, access.principal()));
        }
    }
}
