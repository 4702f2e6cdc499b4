package io.skerry.server.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.skerry.api.Admin;
import io.skerry.api.BucketInfo;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStatus;
import io.skerry.api.BucketStore;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.DeviceClass;
import io.skerry.api.DeviceStatus;
import io.skerry.api.GroupStatus;
import io.skerry.api.KeyInfo;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import io.skerry.api.ObjectStore;
import io.skerry.api.Protection;
import io.skerry.api.Refusal;
import io.skerry.api.ScrubStatus;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.TraitStore;
import io.skerry.api.UploadStore;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.DataServer;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.Leases;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.BucketProfile;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.gateway.TemporaryKey;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.ClusterMap;
import io.skerry.server.store.Bucket;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Buckets and keys in memory, for one root key and those that it makes. */
final class FakeStore implements Keyring, Host, Store, Admin, BucketStore {
    static final Credentials ROOT = new Credentials("root", "the root secret");
    static final Instant NOW = Instant.ofEpochMilli(1_700_000_000_123L);
    static final ClusterStatus STATUS = new ClusterStatus("cluster",
            List.of(new NodeStatus("n1", "[::1]:9002", "zöne 𝄞", true, NodeState.DRAINING, 5L << 40, 7,
                    List.of(new DeviceStatus("/d", DeviceClass.BULK, false, 3, 4)))),
            List.of(new GroupStatus(0, "n1", List.of("n1", "n2"), 1), new GroupStatus(1, null, List.of(), -1)),
            List.of(new BucketStatus("b", BucketSettings.DEFAULT, 1, 2, 3, -1, 0.25, 9)),
            new ScrubStatus(2, NOW, true, 0.5, 6, 7, 8), List.of("a problem"));
    static final String CLUSTER_SECRET = "the clüster secret";

    final Map<String, Credentials> keys = new ConcurrentHashMap<>(Map.of(ROOT.accessKey(), ROOT));
    final Map<String, BucketInfo> buckets = Collections.synchronizedSortedMap(new TreeMap<>());
    final AtomicInteger creations = new AtomicInteger();
    final Map<String, Integer> moves = new ConcurrentHashMap<>();
    final Map<String, FileDefaults> fileDefaults = new ConcurrentHashMap<>();
    final List<Export> exports = new CopyOnWriteArrayList<>();
    final Map<String, KeyTerms> terms = new ConcurrentHashMap<>();
    final List<String> tenants = new CopyOnWriteArrayList<>();
    final Map<String, List<String>> namedKeys = new ConcurrentHashMap<>();
    /** Of all buckets. */
    final Map<BucketOption<?>, Object> options = new ConcurrentHashMap<>();
    volatile Facts lastFacts = Facts.NONE;
    volatile Runnable duringStatus = () -> {};
    volatile Runnable duringListing = () -> {};
    volatile Supplier<byte[]> welcome = () -> "come in".getBytes(UTF_8);

    @Override
    public Keyring keyring() {
        return this;
    }

    @Override
    public long millis() {
        return System.currentTimeMillis();
    }

    @Override
    public ClusterMap map() {
        return new ClusterMap("cluster", "n1", millis(), List.of());
    }

    @Override
    public Leases leasesOf(String tenant) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Bucket bucket(String name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Bucket bucket(long id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void checkMayChange(String accessKey, Facts facts, Bucket bucket) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String clusterSecret() {
        return CLUSTER_SECRET;
    }

    @Override
    public byte[] welcome() {
        return welcome.get();
    }

    @Override
    public Optional<Caller> find(String accessKey) {
        return Optional.ofNullable(keys.get(accessKey)).map(key -> new Caller(key, DEFAULT_TENANT, facts -> {
            lastFacts = facts;
            return this;
        }));
    }

    @Override
    public Caller findTemporary(String accessKey, String token) {
        throw new UnsupportedOperationException();
    }

    @Override
    public TemporaryKey issueTemporary(String accessKey, Facts facts, Duration lifetime, @Nullable String policy) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Store anonymous(Facts facts) {
        throw new UnsupportedOperationException();
    }

    @Override
    public BucketProfile profileOf(String bucket) {
        throw new UnsupportedOperationException();
    }

    @Override
    public ClusterStatus status() {
        duringStatus.run();
        return STATUS;
    }

    @Override
    public void createTenant(String name) {
        tenants.add(name);
    }

    @Override
    public void destroyTenant(String name) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void rotateClusterSecret(String secret) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void rotateMasterKey() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void rotateTenantKey(String tenant) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> listTenants() {
        return List.copyOf(tenants);
    }

    @Override
    public void createNamedKey(String tenant, String name) {
        namedKeys.computeIfAbsent(tenant, _ -> new CopyOnWriteArrayList<>()).add(name);
    }

    @Override
    public List<String> listNamedKeys(String tenant) {
        return namedKeys.getOrDefault(tenant, List.of());
    }

    @Override
    public void changeKey(String accessKey, KeyTerms changed) {
        terms.put(accessKey, changed);
    }

    @Override
    public Credentials createKey(String tenant, KeyTerms given) {
        Credentials key = new Credentials("key of " + tenant, "secret " + creations.incrementAndGet());
        keys.put(key.accessKey(), key);
        terms.put(key.accessKey(), given);
        return key;
    }

    @Override
    public List<KeyInfo> listKeys() {
        return keys.keySet().stream().sorted()
                .map(key -> new KeyInfo(key, "t", key.equals("root"), NOW, terms.getOrDefault(key, KeyTerms.NONE)))
                .toList();
    }

    @Override
    public void deleteKey(String accessKey) {
        keys.remove(accessKey);
    }

    @Override
    public void addExport(Export export) {
        exports.add(export);
    }

    @Override
    public List<Export> listExports() {
        return List.copyOf(exports);
    }

    @Override
    public void removeExports(String bucket, @Nullable Subnet network) {
        exports.removeIf(export -> export.bucket().equals(bucket)
                && (network == null || export.network().equals(network)));
    }

    @Override
    public List<DataServer> nfsServers() {
        return List.of(new DataServer("n1", "::1", 65_535));
    }

    @Override
    public String drainNode(String node) {
        return "drained " + node;
    }

    @Override
    public String resumeNode(String node) {
        return "resumed " + node;
    }

    @Override
    public String removeNode(String node, boolean force) {
        return (force ? "forced out " : "removed ") + node;
    }

    @Override
    public void moveBucket(String bucket, int shard) {
        moves.put(bucket, shard);
    }

    @Override
    public long startScrub() {
        return 1L << 40;
    }

    @Override
    public BucketInfo change(String name, @Nullable Protection protection, @Nullable DeviceClass deviceClass) {
        BucketSettings old = get(name).settings();
        return create(name, old.withProtection(requireNonNullElse(protection, old.protection()))
                .withDeviceClass(requireNonNullElse(deviceClass, old.deviceClass())));
    }

    @Override
    public BucketInfo create(String name, BucketSettings settings) {
        BucketInfo bucket = new BucketInfo(name, "t".repeat(63), NOW, settings, 3, 1L << 40);
        buckets.put(name, bucket);
        return bucket;
    }

    @Override
    public BucketInfo get(String name) {
        return Optional.ofNullable(buckets.get(name))
                .orElseThrow(() -> new StoreException(Refusal.NO_SUCH_BUCKET, "No bucket " + name));
    }

    @Override
    public FileDefaults fileDefaults(String name) {
        return fileDefaults.get(name);
    }

    @Override
    public void setFileDefaults(String name, FileDefaults defaults) {
        fileDefaults.put(name, defaults);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Optional<T> option(String name, BucketOption<T> option) {
        return Optional.ofNullable((T) options.get(option));
    }

    @Override
    public <T> void setOption(String name, BucketOption<T> option, @Nullable T value) {
        options.compute(option, (_, _) -> value);
    }

    @Override
    public void locate(String name) {
        get(name);
    }

    @Override
    public boolean hasPublicPolicy(String name) {
        return options.containsKey(BucketOption.POLICY);
    }

    @Override
    public List<BucketInfo> list() {
        duringListing.run();
        return List.copyOf(buckets.values());
    }

    @Override
    public void delete(String name) {
        buckets.remove(name);
    }

    @Override
    public BucketStore buckets() {
        return this;
    }

    @Override
    public Admin admin() {
        return this;
    }

    @Override
    public ObjectStore objects() {
        throw new UnsupportedOperationException();
    }

    @Override
    public TraitStore traits() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Volume files(String bucket) {
        throw new UnsupportedOperationException();
    }

    @Override
    public UploadStore uploads() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Backups backups(String accessKey) {
        throw new UnsupportedOperationException();
    }
}
