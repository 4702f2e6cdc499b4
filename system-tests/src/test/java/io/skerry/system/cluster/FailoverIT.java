package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.skerry.api.ClusterStatus;
import io.skerry.api.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Three nodes, of which one or two die. */
class FailoverIT extends ClusterTest {
    private static final List<String> FULL_SPEED = List.of("-size=16KiB", "-c=8");
    private static final String BUCKET = "kept";
    /** Up to 3. {@link NemesisIT} kills many more, under a lighter load. */
    private static final int KILLS = Integer.getInteger("kills", 1);

    @Test
    void nodesAreKilledInTurnAndNothingAcknowledgedIsLost() throws Exception {
        List<Member> nodes = cluster.newNodes(3, "--dead-after", "5s");
        cluster.form(nodes);
        Ledger ledger = newLedger(BUCKET);
        ledger.fill(100, "1KiB", 8);
        ledger.fill(4, "9MiB", 2);

        // The leader of the bucket goes first, so that whatever happens to the lead later, one kill has hit it.
        ClusterStatus before = cluster.awaitHealthy();
        nodes.sort(Comparator.comparing(node -> !node.in(before).id().equals(leaderOf(before, BUCKET))));
        for (Member victim : nodes.subList(0, KILLS)) {
            ledger.during(victim + " is killed and comes back", FULL_SPEED, () -> {
                victim.kill();
                ledger.awaitWrites();
                ledger.audit();
                cluster.awaitStatus(victim + " is reported down", status -> !victim.in(status).up() && !status.healthy()
                        && bucket(status, BUCKET).metadataSurvives() == 0);
                cluster.start(victim);
            });
            assertThat(bucket(cluster.awaitHealthy(), BUCKET).dataSurvives()).isEqualTo(2);
            ledger.audit();
        }

        JsonObject printed = cluster.skerry("status", "--json").json().getAsJsonObject();
        assertThat(printed.get("healthy").getAsBoolean()).isTrue();
        assertThat(printed.getAsJsonArray("nodes")).hasSize(3);
    }

    @Test
    void writesGoOnPastANodeThatHangsAndItIsRevivedByAnswering() throws Exception {
        List<Member> nodes = cluster.newNodes(3, "--dead-after", "3s");
        cluster.form(nodes);
        Ledger ledger = newLedger(BUCKET);
        Member victim = nodes.getLast();

        ledger.during(victim + " hangs", nodes.subList(0, 2), List.of("-size=2MiB", "-c=8"), () -> {
            victim.setPaused(true);
            ledger.awaitWrites();
            cluster.await(victim + " is dead", () -> victim.in(nodes.getFirst().status()).state() == NodeState.DEAD);
        });
        victim.setPaused(false);

        assertThat(bucket(cluster.awaitHealthy(), BUCKET).dataSurvives()).isEqualTo(2);
        ledger.audit();
    }

    @Test
    void withoutAQuorumNothingOldOrMissingIsServedAndANodeMayComeBackOnOtherPorts() throws Exception {
        List<Member> nodes = cluster.newNodes(3);
        Member behind = nodes.get(0);
        Member last = nodes.get(1);
        Member moved = nodes.get(2);
        String movedId = moved.in(cluster.form(nodes)).id();
        cluster.skerry("bucket", "create", BUCKET).ok();
        try (S3Client s3 = behind.s3()) {
            put(s3, BUCKET, "changed", "old");
        }

        behind.kill();
        cluster.awaitStatus("the others lead every group", status -> status.groups().stream()
                .allMatch(group -> group.leader() != null && !group.leader().equals(behind.in(status).id())));
        try (S3Client s3 = last.s3()) {
            put(s3, BUCKET, "changed", "new");
            put(s3, BUCKET, "added", "new");
            s3.createBucket(request -> request.bucket("added"));
        }
        moved.kill();
        assertServesNothing(last);
        last.kill();
        behind.launch();
        cluster.await(behind + " listens", behind::listening);
        assertServesNothing(behind);

        cluster.start(last);
        moved.takeNewPorts();
        cluster.start(moved);
        ClusterStatus status = cluster.awaitHealthy();
        assertThat(status.nodes()).hasSize(3);
        assertThat(moved.in(status).id()).isEqualTo(movedId);
        for (Member node : nodes) {
            try (S3Client s3 = node.s3()) {
                assertThat(get(s3, "changed")).isEqualTo("new");
                assertThat(get(s3, "added")).isEqualTo("new");
                put(s3, "added", "through-" + node, "new");
            }
        }
    }

    private void assertServesNothing(Member alone) throws Exception {
        Instant start = Instant.now();
        try (S3Client s3 = alone.s3(); ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Map<String, Runnable> requests = Map.of(
                    "GET of a changed key", () -> get(s3, "changed"),
                    "GET of an added key", () -> get(s3, "added"),
                    "GET of a key that never was", () -> get(s3, "never"),
                    "PUT", () -> put(s3, BUCKET, "refused", "new"),
                    "DELETE", () -> s3.deleteObject(request -> request.bucket(BUCKET).key("never")),
                    "a listing", () -> s3.listObjectsV2(request -> request.bucket(BUCKET)),
                    "HEAD of an added bucket", () -> s3.headBucket(request -> request.bucket("added")));
            requests.entrySet().stream().map(request -> CompletableFuture.runAsync(
                    () -> assertUnavailable(request.getKey() + " through " + alone, request.getValue()::run), threads))
                    .toList().forEach(CompletableFuture::join);
        }
        Journal.note("%s refused all within %d ms", alone, Duration.between(start, Instant.now()).toMillis());
        cluster.await(alone + " is not ready", () -> !alone.ready());
        cluster.awaitStatus("the status says that there is no quorum", status -> !status.healthy()
                && status.groups().stream().anyMatch(group -> group.survives() < 0));
    }

    /** Too long to live in its inode. */
    private static void put(S3Client s3, String bucket, String key, String word) {
        s3.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromString(word + " ".repeat(8192)));
    }

    private static String get(S3Client s3, String key) {
        return s3.getObjectAsBytes(request -> request.bucket(BUCKET).key(key)).asUtf8String().strip();
    }
}
