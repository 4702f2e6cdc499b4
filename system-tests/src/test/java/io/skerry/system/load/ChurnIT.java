package io.skerry.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketInfo;
import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.UploadStore;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.sdk.Bucket;
import io.skerry.sdk.Skerry;
import io.skerry.system.cluster.Journal;
import io.skerry.system.cluster.Member;
import io.skerry.system.fuse.FuseTest;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Churn on every protocol leaves nothing behind in {@code -Dnodes=3}: not in their memory, and not on their disks.
 * {@code -Dminutes=30} is the long form, which keeps to {@code -Dcores} of the machine, by default a quarter of one.
 */
@Timeout(value = 2, unit = TimeUnit.DAYS)
class ChurnIT extends FuseTest {
    private static final int MINUTES = Integer.getInteger("minutes", 0);
    private static final double CORES = Double.parseDouble(System.getProperty("cores", "0.25"));
    private static final int NODES = Integer.getInteger("nodes", 3);
    private static final int SAMPLES = MINUTES == 0 ? 2 : 10;
    /** The samples before this one see the caches fill. */
    private static final int FIRST_JUDGED = SAMPLES / 3;
    /** Enough between the two samples that one object for each request is well over the slack. */
    private static final List<Integer> LAPS_OF_SHORT_SAMPLES = List.of(15, 35);

    private static final long MIB = 1 << 20;
    /** A Raft log's open segment is on the heap, where its 4 MiB take several times as much before they are dropped. */
    private static final long HEAP_SLACK = 24 * MIB;
    /** Netty's pools grow in steps of 4 MiB. */
    private static final long DIRECT_SLACK = 12 * MIB;
    /** RocksDB's write buffers fill and are flushed. */
    private static final long RESIDENT_SLACK = 96 * MIB;
    private static final long THREAD_SLACK = 12;
    private static final long DESCRIPTOR_SLACK = 12;
    /** A varying amount of garbage waits to be swept. */
    private static final long INSTANCE_SLACK = MINUTES == 0 ? 500 : 2000;
    /** A node remembers the last 2,048 pieces from each peer, and a run need not send that many. */
    private static final Map<String, Integer> OBJECTS_OF_AN_ARRIVAL = Map.of("io.skerry.server.pieces.Held", 1,
            "io.skerry.server.blob.Piece", 1, "io.skerry.server.blob.PieceKey", 1, "io.skerry.server.codec.Id", 2);
    private static final long ARRIVALS = 2048L * (NODES - 1);
    private static final long EMPTY_SEGMENT_BYTES = MIB;
    /** For each group: a follower's 8 MiB of log and an open segment, and the database. */
    private static final long EMPTY_GROUP_BYTES = 16 * MIB;

    private final Map<Member, List<Footprint>> samples = new LinkedHashMap<>();
    private List<Member> nodes;
    private List<Churner> churners;

    static Export exportOf(String bucket) {
        return new Export(bucket, Subnet.parse("127.0.0.0/8"), false, false, true);
    }

    @Test
    void memoryStaysFlatAndSpaceComesBack() throws Exception {
        nodes = cluster.newNodes(NODES, "--nfs-lease=5s");
        nodes.forEach(node -> node.withJavaOptions(Footprint.MEASURED, Footprint.LEAKS_TRACKED));
        int groups = cluster.form(nodes).groups().size();
        try (Skerry root = SdkChurner.connect(nodes.getFirst(), ROOT)) {
            root.createBucket(BUCKET);
            root.store().admin().addExport(exportOf(BUCKET));
            cluster.await("every node is a data server", () -> root.store().admin().nfsServers().size() == NODES);
            Mount mount = mount("mnt");
            churners = List.of(new S3Churner(nodes, BUCKET, random.nextLong()),
                    new Nfs3Churner(nodes, BUCKET, random.nextLong()),
                    new Nfs4Churner(nodes, BUCKET, random.nextLong()),
                    new SdkChurner(nodes, BUCKET, random.nextLong()),
                    new FuseChurner(nodes, mount.folder(), random.nextLong()),
                    new ConsoleChurner(nodes, BUCKET, random.nextLong()));
            for (int sample = 0; sample < SAMPLES; sample++) {
                churn(LAPS_OF_SHORT_SAMPLES.get(Math.min(sample, 1)));
                if (MINUTES > 0 || sample == 0) {
                    sample();
                }
            }
            churners.forEach(Churner::assertMostlyServed);
            assertThat(mount.child().terminate().exit()).isZero();

            long written = (long) cluster.metric("skerry_device_written_bytes_total");
            assertThat(written).isGreaterThan(5 * EMPTY_SEGMENT_BYTES);
            deleteEverything(root);
            cluster.await("the metadata is small", () -> mostBytesUnder("metadata") < groups * EMPTY_GROUP_BYTES);
            cluster.await("all that clients held is given back", this::holdsNothing);
            if (MINUTES == 0) {
                sample(); // only now, since garbage gathers for longer than the short form runs
            }
            for (Member node : nodes) {
                Footprint.assertLogIsClean(node);
                assertFlat(node, samples.get(node).subList(FIRST_JUDGED, SAMPLES));
            }
            Journal.note(
                    "churn: rounds of %s; %.0f requests; of %d MiB written, a node keeps at most %d KiB, and %d KiB "
                            + "of metadata",
                    churners, requests(), written / MIB, mostBytesUnder("device") >> 10,
                    mostBytesUnder("metadata") >> 10);
        }
    }

    /** In a lap, all protocols do one round at once. */
    private void churn(int shortLaps) throws Exception {
        Instant start = Instant.now();
        Instant end = start.plus(Duration.ofMinutes(MINUTES).dividedBy(SAMPLES));
        long cpuNanos = Cpu.now().ownNanos();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int lap = 0; MINUTES == 0 ? lap < shortLaps : Instant.now().isBefore(end); lap++) {
                for (Future<Object> round : threads.invokeAll(churners.stream().<Callable<Object>>map(each -> () -> {
                    each.runRound();
                    return each;
                }).toList())) {
                    round.get();
                }
                if (MINUTES > 0) {
                    Instant earned = start.plusNanos((long) ((Cpu.now().ownNanos() - cpuNanos) / CORES));
                    Thread.sleep(Math.clamp(Duration.between(Instant.now(), earned).toMillis(), 0, 5000));
                }
            }
        }
    }

    private void sample() throws Exception {
        for (Member node : nodes) {
            Footprint now = Footprint.of(node, user);
            samples.computeIfAbsent(node, _ -> new ArrayList<>()).add(now);
            Journal.note("%s: %s", node, now);
            Footprint.assertLogIsClean(node);
        }
        Journal.note("after rounds of %s", churners);
    }

    /** A leak lifts even the least of the later samples, which work that happens to be under way does not. */
    private static void assertFlat(Member node, List<Footprint> judged) {
        Footprint first = judged.getFirst();
        List<Footprint> late = judged.subList(Math.max(1, judged.size() - 2), judged.size());
        ToLongFunction<ToLongFunction<Footprint>> growth = figure -> late.stream().mapToLong(figure).min().orElseThrow()
                - figure.applyAsLong(first);
        Map<String, Long> classes = late.getLast().growthSince(first);
        Journal.note("%s has more of %s", node, classes.entrySet().stream().limit(25).toList());
        assertThat(growth.applyAsLong(Footprint::threads)).as("more threads in %s", node).isLessThan(THREAD_SLACK);
        assertThat(growth.applyAsLong(Footprint::descriptors)).as("more descriptors in %s", node)
                .isLessThan(DESCRIPTOR_SLACK);
        assertThat(growth.applyAsLong(Footprint::directBytes)).as("more direct memory in %s", node)
                .isLessThan(DIRECT_SLACK);
        classes.keySet().stream().filter(name -> name.startsWith("io.skerry.") && !name.matches(Footprint.CACHED))
                .filter(name -> !name.endsWith("DuplicateCache$Finished"))
                .forEach(name -> assertThat(growth.applyAsLong(sample -> sample.instances().getOrDefault(name, 0L)))
                        .as("more of %s in %s", name, node)
                        .isLessThan(INSTANCE_SLACK + ARRIVALS * OBJECTS_OF_AN_ARRIVAL.getOrDefault(name, 0)));
        // The short form ends before the caches are full, and those of Ratis swing by more entries than it could leak.
        if (MINUTES > 0) {
            assertThat(growth.applyAsLong(Footprint::entries)).as("more entries in %s", node)
                    .isLessThan(INSTANCE_SLACK);
            assertThat(growth.applyAsLong(Footprint::uncachedHeapBytes)).as("more heap in %s", node)
                    .isLessThan(HEAP_SLACK);
            assertThat(growth.applyAsLong(Footprint::residentBytes)).as("more resident memory in %s", node)
                    .isLessThan(RESIDENT_SLACK);
        }
    }

    /** Deleting a bucket frees all of its pieces unseen, so the long form waits for them before that too. */
    private void deleteEverything(Skerry root) throws Exception {
        UploadStore uploads = root.store().uploads();
        for (BucketInfo each : root.listBuckets()) {
            Bucket bucket = root.bucket(each.name());
            bucket.deleteAll(bucket.list("").map(ObjectInfo::key).toList());
            uploads.list(each.name(), new ListQuery("", "", "", Limits.PAGE_ENTRIES), "").entries()
                    .forEach(upload -> uploads.abort(new UploadRef(each.name(), upload.key(), upload.id())));
        }
        if (MINUTES > 0) {
            awaitEmptySegments();
        }
        root.listBuckets().forEach(each -> root.deleteBucket(each.name()));
        awaitEmptySegments();
    }

    private void awaitEmptySegments() throws Exception {
        cluster.await("the segments are gone", () -> mostBytesUnder("device/segments") < EMPTY_SEGMENT_BYTES);
    }

    private boolean holdsNothing() throws IOException, InterruptedException {
        for (String gauge : List.of("nfs_clients", "nfs_sessions", "nfs_stateids", "nfs_connections", "nfs_calls",
                "nfs_buffered_bytes", "s3_connections", "s3_buffered_bytes", "files_buffered_bytes")) {
            if (cluster.metric("skerry_" + gauge) != 0) {
                return false;
            }
        }
        return true;
    }

    /** In the node that has most, without the ballast, whose size is fixed. */
    private long mostBytesUnder(String folder) {
        return nodes.stream().mapToLong(node -> bytesOf(node.data().resolve(folder).toFile())).max().orElseThrow();
    }

    private static long bytesOf(File file) {
        File[] children = file.listFiles(child -> !child.getName().equals("ballast"));
        return children == null ? file.length() : Stream.of(children).mapToLong(ChurnIT::bytesOf).sum();
    }

    private double requests() throws IOException, InterruptedException {
        return cluster.metric("skerry_s3_requests_seconds_count") + cluster.metric("skerry_nfs_requests_seconds_count")
                + cluster.metric("skerry_native_requests_seconds_count");
    }
}
