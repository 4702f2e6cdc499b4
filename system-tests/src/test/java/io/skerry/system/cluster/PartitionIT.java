package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ClusterStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The leader of a bucket loses the other nodes, while clients still reach it. */
class PartitionIT extends ClusterTest {
    private static final String BUCKET = "contested";
    /** Probes of the old leader go on this long after the others have moved on. */
    private static final int LATE_PROBES = 8;

    @Test
    void aLeaderThatIsCutOffServesNoReadAndAcknowledgesNoWrite() throws Exception {
        try (Network network = new Network(user)) {
            List<Network.Host> hosts = network.connect(3);
            List<Member> nodes = new ArrayList<>();
            for (Network.Host host : hosts) {
                nodes.add(cluster.newNode().on(host));
            }
            cluster.form(nodes);
            cluster.skerry("bucket", "create", BUCKET).ok();
            ClusterStatus status = cluster.awaitHealthy();
            Member leader = nodes.stream().filter(node -> node.in(status).id().equals(leaderOf(status, BUCKET)))
                    .findAny().orElseThrow();
            int place = nodes.indexOf(leader);

            try (S3Client minority = leader.s3(); S3Client majority = nodes.get((place + 1) % 3).s3()) {
                put(minority, "key", "old");
                assertThat(get(minority, "key")).isEqualTo("old");

                network.cutOff(hosts.get(place));
                Journal.note("cut off %s", leader);
                probeWhileTheOthersMoveOn(minority, majority);
                cluster.await(leader + " is not ready", () -> !leader.ready());

                network.heal();
                cluster.awaitHealthy();
                cluster.await(leader + " is ready", leader::ready);
                assertThat(get(minority, "key")).isEqualTo("new");
                assertThat(get(minority, "added")).isEqualTo("new");
                put(minority, "key", "healed");
                assertThat(get(majority, "key")).isEqualTo("healed");
            }
        }
    }

    /** Each probe has its own thread, so that none waits for an earlier one and every moment is covered. */
    private void probeWhileTheOthersMoveOn(S3Client minority, S3Client majority) throws Exception {
        List<CompletableFuture<Void>> probes = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Runnable probe = () -> Stream.<Runnable>of(
                    () -> assertUnavailable("GET of a changed key", () -> get(minority, "key")),
                    () -> assertUnavailable("GET of an added key", () -> get(minority, "added")),
                    () -> assertUnavailable("PUT", () -> put(minority, "unacknowledged", "lost")))
                    .forEach(request -> probes.add(CompletableFuture.runAsync(request, threads)));
            Future<?> movedOn = threads.submit(() -> {
                cluster.await("the majority takes writes",
                        () -> tryPut(majority, "key", "new") && tryPut(majority, "added", "new"));
                return null;
            });
            for (int late = 0; late < LATE_PROBES; late += movedOn.isDone() ? 1 : 0) {
                probe.run();
                Thread.sleep(250);
            }
            movedOn.get();
        }
        probes.forEach(CompletableFuture::join);
        Journal.note("all %d requests to the old leader were refused", probes.size());
    }

    private static boolean tryPut(S3Client s3, String key, String text) {
        try {
            put(s3, key, text);
            return true;
        } catch (S3Exception e) {
            assertThat(e.statusCode()).as(e.getMessage()).isEqualTo(503);
            return false;
        }
    }

    /** So short that it lives in its inode: nothing but the shard's own checks can stop a read or a write. */
    private static void put(S3Client s3, String key, String text) {
        s3.putObject(request -> request.bucket(BUCKET).key(key), RequestBody.fromString(text));
    }

    private static String get(S3Client s3, String key) {
        return s3.getObjectAsBytes(request -> request.bucket(BUCKET).key(key)).asUtf8String();
    }
}
