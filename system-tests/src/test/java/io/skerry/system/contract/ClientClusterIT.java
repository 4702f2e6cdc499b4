package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.Precondition;
import io.skerry.api.Store;
import io.skerry.client.SkerryClient;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** The contract, through the client, against three nodes. One is killed as it is about to answer a put, and stays down for all of the object and file calls. */
@Tag("slow")
class ClientClusterIT implements ObjectContract, UploadContract, DirectoryContract, ContentContract {
    private static RelayedCluster cluster;
    private static SkerryClient client;
    private static volatile int victim;
    private String bucket;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, StartException {
        cluster = new RelayedCluster(folder, 3);
        client = cluster.client();
        victim = -1;
    }

    @AfterAll
    static void stop() throws IOException {
        client.close();
        cluster.close();
    }

    @BeforeEach
    void createBucket() throws IOException {
        if (victim < 0) {
            killTheLeaderDuringAPut();
        }
        bucket = newBucket(BucketSettings.DEFAULT);
    }

    private void killTheLeaderDuringAPut() throws IOException {
        assertThat(awaitHealthy().nodes()).hasSize(3);
        bucket = newBucket(BucketSettings.DEFAULT);
        put("before", noise(1, 9));

        cluster.faults.atNextResult.set(relay -> {
            victim = cluster.relays.indexOf(relay);
            cluster.kill(victim);
        });
        put("during", noise(2, 5 * MIB), Precondition.ABSENT);
        assertThat(victim).isNotNegative();
        assertThat(get("during")).isEqualTo(noise(2, 5 * MIB));
    }

    @Override
    public Store store() {
        return client;
    }

    @Override
    public String bucket() {
        return bucket;
    }

    /** These wait for the cluster to be healthy. */
    @Nested
    class OnceItIsBack implements BucketContract, AdminContract {
        @BeforeAll
        static void restart() throws IOException, StartException {
            if (victim >= 0) {
                cluster.restart(victim);
            }
        }

        @Override
        public Store store() {
            return client;
        }

        @Override
        public String bucket() {
            return bucket;
        }

        @Override
        public int nodes() {
            return 3;
        }

        @Override
        public Store storeFor(Credentials key) {
            return cluster.nodes.client(0, key);
        }
    }
}
