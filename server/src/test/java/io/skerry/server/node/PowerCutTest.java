package io.skerry.server.node;

import static io.skerry.server.node.TestNode.BUCKET;
import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.Seeds;
import io.skerry.server.disk.FaultyDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cuts the power to the segment store under writers, deleters and upkeep. */
class PowerCutTest {
    private static final int ROUNDS = 8;
    private static final int WRITERS = 4;
    private static final int[] SIZES = {100, 5000, 70_000, 70_000, 300_000, 4 * MIB + 1};

    @TempDir
    private Path data;
    /** The sizes of the acknowledged objects, by the seed of their bytes. */
    private final Map<Long, Integer> acknowledged = new ConcurrentHashMap<>();

    @Test
    void nothingAcknowledgedIsLostAndNoOrphanStays() throws Exception {
        Random random = new Random(Seeds.next("Node power cuts"));
        for (int round = 0; round < ROUNDS; round++) {
            FaultyDisk disk = new FaultyDisk(random.nextLong());
            try (TestNode node = new TestNode(TestNode.config(data).withDisk(new DeviceOnly(disk, data)))) {
                audit(node);
                disk.cutPowerAfter(1 + random.nextInt(200));
                writeUntilRefused(node, random);
                assertThat(disk.isPowerCut()).isTrue();
            }
        }
        try (TestNode node = new TestNode(TestNode.config(data))) {
            audit(node);
            assertThat(acknowledged).isNotEmpty();
            assertThat(node.store.admin().status().problems()).isEmpty();
            for (ObjectInfo listed : node.store.objects().list(BUCKET, ListQuery.ALL).entries()) {
                node.delete(listed.key());
            }
            TestNode.await("the orphans", () -> node.usedBytes() < 64 * 1024);
        }
    }

    private void writeUntilRefused(TestNode node, Random seeds) throws Exception {
        List<Callable<Void>> writers = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            Random random = new Random(seeds.nextLong());
            writers.add(() -> {
                write(node, random);
                return null;
            });
        }
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Void> writer : threads.invokeAll(writers)) {
                writer.get();
            }
        }
    }

    private void write(TestNode node, Random random) {
        try {
            while (true) {
                long seed = random.nextLong();
                int size = SIZES[random.nextInt(SIZES.length)];
                node.put(Long.toString(seed), noise(seed, size));
                if (random.nextBoolean()) {
                    node.delete(Long.toString(seed));
                } else {
                    acknowledged.put(seed, size);
                }
            }
        } catch (StoreException e) {
            assertThat(e.refusal()).isEqualTo(Refusal.UNAVAILABLE);
        }
    }

    private void audit(TestNode node) throws IOException {
        for (Map.Entry<Long, Integer> object : acknowledged.entrySet()) {
            assertThat(node.get(object.getKey().toString())).isEqualTo(noise(object.getKey(), object.getValue()));
        }
    }
}
