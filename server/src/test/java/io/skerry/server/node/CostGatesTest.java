package io.skerry.server.node;

import static io.skerry.server.node.TestNode.BUCKET;
import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.await;
import static io.skerry.server.node.TestNode.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Timer;
import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.UploadRef;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.FaultyDisk;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Upper bounds on the syncs, log entries, bytes and calls that requests cost. None depends on the machine's speed. */
class CostGatesTest {
    private static final int WRITERS = 16;
    private static final int OBJECT_BYTES = 64 << 10;

    @TempDir
    private Path data;

    private final FaultyDisk device = new FaultyDisk(1);
    /** A node looks at its free space before each entry of a log, and waits for this first. */
    private volatile CompletableFuture<Boolean> logIsFree = CompletableFuture.completedFuture(true);

    @Test
    void sixteenPutsShareTwoSyncsOfTheSegmentAndTwoEntriesOfTheLog(@TempDir Path aside) throws Exception {
        try (TestNode node = start(); Recording syncs = new Recording()) {
            long entriesBefore = ofShard(node, "entries");
            long commandsBefore = ofShard(node, "commands");
            long syncsBefore = device.syncs();
            long writesBefore = device.writes();
            syncs.enable("jdk.FileForce").withoutThreshold();
            syncs.start();

            putAllAtOnce(node);

            syncs.stop();
            // The device's marks and upkeep's commands may fall in between.
            long entries = ofShard(node, "entries") - entriesBefore;
            long otherCommands = ofShard(node, "commands") - commandsBefore - WRITERS;
            long segmentSyncs = device.syncs() - syncsBefore;
            long marks = device.writes() - writesBefore - WRITERS;
            assertThat(marks).isBetween(0L, 1L);
            assertThat(segmentSyncs).isBetween(1L, 2 + marks);
            assertThat(otherCommands).isBetween(0L, 4L);
            assertThat(entries).isBetween(1L, 2 + otherCommands);
            syncs.dump(aside.resolve("syncs"));
            assertThat(RecordingFile.readAllEvents(aside.resolve("syncs"))).map(sync -> sync.getString("path"))
                    .filteredOn(path -> path != null && path.startsWith(data.toString())
                            && path.contains("01/current/log_"))
                    .hasSizeBetween(1, 2 + (int) otherCommands);
        }
    }

    @Test
    void aSmallRangeOfAGibibyteReadsOneFrame() throws Exception {
        try (TestNode node = start()) {
            byte[] part = noise(1, 16 * MIB);
            node.put("part", part);
            UploadRef upload = node.createUpload("large");
            try (ObjectReader source = node.store.objects().open(BUCKET, "part")) {
                node.store.uploads().complete(upload, IntStream.rangeClosed(1, 64).mapToObj(number -> new CompletedPart(
                        number, node.store.uploads().copyPart(upload, number, source, 0, part.length).etag(), null))
                        .toList(), Precondition.NONE, null, 1024L * MIB);
            }

            long before = device.bytesRead();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            try (ObjectReader reader = node.store.objects().open(BUCKET, "large")) {
                reader.transferTo(1021L * MIB + 100, 4096, out);
            }

            assertThat(device.bytesRead() - before).isBetween(4096L, 65L * 1024);
            assertThat(out.toByteArray()).isEqualTo(Arrays.copyOfRange(part, 13 * MIB + 100, 13 * MIB + 4196));
        }
    }

    @Test
    void segmentsAndLogTakeLittleMoreThanTheBytesStored() throws Exception {
        try (TestNode node = start()) {
            long writes = device.writes();
            assertThat(writtenPerByte(node, 4096, 32)).isBetween(1.0, 1.1);
            assertThat(device.writes()).as("writes to segments, which a small object does not need").isEqualTo(writes);
            assertThat(writtenPerByte(node, OBJECT_BYTES, 32)).isBetween(1.0, 1.01);
            assertThat(writtenPerByte(node, 9 * MIB, 1)).isBetween(1.0, 1.001);
        }
    }

    @Test
    void aReadThroughAnyOfThreeNodesMakesOneCall() throws Exception {
        try (TestCluster cluster = new TestCluster(data)) {
            cluster.startThree(null);
            cluster.node(0).root().buckets().create(BUCKET, BucketSettings.DEFAULT);
            TestNode.put(cluster.node(0).root(), BUCKET, "key", noise(1, OBJECT_BYTES));
            await("three copies", () -> cluster.node(0).root().admin().status().healthy());

            for (int node = 0; node < 3; node++) {
                // Upkeep makes calls too, and so does a read that finds a peer slow: the best round has the fewest.
                long fewest = Long.MAX_VALUE;
                for (int round = 0; round < 200 && fewest > 4; round++) {
                    long before = callsOfReads(cluster);
                    for (int read = 0; read < 4; read++) {
                        try (ObjectReader reader = cluster.node(node).root().objects().open(BUCKET, "key")) {
                            assertThat(TestNode.read(reader)).hasSize(OBJECT_BYTES);
                        }
                    }
                    fewest = Math.min(fewest, callsOfReads(cluster) - before);
                }
                assertThat(fewest).as("calls for four reads through node " + node).isBetween(1L, 4L);
            }
        }
    }

    /** Holds the first sync until all wait for one, and then the first entry likewise. */
    private void putAllAtOnce(TestNode node) throws InterruptedException {
        logIsFree = new CompletableFuture<>();
        List<Thread> writers;
        try {
            try (FaultyDisk.HeldSync _ = device.holdNextSync()) {
                writers = IntStream.range(0, WRITERS).mapToObj(number -> Thread.ofPlatform()
                        .start(() -> node.put("key" + number, noise(number, OBJECT_BYTES)))).toList();
                awaitAllIn(writers, "SharedSync");
            }
            awaitAllIn(writers, "Proposer");
        } finally {
            logIsFree.complete(true);
        }
        for (Thread writer : writers) {
            writer.join();
        }
    }

    private static void awaitAllIn(List<Thread> threads, String type) throws InterruptedException {
        await("all to wait in " + type, () -> threads.stream().allMatch(thread -> {
            String stack = Arrays.toString(thread.getStackTrace());
            return stack.contains("CompletableFuture$Signaller.block") && stack.contains("." + type + ".");
        }));
    }

    private double writtenPerByte(TestNode node, int size, int count) {
        long before = device.bytesWritten() + ofShard(node, "log.bytes");
        IntStream.range(0, count).forEach(number -> node.put(size + "/" + number, noise(number, size)));
        return (double) (device.bytesWritten() + ofShard(node, "log.bytes") - before) / size / count;
    }

    private static long ofShard(TestNode node, String counter) {
        return (long) node.metrics.get("skerry.raft." + counter).tag("group", "1").counter().count();
    }

    private static long callsOfReads(TestCluster cluster) {
        Set<String> ofTimers = Set.of("raft.append", "heartbeat", "refresh");
        return IntStream.range(0, 3).mapToObj(cluster::metrics)
                .flatMap(metrics -> metrics.find("skerry.peer.call").timers().stream())
                .filter(calls -> !ofTimers.contains(calls.getId().getTag("service"))).mapToLong(Timer::count).sum();
    }

    private TestNode start() throws Exception {
        Disk disk = new DeviceOnly(device, data);
        Disk holding = (Disk) Proxy.newProxyInstance(Disk.class.getClassLoader(), new Class<?>[]{Disk.class},
                (_, method, arguments) -> {
                    if (method.getName().equals("freeBytes") && ((Path) arguments[0]).endsWith("metadata")) {
                        logIsFree.join();
                    }
                    try {
                        return method.invoke(disk, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        TestNode node = new TestNode(NodeConfig.of(data).withDisk(holding));
        await("health", () -> node.store.admin().status().healthy());
        return node;
    }
}
