package io.skerry.system.docker;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("docker")
class ComposeIT {
    private static final String BUCKET = "composed";
    /** Inline, one frame, and many frames. */
    private static final int[] SIZES = {100, 64 << 10, 300_000};

    private final AtomicInteger written = new AtomicInteger();

    @BeforeEach
    void needsAnEngine() throws InterruptedException {
        boolean available = System.getenv("DOCKER_HOST") != null && engineAnswers();
        String advice = "ComposeIT is skipped: DOCKER_HOST names no running engine. Set it, or use tools/with-docker.";
        if (!available) {
            System.err.println(advice); // Maven counts a skipped test, but does not say why it was skipped
        }
        assumeTrue(available, advice);
    }

    @Test
    void threeNodesServeThroughTheBalancerWhileOneStopsAndComesBack() throws Exception {
        try (ComposeCluster cluster = new ComposeCluster(); S3Client s3 = cluster.s3()) {
            cluster.start();
            JsonObject before = cluster.awaitStatus("node3", ComposeIT::isWhole);
            assertThat(cluster.exec("node1", "id", "-u").strip()).isNotEqualTo("0");
            s3.createBucket(create -> create.bucket(BUCKET));
            writeAndRead(s3, 30);

            // The first node is also the one that the others joined through.
            CompletableFuture<Long> exit = CompletableFuture.supplyAsync(() -> cluster.stop("node1"));
            while (!exit.isDone()) {
                writeAndRead(s3, 1);
            }
            assertThat(exit.join()).as(cluster.logs("node1")).isZero();
            assertThat(cluster.awaitStatus("node2", status -> nodesUp(status) == 2).get("healthy").getAsBoolean())
                    .isFalse();
            writeAndRead(s3, 30);
            readAll(s3);

            cluster.startAgain("node1");
            JsonObject after = cluster.awaitStatus("node1", ComposeIT::isWhole);
            assertThat(nodeIds(after)).containsExactlyInAnyOrderElementsOf(nodeIds(before));

            // Now nothing works unless the first node has caught up, and the balancer has found it again.
            assertThat(cluster.stop("node2")).as(cluster.logs("node2")).isZero();
            writeAndRead(s3, 30);
            readAll(s3);
        }
    }

    private void writeAndRead(S3Client s3, int objects) {
        for (int i = 0; i < objects; i++) {
            int number = written.getAndIncrement();
            s3.putObject(put -> put.bucket(BUCKET).key("object-" + number), RequestBody.fromBytes(bodyOf(number)));
            read(s3, number);
        }
    }

    private void readAll(S3Client s3) {
        IntStream.range(0, written.get()).forEach(number -> read(s3, number));
    }

    private static void read(S3Client s3, int number) {
        assertThat(s3.getObjectAsBytes(get -> get.bucket(BUCKET).key("object-" + number)).asByteArray())
                .as("object %d", number).isEqualTo(bodyOf(number));
    }

    private static boolean isWhole(JsonObject status) {
        return status.get("healthy").getAsBoolean() && nodesUp(status) == ComposeCluster.NODES.size();
    }

    private static long nodesUp(JsonObject status) {
        return status.getAsJsonArray("nodes").asList().stream()
                .filter(node -> node.getAsJsonObject().get("up").getAsBoolean()).count();
    }

    private static List<String> nodeIds(JsonObject status) {
        return status.getAsJsonArray("nodes").asList().stream()
                .map(node -> node.getAsJsonObject().get("id").getAsString()).toList();
    }

    private static boolean engineAnswers() throws InterruptedException {
        try {
            return new ProcessBuilder("docker", "version").redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() == 0;
        } catch (IOException _) {
            return false;
        }
    }

    private static byte[] bodyOf(int number) {
        return noise(number, SIZES[number % SIZES.length]);
    }
}
