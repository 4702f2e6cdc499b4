package io.skerry.server.node;

import static io.skerry.server.node.TestNode.BUCKET;
import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Admin;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.Deletion;
import io.skerry.api.DeviceClass;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Renaming;
import io.skerry.api.StoreException;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Directories;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.gateway.TemporaryKey;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.Expiry;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import io.skerry.api.setting.Versioning;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens on a node as its clock is put forward. */
class LifecycleTest {
    private final TestClock clock = new TestClock();

    @TempDir
    Path dir;

    @Test
    void rulesActOnWhatTheirFiltersMatchFromTheMidnightAfterItsDays() throws Exception {
        try (TestNode node = start()) {
            for (String key : List.of("logs/a", "logs/b/c", "tagged", "small", "off/x")) {
                put(node, key, 10, WriteOptions.NONE.withTags(Map.of("keep", key.equals("tagged") ? "no" : "yes")));
            }
            put(node, "large", 9000, WriteOptions.NONE);
            UploadRef abandoned = node.createUpload("logs/upload");
            node.putPart(abandoned, 1, noise(1, 5000));
            node.createUpload("other");
            Instant today = clock.instant().truncatedTo(ChronoUnit.DAYS);
            node.applyLifecycle(
                    LifecycleRule.of("logs", LifecycleFilter.under("logs/"), new LifecycleAction.Expire(Due.after(1)),
                            new LifecycleAction.AbortUploads(2)),
                    LifecycleRule.of("tag", new LifecycleFilter("", Map.of("keep", "no"), null, null),
                            new LifecycleAction.Expire(Due.after(2))),
                    LifecycleRule.of("size", new LifecycleFilter("", Map.of(), 10L, null),
                            new LifecycleAction.Expire(Due.on(today.plus(Duration.ofDays(4))))),
                    new LifecycleRule("off", false, LifecycleFilter.ALL, false,
                            List.of(new LifecycleAction.Expire(Due.after(1)))));
            assertThat(node.store.objects().head(BUCKET, "logs/a").status().expiry())
                    .isEqualTo(new Expiry(today.plus(Duration.ofDays(2)), "logs"));

            assertThat(keysAfterADay(node)).hasSize(6);
            assertThat(keysAfterADay(node)).containsExactly("large", "off/x", "small", "tagged");
            assertThat(uploads(node)).containsExactly("logs/upload", "other");
            assertThat(keysAfterADay(node)).containsExactly("large", "off/x", "small");
            assertThat(uploads(node)).containsExactly("other");
            assertThat(keysAfterADay(node)).containsExactly("off/x", "small");
            assertThat(node.store.buckets().get(BUCKET).bytes()).isEqualTo(20);
        }
    }

    @Test
    void nothingRemovesALockedVersionUntilItsTimeIsUp() throws Exception {
        Instant until = clock.instant().plus(Duration.ofDays(9));
        try (TestNode node = start()) {
            node.store.buckets().setOption(BUCKET, BucketOption.VERSIONING, Versioning.ENABLED);
            node.store.buckets().setOption(BUCKET, BucketOption.OBJECT_LOCK,
                    new ObjectLock(Retention.Mode.GOVERNANCE, 5, 0));
            put(node, "by default", 5000, WriteOptions.NONE);
            put(node, "compliance", 5000,
                    WriteOptions.NONE.withRetention(new Retention(Retention.Mode.COMPLIANCE, until)));
            put(node, "held", 5000, WriteOptions.NONE.withLegalHold(true));
        }
        try (TestNode node = start()) {
            ObjectRef locked = new ObjectRef(BUCKET, "compliance",
                    node.store.objects().head(BUCKET, "compliance").status().version());
            refused(Refusal.LOCKED, () -> node.store.objects().delete(BUCKET,
                    new Deletion(locked.key(), locked.version(), Precondition.NONE, true)));
            refused(Refusal.LOCKED, () -> node.store.traits().setRetention(locked, null, true));
            refused(Refusal.LOCKED, () -> node.store.traits().setRetention(locked,
                    new Retention(Retention.Mode.GOVERNANCE, until), true));
            refused(Refusal.INVALID_REQUEST,
                    () -> node.store.objects().rename(BUCKET, Renaming.of("held", "compliance")));
            refused(Refusal.INVALID_BUCKET_STATE,
                    () -> node.store.buckets().setOption(BUCKET, BucketOption.VERSIONING, Versioning.SUSPENDED));
            refused(Refusal.READ_ONLY, () -> node.store.files(BUCKET).directories().remove(User.ROOT, Volume.ROOT,
                    "compliance", Directories.Removal.ANY));

            node.applyLifecycle(LifecycleRule.of("all", LifecycleFilter.ALL, new LifecycleAction.Expire(Due.after(1)),
                    new LifecycleAction.ExpireNoncurrent(1, 0)));
            assertThat(keptAfter(node, 2)).containsExactly("by default", "compliance", "held");
            refused(Refusal.BUCKET_NOT_EMPTY, () -> node.store.buckets().delete(BUCKET));
            assertThat(keptAfter(node, 2)).containsExactly("by default", "compliance", "held");
            assertThat(keptAfter(node, 4)).containsExactly("compliance", "held");
            try (ObjectReader reader = node.store.objects().open(locked, null)) {
                assertThat(TestNode.read(reader)).isEqualTo(noise(5000, 5000));
            }
            assertThat(keptAfter(node, 2)).containsExactly("held");
            keptAfter(node, 1);
            assertThat(node.versions()).as("the lone markers have gone too")
                    .allMatch(version -> version.object().key().equals("held"));
        }
    }

    @Test
    void aTransitionMovesTheBytesToBulkDevices() throws Exception {
        List<DeviceConfig> devices = List.of(new DeviceConfig(DeviceClass.FAST, dir.resolve("fast")),
                new DeviceConfig(DeviceClass.BULK, dir.resolve("bulk")));
        try (TestNode node = new TestNode(TestNode.config(dir.resolve("data")).withClock(clock).withDevices(devices))) {
            put(node, "cold", MIB, WriteOptions.NONE.withStorageClass(StorageClass.STANDARD_IA));
            put(node, "old/long", 5 * MIB, WriteOptions.NONE);
            put(node, "old/inline", 10, WriteOptions.NONE);
            put(node, "young", MIB, WriteOptions.NONE);
            assertThat(bulkBytes() / MIB).isEqualTo(1);

            node.applyLifecycle(LifecycleRule.of("", LifecycleFilter.under("old/"),
                    new LifecycleAction.Transition(Due.after(0))));
            keysAfterADay(node);
            assertThat(node.store.objects().list(BUCKET, ListQuery.ALL).entries())
                    .filteredOn(object -> object.status().storageClass() == StorageClass.STANDARD_IA)
                    .map(ObjectInfo::key).containsExactly("cold", "old/inline", "old/long");
            TestNode.await("the fast pieces to be freed", () -> node.freedBytes() >= 5 * MIB);
            assertThat(bulkBytes() / MIB).isEqualTo(6);
            assertThat(node.get("old/long")).isEqualTo(noise(5 * MIB, 5 * MIB));
        }
    }

    @Test
    void keysEndWhenTheirTimeIsUpAndTemporaryOnesWithTheirParent() throws Exception {
        try (TestNode node = start()) {
            Keyring keyring = node.node.keyring();
            KeyTerms terms = KeyTerms.NONE.withExpiry(clock.instant().plus(Duration.ofHours(36)));
            String parent = node.store.admin().createKey(Admin.DEFAULT_TENANT, terms).accessKey();
            TemporaryKey issued = keyring.issueTemporary(parent, Facts.NONE, Duration.ofHours(1), null);
            Runnable use = () -> keyring.findTemporary(issued.credentials().accessKey(), issued.token()).store()
                    .buckets().get(BUCKET);
            use.run();
            refused(Refusal.INVALID_TOKEN, () -> keyring.findTemporary(parent, issued.token()));
            node.store.admin().changeKey(parent, terms.withDisabled(true));
            refused(Refusal.INVALID_TOKEN, use);
            node.store.admin().changeKey(parent, terms);
            use.run();

            clock.addDays(1);
            refused(Refusal.EXPIRED_TOKEN, use);
            assertThat(keyring.find(parent)).isPresent();
            clock.addDays(1);
            assertThat(keyring.find(parent)).isEmpty();
        }
    }

    private TestNode start() throws StartException {
        return new TestNode(TestNode.config(dir).withClock(clock));
    }

    private List<String> keysAfterADay(TestNode node) throws InterruptedException {
        node.awaitPass(() -> clock.addDays(1));
        return node.store.objects().list(BUCKET, ListQuery.ALL).entries().stream().map(ObjectInfo::key).toList();
    }

    private List<String> keptAfter(TestNode node, int days) throws InterruptedException {
        node.awaitPass(() -> clock.addDays(days));
        return node.versions().stream().filter(version -> !version.marker()).map(version -> version.object().key())
                .toList();
    }

    private long bulkBytes() throws IOException {
        try (Stream<Path> segments = Files.list(dir.resolve("bulk/segments"))) {
            return segments.mapToLong(segment -> segment.toFile().length()).sum();
        }
    }

    private static List<String> uploads(TestNode node) {
        return node.store.uploads().list(BUCKET, ListQuery.ALL, "").entries().stream().map(UploadInfo::key).toList();
    }

    private static void put(TestNode node, String key, int size, WriteOptions options) {
        try (Writer<ObjectInfo> writer = node.store.objects().put(BUCKET, key, ObjectMetadata.EMPTY, options,
                Precondition.NONE, new BodyOptions(size, true, null))) {
            writer.write(ByteBuffer.wrap(noise(size, size)));
            writer.commit(Expected.NOTHING);
        }
    }

    private static void refused(Refusal refusal, Runnable call) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(StoreException.class,
                e -> assertThat(e.refusal()).isEqualTo(refusal));
    }
}
