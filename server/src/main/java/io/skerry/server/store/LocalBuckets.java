package io.skerry.server.store;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStore;
import io.skerry.api.DeviceClass;
import io.skerry.api.Protection;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.FileDefaults;
import io.skerry.server.access.Access;
import io.skerry.server.access.Action;
import io.skerry.server.access.Ask;
import io.skerry.server.access.BucketTerms;
import io.skerry.server.access.Policy;
import io.skerry.server.access.Principal;
import io.skerry.server.cluster.BucketPlan;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.Decoder;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.ShardCommand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Buckets, which live in two groups: the control group has the name, and a shard the rows. The shard's row decides
 * whether the bucket exists, so creating claims the name first and deleting frees it last. Whoever meets a bucket
 * between the two steps takes the second.
 */
final class LocalBuckets implements BucketStore {
    private static final int PERMISSIONS = 0777;

    private final Catalog catalog;
    private final DataPlane data;
    private final Access access;

    LocalBuckets(Catalog catalog, DataPlane data, Access access) {
        this.catalog = catalog;
        this.data = data;
        this.access = access;
    }

    @Override
    public BucketInfo create(String name, BucketSettings settings) {
        String tenant = access.principal().tenant();
        if (access.principal().isAnonymous()) {
            throw new StoreException(Refusal.DENIED, "Access is denied: s3:CreateBucket");
        }
        Rules.checkBucketName(name);
        access.require(BucketTerms.fresh(name, tenant), Ask.of(Action.CREATE_BUCKET));
        ControlState state = catalog.cluster().mirror().latest();
        BucketRecord earlier = state.view().bucket(name);
        if (earlier != null) {
            catalog.settle(earlier);
        } else {
            data.checkRoom(0);
        }
        int shard = new BucketPlan(state.groups(), state.buckets()).shardForNewBucket().number();
        BucketRecord wanted = new BucketRecord(0, name, tenant, catalog.now().toEpochMilli(), new byte[0], settings, 0,
                BucketRecord.Home.in(shard));
        try {
            byte[] id = new KeyedCommands(catalog).submitUnder(tenant,
                    owner -> new ControlCommand.AddBucket(wanted.rewrapped(catalog.keys().newBucketKey(owner, name))));
            catalog.open(new Decoder(id).number(), wanted);
            return info(wanted, 0, 0);
        } catch (StoreException e) {
            if (e.refusal() == Refusal.BUCKET_EXISTS) {
                // A racing creator may be between its steps, and this caller is about to use the bucket.
                catalog.settle(catalog.bucket(name).record());
            }
            throw e;
        }
    }

    @Override
    public BucketInfo get(String name) {
        Bucket bucket = allowed(name, Action.LIST_BUCKET);
        return info(bucket.record(), bucket.liveRow());
    }

    @Override
    public void locate(String name) {
        allowed(name, Action.GET_BUCKET_LOCATION).liveRow();
    }

    @Override
    public BucketInfo change(String name, @Nullable Protection protection, @Nullable DeviceClass deviceClass) {
        BucketRow row = allowed(name, Action.PUT_BUCKET_SETTINGS).liveRow();
        catalog.cluster().submit(new ControlCommand.ChangeBucket(name, protection, deviceClass));
        return info(catalog.bucket(name).record(), row);
    }

    /** A caller that may make files needs them for that. */
    @Override
    public FileDefaults fileDefaults(String name) {
        Gate gate = Gate.to(catalog, access, name);
        if (!access.mayChangeAll(gate.bucket().options().terms())) {
            gate.require(Ask.of(Action.GET_BUCKET_SETTINGS));
        }
        return gate.bucket().liveRow().fileDefaults();
    }

    @Override
    public void setFileDefaults(String name, FileDefaults defaults) {
        Bucket bucket = allowed(name, Action.PUT_BUCKET_SETTINGS);
        // No key may have its objects become programs that run as their owner.
        if (((defaults.fileMode() | defaults.directoryMode()) & ~PERMISSIONS) != 0) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A bucket's modes are between 0 and 0777");
        }
        if (defaults.uid() == -1 || defaults.gid() == -1) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "User and group ids are between 0 and 4294967294");
        }
        bucket.submit(new ShardCommand.SetFileDefaults(defaults));
    }

    @Override
    public <T> Optional<T> option(String name, BucketOption<T> option) {
        return new LocalOptions(Gate.to(catalog, access, name)).get(option);
    }

    @Override
    public <T> void setOption(String name, BucketOption<T> option, @Nullable T value) {
        new LocalOptions(Gate.to(catalog, access, name)).set(option, value);
    }

    @Override
    public boolean hasPublicPolicy(String name) {
        Policy policy = allowed(name, Action.GET_BUCKET_POLICY_STATUS).options().terms().policy();
        return policy != null && policy.isPublic();
    }

    @Override
    public List<BucketInfo> list() {
        if (!access.mayListBuckets()) {
            throw new StoreException(Refusal.DENIED, "Access is denied: s3:ListAllMyBuckets");
        }
        Principal caller = access.principal();
        List<BucketRecord> records = catalog.cluster().mirror().latest().buckets().stream()
                .filter(record -> caller.root() || record.tenant().equals(caller.tenant())).toList();
        Map<Long, BucketRow> rows = catalog.rowsOf(records);
        List<BucketInfo> buckets = new ArrayList<>();
        for (BucketRecord record : records) {
            BucketRow row = rows.get(record.id());
            // One that has just moved away is listed with the counts that it left with.
            if (row != null && !row.state().isDeleted()) {
                buckets.add(info(record, row));
            }
        }
        return buckets;
    }

    @Override
    public void delete(String name) {
        Bucket bucket = allowed(name, Action.DELETE_BUCKET);
        bucket.submit(new ShardCommand.DeleteBucket());
        catalog.cluster().submit(new ControlCommand.RemoveBucket(name, bucket.id()));
    }

    private Bucket allowed(String name, Action action) {
        Gate gate = Gate.to(catalog, access, name);
        gate.require(Ask.of(action));
        return gate.bucket();
    }

    private static BucketInfo info(BucketRecord record, BucketRow row) {
        return info(record, row.usedObjects(), row.usedBytes());
    }

    private static BucketInfo info(BucketRecord record, long objects, long bytes) {
        return new BucketInfo(record.name(), record.tenant(), Instant.ofEpochMilli(record.createdMillis()),
                record.settings(), objects, bytes);
    }
}
