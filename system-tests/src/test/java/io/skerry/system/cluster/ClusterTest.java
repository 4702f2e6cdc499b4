package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BucketStatus;
import io.skerry.api.ClusterStatus;
import io.skerry.system.process.SandboxedTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Gives each test a {@link Cluster}, whose logs stay in {@code target/cluster-logs} until the test's next run. */
@Tag("slow")
@Timeout(value = 2, unit = TimeUnit.HOURS) // each wait has a bound of its own, which explains itself better
@ExtendWith(ClusterTest.ReportOnFailure.class)
public abstract class ClusterTest extends SandboxedTest {
    protected Cluster cluster;
    protected Path logs;

    static final class ReportOnFailure implements AfterTestExecutionCallback {
        @Override
        public void afterTestExecution(ExtensionContext context) throws IOException {
            if (context.getExecutionException().isPresent()) {
                System.out.println(((ClusterTest) context.getRequiredTestInstance()).cluster.report());
            }
        }
    }

    @BeforeEach
    final void prepareCluster(TestInfo test) throws IOException, InterruptedException {
        String name = getClass().getSimpleName() + "." + test.getTestMethod().orElseThrow().getName();
        if (!test.getDisplayName().endsWith(")")) { // one of a method's several runs
            name += "." + test.getDisplayName().replaceAll("[^\\w.]+", "-");
        }
        logs = Path.of("target/cluster-logs", name).toAbsolutePath();
        user.run("rm", "-rf", logs.toString()).ok();
        cluster = new Cluster(user, Files.createDirectories(logs));
        Journal.note("%s", name);
    }

    Ledger newLedger(String bucket) throws IOException, InterruptedException {
        return new Ledger(user, cluster, bucket);
    }

    /** The folder is renamed first, so that a node that still writes there cannot keep it from going. */
    void delete(Path folder) throws IOException, InterruptedException {
        user.run("rm", "-r", Files.move(folder, user.path("deleted")).toString()).ok();
        Journal.note("deleted %s", folder.getFileName());
    }

    static BucketStatus bucket(ClusterStatus status, String name) {
        return status.buckets().stream().filter(bucket -> bucket.name().equals(name)).findAny()
                .orElseThrow(() -> new AssertionError("No bucket " + name + " in " + status));
    }

    /** The id of the node that leads a bucket's shard. */
    protected static String leaderOf(ClusterStatus status, String name) {
        int shard = bucket(status, name).shard();
        return status.groups().stream().filter(group -> group.number() == shard).findAny().orElseThrow().leader();
    }

    static void assertUnavailable(String what, ThrowingCallable request) {
        assertThatThrownBy(request, "%s", what).isInstanceOfSatisfying(S3Exception.class,
                e -> assertThat(e.statusCode()).as("%s: %s", what, e.getMessage()).isEqualTo(503));
    }
}
