package io.skerry.server.node;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.Deletion;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Store;
import io.skerry.api.UploadRef;
import io.skerry.api.VersionInfo;
import io.skerry.api.Writer;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.upkeep.Pace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** A node in this process with small segments and brisk upkeep, and shorthand for its store. */
final class TestNode implements AutoCloseable {
    static final String BUCKET = "bucket";
    static final int MIB = 1 << 20;

    private static final Pace BRISK = new Pace(Duration.ofMillis(10), Duration.ofMillis(50), Duration.ofSeconds(1),
            Duration.ofDays(1), Duration.ofDays(1), Duration.ofDays(1));

    final Node node;
    final Store store;
    final MeterRegistry metrics;

    TestNode(NodeConfig config) throws StartException {
        node = Node.start(config);
        store = node.root();
        metrics = config.metrics();
        if (node.firstStart()) {
            store.buckets().create(BUCKET, BucketSettings.DEFAULT);
        }
    }

    static NodeConfig config(Path data) {
        return NodeConfig.of(data).withPace(BRISK).withDevice(new DeviceOptions(Durability.SYNC, 8 * MIB, 0));
    }

    static byte[] noise(long seed, int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    Writer<ObjectInfo> writer(String bucket, String key, Precondition precondition) {
        return writer(store, bucket, key, precondition);
    }

    private static Writer<ObjectInfo> writer(Store store, String bucket, String key, Precondition precondition) {
        return store.objects().put(bucket, key, ObjectMetadata.EMPTY, precondition,
                new BodyOptions(BodyOptions.UNKNOWN_SIZE, true, null));
    }

    void put(String key, byte[] body) {
        put(BUCKET, key, body);
    }

    void put(String bucket, String key, byte[] body) {
        put(store, bucket, key, body);
    }

    static void put(Store store, String bucket, String key, byte[] body) {
        try (Writer<ObjectInfo> writer = writer(store, bucket, key, Precondition.NONE)) {
            writer.write(ByteBuffer.wrap(body));
            writer.commit(Expected.NOTHING);
        }
    }

    CompletedPart putPart(UploadRef upload, int number, byte[] body) {
        try (Writer<PartInfo> writer = store.uploads().putPart(upload, number,
                new BodyOptions(body.length, true, null))) {
            writer.write(ByteBuffer.wrap(body));
            return new CompletedPart(number, writer.commit(Expected.NOTHING).etag(), null);
        }
    }

    UploadRef createUpload(String key) {
        return new UploadRef(BUCKET, key, store.uploads().create(BUCKET, key, ObjectMetadata.EMPTY, null).id());
    }

    void copy(String from, String to) {
        try (ObjectReader source = store.objects().open(BUCKET, from)) {
            store.objects().copy(source, BUCKET, to, ObjectMetadata.EMPTY, Precondition.NONE, null);
        }
    }

    byte[] get(String key) throws IOException {
        return get(BUCKET, key);
    }

    byte[] get(String bucket, String key) throws IOException {
        try (ObjectReader reader = store.objects().open(bucket, key)) {
            return read(reader);
        }
    }

    static byte[] read(ObjectReader reader) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        reader.transferTo(0, reader.info().size(), out);
        return out.toByteArray();
    }

    void delete(String key) {
        store.objects().delete(BUCKET, key, Precondition.NONE);
    }

    /** Returns once the bucket has had one whole pass under these rules. */
    void applyLifecycle(LifecycleRule... rules) throws InterruptedException {
        awaitPass(() -> store.buckets().setOption(BUCKET, BucketOption.LIFECYCLE, List.of(rules)));
    }

    void awaitPass(Runnable cause) throws InterruptedException {
        double before = metrics.counter("skerry.lifecycle.passes").count();
        cause.run();
        await("a lifecycle pass", () -> metrics.counter("skerry.lifecycle.passes").count() > before);
    }

    List<VersionInfo> versions() {
        return store.objects().listVersions(BUCKET, ListQuery.ALL, "").page().entries();
    }

    long usedBytes() {
        return store.admin().status().nodes().getFirst().usedBytes();
    }

    long freedBytes() {
        return (long) metrics.counter("skerry.sweep.freed").count();
    }

    /** Returns once upkeep has dealt with everything that was deleted before the call. */
    void awaitUpkeep() throws InterruptedException {
        // Each round outlasts one stage: spans, extents, chunks. The odd size tells the marker from other pieces.
        for (int round = 0; round < 2; round++) {
            long before = freedBytes();
            put("marker", noise(round, 4 * MIB + 5000));
            store.objects().delete(BUCKET, Deletion.ofVersion("marker",
                    requireNonNullElse(store.objects().head(BUCKET, "marker").status().version(),
                            ObjectRef.NULL_VERSION)));
            await("upkeep", () -> freedBytes() - before >= 4 * MIB + 5000);
        }
    }

    /** The test's timeout ends a wait that would not. */
    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        try {
            while (!condition.getAsBoolean()) {
                Thread.sleep(10);
            }
        } catch (InterruptedException e) {
            throw new InterruptedException("Gave up waiting for " + what);
        }
    }

    @Override
    public void close() {
        node.close();
    }
}
