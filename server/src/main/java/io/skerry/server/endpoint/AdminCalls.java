package io.skerry.server.endpoint;

import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStore;
import io.skerry.api.DeviceClass;
import io.skerry.api.Protection;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.Subnet;
import io.skerry.client.wire.BucketPlace;
import io.skerry.client.wire.Codecs;
import io.skerry.client.wire.Fate;
import io.skerry.client.wire.Member;
import io.skerry.client.wire.None;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.OptionCodecs;
import io.skerry.client.wire.OptionValue;
import io.skerry.client.wire.RequestId;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.namespace.Receipt;
import io.skerry.server.namespace.Receipts;
import io.skerry.server.store.Bucket;
import java.util.Objects;

/** The calls about the cluster and its buckets. */
final class AdminCalls {
    private AdminCalls() {}

    static void addTo(Operations operations) {
        addAdmin(operations);
        addKeys(operations);
        addBuckets(operations);
        addRouting(operations);
    }

    private static void addAdmin(Operations operations) {
        operations.on(Operation.STATUS, call -> call.store().admin().status());
        operations.on(Operation.DRAIN_NODE, call -> {
            String node = call.in.readText();
            return call.store().admin().drainNode(node);
        });
        operations.on(Operation.RESUME_NODE, call -> {
            String node = call.in.readText();
            return call.store().admin().resumeNode(node);
        });
        operations.on(Operation.REMOVE_NODE, call -> {
            String node = call.in.readText();
            boolean force = call.in.readBoolean();
            return call.store().admin().removeNode(node, force);
        });
        operations.run(Operation.MOVE_BUCKET, call -> {
            String name = call.in.readText();
            int shard = call.in.readInt();
            call.store().admin().moveBucket(name, shard);
        });
        operations.on(Operation.START_SCRUB, call -> call.store().admin().startScrub());
        operations.run(Operation.ADD_EXPORT, call -> {
            Export export = Codecs.EXPORT.read(call.in);
            call.store().admin().addExport(export);
        });
        operations.on(Operation.LIST_EXPORTS, call -> call.store().admin().listExports());
        operations.run(Operation.REMOVE_EXPORTS, call -> {
            String name = call.in.readText();
            Subnet network = Codecs.SUBNET.readOptional(call.in);
            call.store().admin().removeExports(name, network);
        });
        operations.on(Operation.NFS_SERVERS, call -> call.store().admin().nfsServers());
    }

    private static void addKeys(Operations operations) {
        operations.run(Operation.CREATE_TENANT, call -> {
            String name = call.in.readText();
            call.store().admin().createTenant(name);
        });
        operations.run(Operation.DESTROY_TENANT, call -> {
            String name = call.in.readText();
            call.store().admin().destroyTenant(name);
        });
        operations.run(Operation.ROTATE_CLUSTER_SECRET, call -> {
            String secret = call.in.readText();
            call.store().admin().rotateClusterSecret(secret);
        });
        operations.run(Operation.ROTATE_MASTER_KEY, call -> call.store().admin().rotateMasterKey());
        operations.run(Operation.ROTATE_TENANT_KEY, call -> {
            String tenant = call.in.readText();
            call.store().admin().rotateTenantKey(tenant);
        });
        operations.on(Operation.LIST_TENANTS, call -> call.store().admin().listTenants());
        operations.on(Operation.CREATE_KEY, call -> {
            String tenant = call.in.readText();
            KeyTerms terms = Codecs.TERMS.read(call.in);
            return call.store().admin().createKey(tenant, terms);
        });
        operations.run(Operation.CHANGE_KEY, call -> {
            String accessKey = call.in.readText();
            KeyTerms terms = Codecs.TERMS.read(call.in);
            call.store().admin().changeKey(accessKey, terms);
        });
        operations.on(Operation.LIST_KEYS, call -> call.store().admin().listKeys());
        operations.run(Operation.DELETE_KEY, call -> {
            String accessKey = call.in.readText();
            call.store().admin().deleteKey(accessKey);
        });
        operations.run(Operation.CREATE_NAMED_KEY, call -> {
            String tenant = call.in.readText();
            String name = call.in.readText();
            call.store().admin().createNamedKey(tenant, name);
        });
        operations.on(Operation.LIST_NAMED_KEYS, call -> {
            String tenant = call.in.readText();
            return call.store().admin().listNamedKeys(tenant);
        });
    }

    private static void addBuckets(Operations operations) {
        operations.on(Operation.CREATE_BUCKET, call -> {
            String name = call.in.readText();
            BucketSettings settings = Codecs.SETTINGS.read(call.in);
            return call.store().buckets().create(name, settings);
        });
        operations.on(Operation.GET_BUCKET, call -> {
            String name = call.in.readText();
            return call.store().buckets().get(name);
        });
        operations.on(Operation.LIST_BUCKETS, call -> call.store().buckets().list());
        operations.run(Operation.DELETE_BUCKET, call -> {
            String name = call.in.readText();
            call.store().buckets().delete(name);
        });
        operations.on(Operation.CHANGE_BUCKET, call -> {
            String name = call.in.readText();
            Protection protection = Codecs.PROTECTION.readOptional(call.in);
            DeviceClass deviceClass = Codecs.DEVICE_CLASS.readOptional(call.in);
            return call.store().buckets().change(name, protection, deviceClass);
        });
        operations.on(Operation.GET_FILE_DEFAULTS, call -> {
            String name = call.in.readText();
            return call.store().buckets().fileDefaults(name);
        });
        operations.run(Operation.SET_FILE_DEFAULTS, call -> {
            String name = call.in.readText();
            FileDefaults defaults = Codecs.FILE_DEFAULTS.read(call.in);
            call.store().buckets().setFileDefaults(name, defaults);
        });
        operations.on(Operation.GET_OPTION, call -> {
            String name = call.in.readText();
            BucketOption<?> option = OptionCodecs.OPTION.read(call.in);
            return get(call.store().buckets(), name, option);
        });
        operations.run(Operation.SET_OPTION, call -> {
            String name = call.in.readText();
            OptionValue<?> value = OptionCodecs.VALUE.read(call.in);
            set(call.store().buckets(), name, value);
        });
        operations.run(Operation.LOCATE_BUCKET, call -> {
            String name = call.in.readText();
            call.store().buckets().locate(name);
        });
        operations.on(Operation.HAS_PUBLIC_POLICY, call -> {
            String name = call.in.readText();
            return call.store().buckets().hasPublicPolicy(name);
        });
    }

    private static <T> OptionValue<T> get(BucketStore buckets, String name, BucketOption<T> option) {
        return new OptionValue<>(option, buckets.option(name, option).orElse(null));
    }

    private static <T> void set(BucketStore buckets, String name, OptionValue<T> value) {
        buckets.setOption(name, value.option(), value.value());
    }

    /** Any key may learn where to send its calls. That a bucket's name is taken is no secret: names are global. */
    private static void addRouting(Operations operations) {
        operations.on(Operation.MAP_CLUSTER, call -> call.host().map());
        operations.on(Operation.FIND_BUCKET, call -> {
            String name = call.in.readText();
            return placeOf(call.host().bucket(name), call.host().millis());
        });
        operations.on(Operation.RECALL, call -> {
            RequestId request = Codecs.REQUEST.read(call.in);
            call.host().checkMayChange(call.accessKey(), call.facts(), call.bucket());
            return fateOf(call.bucket().recall(call.checked(request)));
        });
    }

    /** While the clocks are right it does not tell when the bucket was last changed, which is no business of any key. */
    private static BucketPlace placeOf(Bucket bucket, long nowMillis) {
        long earliest = bucket.liveRow().earliestRequestMillis();
        NodeRecord leader = bucket.likelyLeader();
        return new BucketPlace(bucket.id(), new Member(leader.id().toString(), leader.address()),
                earliest > nowMillis - Receipts.RETENTION.toMillis() ? earliest : 0);
    }

    private static Fate fateOf(Receipt receipt) {
        return switch (receipt.state()) {
            case VOID -> new Fate(Fate.Kind.VOID, null);
            case BEGUN, CUT_SHORT -> new Fate(Fate.Kind.UNKNOWN, null);
            case DONE -> new Fate(Fate.Kind.DONE, Objects.requireNonNullElse(receipt.result(), None.NONE));
        };
    }
}
