package io.skerry.system.cluster;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.process.Sdk;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Three nodes behind HAProxy are restarted in turn, under the AWS SDK with its default retries. */
class RollingRestartIT extends ClusterTest {
    /** A client for each, and as many buckets, so that every node leads some of them. */
    private static final List<Integer> SIZES = List.of(100, 5000, 20_000, 70_000, 300_000, 5_000_000);

    private final Attempts attempts = new Attempts();
    private volatile boolean done;

    @Test
    void noRequestFails() throws Exception {
        Random random = seeded();
        List<Member> nodes = cluster.newNodes(3);
        cluster.form(nodes);
        Balancer balancer = new Balancer(user, nodes);
        for (Member node : nodes) {
            cluster.await("the balancer uses " + node, () -> balancer.uses(node));
        }

        try (S3Client s3 = Sdk.builder(balancer.url(), ROOT)
                .overrideConfiguration(settings -> settings.addExecutionInterceptor(attempts)).build();
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CompletableFuture<Void>> clients = SIZES.stream().map(size -> {
                Random own = new Random(random.nextLong());
                return CompletableFuture.runAsync(() -> work(s3, "size-" + size, size, own), threads);
            }).toList();
            try {
                for (Member node : nodes) {
                    awaitRequests(balancer, node, clients);
                    Journal.note("stopping %s", node);
                    node.terminate().ok();
                    cluster.start(node);
                    cluster.await("the balancer uses " + node, () -> balancer.uses(node));
                    awaitRequests(balancer, node, clients);
                    cluster.awaitHealthy();
                }
            } finally {
                done = true;
            }
            clients.forEach(CompletableFuture::join);
        }
        Journal.note("%d requests needed %d retries", attempts.requests.sum(),
                attempts.sent.sum() - attempts.requests.sum());
    }

    private void awaitRequests(Balancer balancer, Member node, List<CompletableFuture<Void>> clients) throws Exception {
        long enough = balancer.served(node) + 50;
        cluster.await(node + " serves requests", () -> {
            clients.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
            return balancer.served(node) >= enough;
        });
    }

    /** Overwrites, reads, lists and deletes. Each request may go to another node, and must see the one before. */
    private void work(S3Client s3, String bucket, int size, Random random) {
        s3.createBucket(request -> request.bucket(bucket));
        while (!done) {
            for (int version = 0; version < 2; version++) {
                byte[] body = noise(random, size);
                s3.putObject(request -> request.bucket(bucket).key("key"), RequestBody.fromBytes(body));
                byte[] read = s3.getObjectAsBytes(request -> request.bucket(bucket).key("key")).asByteArray();
                assertThat(Arrays.mismatch(read, body)).as("the first wrong byte in %s", bucket).isEqualTo(-1);
            }
            assertThat(keys(s3, bucket)).containsExactly("key");
            s3.deleteObject(request -> request.bucket(bucket).key("key"));
            assertThat(keys(s3, bucket)).isEmpty();
            LockSupport.parkNanos(Duration.ofMillis(50 + size / 10_000).toNanos()); // leaves a node the CPU to start
        }
    }

    private static List<String> keys(S3Client s3, String bucket) {
        return s3.listObjectsV2(request -> request.bucket(bucket)).contents().stream().map(S3Object::key).toList();
    }

    private static final class Attempts implements ExecutionInterceptor {
        final LongAdder requests = new LongAdder();
        final LongAdder sent = new LongAdder();

        @Override
        public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
            requests.increment();
        }

        @Override
        public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
            sent.increment();
        }
    }
}
