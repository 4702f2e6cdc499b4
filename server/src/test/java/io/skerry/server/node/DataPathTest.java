package io.skerry.server.node;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.node.TestNode.BUCKET;
import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.noise;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.Writer;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.disk.FaultyDisk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reaches the disk, and what happens when the disk lets the node down. */
class DataPathTest {
    @TempDir
    private Path data;
    private final FaultyDisk disk = new FaultyDisk(1);

    @Test
    void noContentOrSecretIsInTheDataFolder() throws Exception {
        String marker = "very plain text!";
        NodeConfig config = TestNode.config(data).withClusterSecret("a cluster secret");
        List<String> secrets;
        try (TestNode node = new TestNode(config)) {
            for (int repeats : new int[]{1, 256, 257, 300_000}) {
                node.put("findable-name-" + repeats, marker.repeat(repeats).getBytes(UTF_8));
            }
            node.putPart(node.createUpload("part"), 1, marker.getBytes(UTF_8));
            secrets = List.of(marker, config.clusterSecret(), node.node.rootCredentials().secretKey(),
                    node.store.admin().createKey(Admin.DEFAULT_TENANT).secretKey());
            assertThat(everything()).contains("findable-name-1").doesNotContain(secrets);
        }
        assertThat(everything()).doesNotContain(secrets);
    }

    @Test
    void onlyRelaxedDurabilityAcknowledgesBeforeTheDataIsSynced() throws Exception {
        try (TestNode node = start(Durability.SYNC); ExecutorService threads = Executors.newSingleThreadExecutor()) {
            node.put("first", noise(1, 70_000));
            Future<?> put;
            try (FaultyDisk.HeldSync held = disk.holdNextSync()) {
                put = threads.submit(() -> node.put("synced", noise(1, 70_000)));
                held.awaitReached();
                assertThat(node.store.objects().list(BUCKET, ListQuery.ALL).entries()).hasSize(1);
            }
            put.get();
        }
        try (TestNode node = start(Durability.RELAXED)) {
            node.put("first", noise(1, 70_000));
            try (FaultyDisk.HeldSync held = disk.holdNextSync()) {
                node.put("relaxed", noise(2, 70_000));
                held.awaitReached();
                assertThat(node.get("relaxed")).isEqualTo(noise(2, 70_000));
            }
        }
    }

    @Test
    void aFlippedBitGivesAnErrorAndNoWrongByte() throws Exception {
        try (TestNode node = start(Durability.SYNC)) {
            byte[] body = noise(1, MIB);
            node.put("key", body);
            FaultyDisk.flipBit(largestSegment(), MIB / 2);

            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (ObjectReader reader = node.store.objects().open(BUCKET, "key")) {
                assertRefused(Refusal.DAMAGED, () -> reader.transferTo(0, MIB, out));
            }
            assertThat(out.toByteArray()).isEqualTo(Arrays.copyOf(body, out.size()));
            assertThat(node.store.admin().status().healthy()).isFalse();
            TestNode.await("the report", () -> losses(node.store.admin()).equals(List.of(lossIn(BUCKET))));
        }
    }

    @Test
    void aReceiverThatFailsIsNotGivenTheBytesAgainFromNewerPieces() throws Exception {
        try (TestNode node = start(Durability.SYNC)) {
            byte[] body = noise(1, 10_000);
            node.store.buckets().create("dedup", BucketSettings.DEFAULT.withDedup(true));
            node.put("dedup", "key", body);
            ByteArrayOutputStream out = new ByteArrayOutputStream() {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) {
                    super.write(bytes, offset, length);
                    if (size() == length) {
                        throw new StoreException(Refusal.BUSY, "The receiver fails once");
                    }
                }
            };

            try (ObjectReader reader = node.store.objects().open("dedup", "key")) {
                node.put("dedup", "twin", body);
                assertRefused(Refusal.BUSY, () -> reader.transferTo(0, body.length, out));
            }
            assertThat(out.toByteArray()).isEqualTo(body);
        }
    }

    @Test
    void aFailedSyncFailsTheWriteAndKeepsTheOldObject() throws Exception {
        try (TestNode node = start(Durability.SYNC)) {
            node.put("key", noise(1, 70_000));
            disk.failNextSync();

            assertRefused(Refusal.UNAVAILABLE, () -> node.put("key", noise(2, 9 * MIB)));
            assertRefused(Refusal.UNAVAILABLE, () -> node.put("key", noise(3, 70_000)));

            assertThat(node.get("key")).isEqualTo(noise(1, 70_000));
            assertThat(node.store.admin().status().healthy()).isFalse();
        }
    }

    @Test
    void aFullDiskRefusesWritesAndStillReadsAndDeletes() throws Exception {
        disk.setCapacity(40 * MIB);
        try (TestNode node = start(Durability.SYNC)) {
            node.put("kept", noise(1, MIB));
            List<String> fillers = new ArrayList<>();
            assertRefused(Refusal.OUT_OF_SPACE, () -> {
                while (true) {
                    fillers.add("filler" + fillers.size());
                    node.put(fillers.getLast(), noise(2, MIB));
                }
            });
            assertRefused(Refusal.OUT_OF_SPACE, () -> node.put("kept", noise(3, 9 * MIB)));
            assertThat(node.get("kept")).isEqualTo(noise(1, MIB));

            node.store.objects().deleteAll(BUCKET, fillers);

            TestNode.await("room", () -> node.store.admin().status().nodes().getFirst().freeBytes() > 20 * MIB);
            node.put("more", noise(4, 9 * MIB));
        }
    }

    @Test
    void stalledUploadsThatHoldAllTheMemoryDoNotStopAnother() throws Exception {
        try (TestNode node = start(Durability.SYNC)) {
            List<Writer<ObjectInfo>> stalled = new ArrayList<>();
            for (int i = 0; i < 22; i++) {
                stalled.add(node.writer(BUCKET, "stalled" + i, Precondition.NONE));
                stalled.getLast().write(ByteBuffer.allocate(1));
            }

            node.put("key", noise(1, 3 * MIB));

            assertThat(node.get("key")).isEqualTo(noise(1, 3 * MIB));
            stalled.forEach(Writer::close);
        }
    }

    @Test
    void aDedupBodyThatHasBegunNeverQueuesForMemoryAgain() throws Exception {
        try (TestNode node = start(Durability.SYNC)) {
            node.store.buckets().create("dedup", BucketSettings.DEFAULT.withDedup(true));
            byte[] body = noise(1, 9 * MIB);
            List<Writer<ObjectInfo>> begun = new ArrayList<>();
            for (int i = 0; i < 16; i++) {
                begun.add(node.writer("dedup", "k" + i, Precondition.NONE));
                begun.getLast().write(ByteBuffer.wrap(body, 0, 1));
            }
            // All memory is leased, and this one would keep whatever came free.
            Writer<ObjectInfo> late = node.writer("dedup", "late", Precondition.NONE);
            Thread queued = Thread.ofPlatform().start(() -> late.write(ByteBuffer.allocate(1)));
            TestNode.await("the queue", () -> queued.getState() == Thread.State.TIMED_WAITING);

            begun.getFirst().write(ByteBuffer.wrap(body, 1, body.length - 1));
            begun.getFirst().commit(Expected.NOTHING);

            begun.forEach(Writer::close);
            queued.join();
            late.close();
            assertThat(node.get("dedup", "k0")).isEqualTo(body);
            node.put("dedup", "cut at the same places", body);
            TestNode.await("the first sealings", () -> node.freedBytes() >= body.length);
        }
    }

    @Test
    void aMissingPieceIsAProblemUntilItsObjectOrBucketIsGone(@TempDir Path aside) throws Exception {
        try (TestNode node = new TestNode(TestNode.config(data))) {
            node.store.buckets().create("other", BucketSettings.DEFAULT);
            node.put("key", noise(1, 70_000));
            node.put("other", "key", noise(2, 70_000));
        }
        for (String lost : List.of("segments", "index")) {
            Files.move(data.resolve("device").resolve(lost), aside.resolve(lost));
        }
        try (TestNode node = new TestNode(TestNode.config(data))) {
            for (String bucket : List.of(BUCKET, BUCKET, "other")) {
                assertRefused(Refusal.DAMAGED, () -> node.get(bucket, "key"));
            }
            Admin admin = node.store.admin();
            TestNode.await("the reports", () -> losses(admin).size() == 2);
            assertThat(losses(admin)).containsExactly(lossIn(BUCKET), lossIn("other"));

            node.store.objects().delete("other", "key", Precondition.NONE);
            node.store.buckets().delete("other");
            assertThat(losses(admin)).containsExactly(lossIn(BUCKET));

            node.delete("key");
            TestNode.await("health", () -> admin.status().healthy());
        }
    }

    private static String lossIn(String bucket) {
        return "Bucket " + bucket + " has 1 chunk with too many pieces damaged or missing";
    }

    private static List<String> losses(Admin admin) {
        return admin.status().problems().stream().filter(problem -> problem.contains("damaged or missing"))
                .map(problem -> problem.substring(0, problem.indexOf(':'))).toList();
    }

    private TestNode start(Durability durability) throws StartException {
        return new TestNode(TestNode.config(data).withDisk(new DeviceOnly(disk, data))
                .withDevice(new DeviceOptions(durability, 8 * MIB, 8 * MIB)));
    }

    private Path largestSegment() throws IOException {
        return files(data.resolve("device")).stream().max(Comparator.comparingLong(file -> file.toFile().length()))
                .orElseThrow();
    }

    private String everything() throws IOException {
        StringBuilder all = new StringBuilder();
        for (Path file : files(data)) {
            try {
                all.append(new String(Files.readAllBytes(file), ISO_8859_1).replace("\0".repeat(64), ""));
            } catch (NoSuchFileException _) {
                // A temporary file that was renamed or removed meanwhile.
            }
        }
        return all.toString();
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> walk = Files.walk(folder)) {
            return walk.filter(Files::isRegularFile).toList();
        }
    }
}
