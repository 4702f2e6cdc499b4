package io.skerry.system.cache;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.file.Contents;
import io.skerry.api.file.Lease;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.OpenFile;
import io.skerry.api.file.RangeLock;
import io.skerry.api.file.Share;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.setting.CustomerKey;
import io.skerry.client.cache.CacheOptions;
import io.skerry.client.cache.ClientCache;
import io.skerry.client.cache.Staging;
import io.skerry.server.node.StartException;
import io.skerry.system.contract.LocalCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache in front of one node, while others write through a second. */
class CacheTest {
    private static final int MIB = 1 << 20;
    private static final String SECRET = "the caller's secret";
    private static final String CLUSTER = "cluster";
    private static final User USER = User.ROOT.afterOpening();

    private static LocalCluster cluster;
    private static Lease lease;

    private final Meter meter = new Meter();
    private final String bucket = "b" + UUID.randomUUID();
    private final Random random = seeded();
    @TempDir
    Path folder;
    private Store elsewhere;
    private Store metered;
    private ClientCache cache;
    private Store cached;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException, StartException {
        cluster = new LocalCluster();
        cluster.add(data.resolve("0"));
        cluster.add(data.resolve("1"));
        lease = cluster.node(0).fileHost().leases().begin(1, new byte[]{1}, 1, Duration.ofMinutes(10), _ -> false);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void createBucket() {
        elsewhere = cluster.root(1);
        metered = meter.over(cluster.root(0));
        metered.buckets().create(bucket, BucketSettings.DEFAULT);
        restart(CacheOptions.DEFAULT);
    }

    @AfterEach
    void close() {
        cache.close();
    }

    @Test
    void reopeningReadsNoDataAsAFileOrAsAnObject() throws IOException {
        byte[] bytes = put("key", 3 * MIB + 5);
        assertThat(readFile("key")).isEqualTo(bytes);
        assertThat(meter.take()).isEqualTo(bytes.length);
        assertThat(readFile("key")).isEqualTo(bytes);
        assertThat(readObject("key")).isEqualTo(bytes);
        assertThat(meter.take()).isZero();
    }

    @Test
    void whatACustomerKeySealsIsNeverKept() throws IOException {
        CustomerKey key = new CustomerKey(noise(random, CustomerKey.BYTES));
        try (Writer<ObjectInfo> writer = elsewhere.objects().put(bucket, "key", ObjectMetadata.EMPTY,
                WriteOptions.NONE.withCustomerKey(key), Precondition.NONE, new BodyOptions(9, false, null))) {
            writer.write(ByteBuffer.allocate(9));
            writer.commit(Expected.NOTHING);
        }
        for (int round = 0; round < 2; round++) {
            try (ObjectReader reader = cached.objects().open(ObjectRef.current(bucket, "key"), key)) {
                reader.transferTo(0, 9, new ByteArrayOutputStream());
            }
            assertThat(meter.take()).isEqualTo(9);
        }
    }

    @Test
    void theDiskTierServesAnotherProcessWithTheSameKeyOnly() throws IOException {
        CacheOptions options = CacheOptions.DEFAULT.withDisk(folder, 16 * MIB);
        byte[] bytes = put("key", 3 * MIB + 5);
        restart(options);
        readObject("key");
        restart(options);
        assertThat(readFile("key")).isEqualTo(bytes);
        assertThat(meter.take()).isZero();
        try (ClientCache other = ClientCache.open(options, "another secret")) {
            cached = other.over(metered, CLUSTER);
            assertThat(readObject("key")).isEqualTo(bytes);
            assertThat(meter.take()).isEqualTo(bytes.length);
        }
    }

    @Test
    void anUncachedRandomReadFetchesOnlyItself() {
        byte[] bytes = put("key", 4 * MIB);
        try (OpenFile file = open("key")) {
            assertThat(read(file, 1_000_000, 65_536)).isEqualTo(Arrays.copyOfRange(bytes, 1_000_000, 1_065_536));
        }
        assertThat(meter.take()).isEqualTo(65_536);
    }

    @Test
    void anOpenFileIsRevalidatedByALockALookAtItAndAMiss() {
        put("key", MIB);
        try (OpenFile file = open("key")) {
            long inode = file.file().inode();
            Volume volume = cached.files(bucket);
            List<Runnable> triggers = List.of(
                    () -> volume.locks().lock(lease, inode, new RangeLock(new byte[]{1}, 0, -1, false), false),
                    () -> volume.inodes().get(inode), () -> inodeOf("key"), () -> open("key").close(),
                    () -> volume.directories().list(USER, Volume.ROOT, 0, 10), () -> read(file, 500_000, 10));
            for (Runnable trigger : triggers) {
                byte[] old = read(file, 0, 65_536);
                byte[] fresh = noise(random, 65_536);
                write(elsewhere, inode, 0, fresh, true);
                assertThat(read(file, 0, 65_536)).as("from the cache").isEqualTo(old);
                trigger.run();
                assertThat(read(file, 0, 65_536)).isEqualTo(fresh);
            }
        }
    }

    @Test
    void aReadThatIsPartlyCachedNeverMixesTwoVersions() {
        put("key", MIB);
        try (OpenFile file = open("key")) {
            read(file, 65_536, 65_536);
            byte[] fresh = noise(random, MIB);
            write(elsewhere, file.file().inode(), 0, fresh, true);
            assertThat(read(file, 65_536, 200_000)).isEqualTo(Arrays.copyOfRange(fresh, 65_536, 265_536));
        }
    }

    @Test
    void cachedBytesAreRefusedToAUserWhoMayNotReadThem() {
        put("key", 1000);
        long inode = inodeOf("key");
        elsewhere.files(bucket).inodes().set(USER, inode, NewAttributes.NONE.withMode(0600), null);
        try (OpenFile file = open("key")) {
            read(file, 0, 1000);
            assertThatThrownBy(
                    () -> cached.files(bucket).contents().read(User.of(7, 7), inode, 0, ByteBuffer.allocate(10)))
                    .isInstanceOfSatisfying(StoreException.class,
                            e -> assertThat(e.refusal()).isEqualTo(Refusal.DENIED));
        }
    }

    @Test
    void stagedObjectsServeFilesAndObjectsAndAreNotFetchedTwice() throws IOException {
        Map<String, byte[]> objects = Map.of("large", put("large", 3 * MIB + 1), "small", put("small", 10), "empty",
                put("empty", 0));
        restart(CacheOptions.DEFAULT.withMemory(0).withDisk(folder, 4 * MIB));
        assertThat(stage(objects.keySet())).isEqualTo(3 * MIB + 11);
        assertThat(stage(objects.keySet())).isZero();
        meter.take();
        for (Map.Entry<String, byte[]> object : objects.entrySet()) {
            assertThat(readFile(object.getKey())).isEqualTo(object.getValue());
            assertThat(readObject(object.getKey())).isEqualTo(object.getValue());
        }
        assertThat(meter.take()).isZero();
    }

    @Test
    void stagingKeepsWhatItFoundAndNoticesWhenItIsPushedOut() throws IOException {
        List.of("a", "b", "c").forEach(key -> put(key, 3 * MIB / 2));
        restart(CacheOptions.DEFAULT.withMemory(0).withDisk(folder, 4 * MIB));
        stage(List.of("a", "b"));
        stage(List.of("a", "c"));
        meter.take();
        readObject("a");
        readObject("c");
        assertThat(meter.take()).isZero();

        Staging tooMuch = cache.staging(CLUSTER);
        for (String key : List.of("a", "b", "c")) {
            try (ObjectReader reader = metered.objects().openUnread(bucket, key)) {
                tooMuch.fetch(reader, 0, reader.info().size());
            }
        }
        assertThat(tooMuch.isIntact()).isFalse();
    }

    /** Tiers that are too small for the files, so that every path is taken. */
    @Test
    void readsMatchAModelWhileThisClientAndOthersWrite() throws IOException {
        CacheOptions options = CacheOptions.DEFAULT.withMemory(MIB / 2).withDisk(folder, 2 * MIB);
        restart(options);
        Map<String, byte[]> model = new HashMap<>();
        List<String> keys = List.of("a", "b", "c");
        keys.forEach(key -> model.put(key, put(key, 300_000)));
        for (int step = 0; step < Integer.getInteger("cache.steps", 300); step++) {
            String key = keys.get(random.nextInt(keys.size()));
            switch (random.nextInt(12)) {
                case 0 -> model.put(key, put(key, random.nextInt(600_000)));
                case 1, 2 -> model.put(key, change(elsewhere, key, model));
                case 3 -> restart(options);
                case 4, 5, 6 -> assertThat(readObject(key)).isEqualTo(model.get(key));
                default -> useFile(key, model);
            }
        }
    }

    /** Each version of the file is one byte value throughout, and a later one is a higher value. */
    @Test
    void racingReadsAreWholeAndNeverOlderThanTheirOpen() throws Exception {
        int size = 5 * 65_536;
        put("key", 0);
        long inode = inodeOf("key");
        write(elsewhere, inode, 0, new byte[size], true);
        AtomicInteger committed = new AtomicInteger();
        Callable<Void> reader = () -> {
            for (int floor = 0; floor < 60;) {
                floor = committed.get();
                try (OpenFile file = open("key")) {
                    for (int at = 0; at < size; at += 100_000) {
                        byte[] bytes = read(file, at, 100_000);
                        assertThat(bytes[0]).isGreaterThanOrEqualTo((byte) floor);
                        assertThat(Arrays.equals(bytes, filled(bytes.length, bytes[0]))).isTrue();
                        floor = bytes[0];
                    }
                }
            }
            return null;
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            List<Future<Void>> readers = Stream.generate(() -> threads.submit(reader)).limit(3).toList();
            try {
                for (int value = 1; value <= 60; value++) {
                    write(value % 3 == 0 ? cached : elsewhere, inode, 0, filled(size, value), true);
                    committed.set(value);
                }
            } finally {
                committed.set(60);
            }
            for (Future<Void> each : readers) {
                each.get();
            }
        }
    }

    private void useFile(String key, Map<String, byte[]> model) {
        try (OpenFile file = open(key)) {
            for (int left = random.nextInt(1, 5); left > 0; left--) {
                int length = random.nextInt(1, 150_000);
                int offset = random.nextBoolean() ? 0 : random.nextInt(model.get(key).length + 10);
                for (int reads = random.nextInt(1, 7); reads > 0; reads--, offset += length) {
                    byte[] all = model.get(key);
                    assertThat(read(file, offset, length)).isEqualTo(
                            Arrays.copyOfRange(all, Math.min(offset, all.length),
                                    Math.min(offset + length, all.length)));
                }
                if (left > 1 && random.nextBoolean()) {
                    model.put(key, change(cached, key, model));
                }
            }
            cached.files(bucket).contents().commit(file.file().inode());
        }
    }

    /** Returns what the file then holds. This client's writes may stay uncommitted. */
    private byte[] change(Store through, String key, Map<String, byte[]> model) {
        Volume volume = through.files(bucket);
        long inode = inodeOf(key);
        byte[] old = model.get(key);
        int offset = random.nextInt(Math.min(old.length, 500_000) + 1);
        byte[] bytes = noise(random, random.nextInt(1, 100_000));
        switch (random.nextInt(5)) {
            case 0 -> {
                int size = random.nextInt(600_000);
                volume.inodes().set(USER, inode, NewAttributes.NONE.withSize((long) size), null);
                return Arrays.copyOf(old, size);
            }
            case 1 -> {
                volume.contents().append(USER, inode, ByteBuffer.wrap(bytes));
                offset = old.length;
            }
            case 2 -> {
                bytes = new byte[Math.min(bytes.length, old.length - offset)];
                volume.contents().deallocate(USER, inode, offset, bytes.length);
            }
            case 3 -> {
                String source = key.equals("a") ? "b" : "a";
                bytes = Arrays.copyOf(model.get(source), Math.min(bytes.length, model.get(source).length));
                volume.contents().copy(USER, inodeOf(source), 0, inode, offset, bytes.length);
            }
            default -> write(through, inode, offset, bytes, through.equals(elsewhere) || random.nextBoolean());
        }
        byte[] changed = Arrays.copyOf(old, Math.max(old.length, offset + bytes.length));
        System.arraycopy(bytes, 0, changed, offset, bytes.length);
        return changed;
    }

    private long stage(Iterable<String> keys) throws IOException {
        Staging staging = cache.staging(CLUSTER);
        keys.forEach(key -> staging.plan(metered.objects().head(bucket, key).size()));
        assertThat(staging.neededBytes()).isLessThan(staging.roomBytes());
        long fetched = 0;
        for (String key : keys) {
            try (ObjectReader reader = metered.objects().openUnread(bucket, key)) {
                fetched += staging.fetch(reader, 0, reader.info().size());
            }
        }
        assertThat(staging.isIntact()).isTrue();
        return fetched;
    }

    private void restart(CacheOptions options) {
        if (cache != null) {
            cache.close();
        }
        cache = ClientCache.open(options, SECRET);
        cached = cache.over(metered, CLUSTER);
        meter.take();
    }

    private byte[] put(String key, int size) {
        byte[] bytes = noise(random, size);
        try (Writer<ObjectInfo> writer = elsewhere.objects().put(bucket, key, ObjectMetadata.EMPTY, Precondition.NONE,
                new BodyOptions(size, false, null))) {
            writer.write(ByteBuffer.wrap(bytes));
            writer.commit(Expected.NOTHING);
        }
        return bytes;
    }

    private void write(Store through, long inode, long offset, byte[] bytes, boolean commit) {
        Contents contents = through.files(bucket).contents();
        contents.write(USER, inode, offset, ByteBuffer.wrap(bytes), Contents.UNFENCED);
        if (commit) {
            contents.commit(inode);
        }
    }

    private long inodeOf(String key) {
        return cached.files(bucket).directories().lookup(USER, Volume.ROOT, key).inode();
    }

    /** The name is looked up past the cache, so that only the open can revalidate. */
    private OpenFile open(String key) {
        long inode = metered.files(bucket).directories().lookup(USER, Volume.ROOT, key).inode();
        return cached.files(bucket).locks().open(lease, USER, inode, Share.READ, false);
    }

    private byte[] read(OpenFile file, long offset, int length) {
        ByteBuffer into = ByteBuffer.allocate(length + 3).position(3);
        cached.files(bucket).contents().read(USER, file.file().inode(), offset, into);
        return Arrays.copyOfRange(into.array(), 3, into.position());
    }

    private byte[] readFile(String key) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (OpenFile file = open(key)) {
            while (out.size() < file.file().size()) {
                out.writeBytes(read(file, out.size(), 131_072));
            }
        }
        return out.toByteArray();
    }

    private byte[] readObject(String key) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int step = random.nextBoolean() ? Integer.MAX_VALUE : 65_536;
        try (ObjectReader reader = cached.objects().open(bucket, key)) {
            while (out.size() < reader.info().size()) {
                reader.transferTo(out.size(), Math.min(step, reader.info().size() - out.size()), out);
            }
        }
        return out.toByteArray();
    }

    private static byte[] filled(int size, int value) {
        byte[] bytes = new byte[size];
        Arrays.fill(bytes, (byte) value);
        return bytes;
    }
}
