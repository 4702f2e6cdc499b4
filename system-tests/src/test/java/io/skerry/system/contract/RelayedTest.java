package io.skerry.system.contract;

import static io.skerry.system.Waits.await;

import io.skerry.api.BucketSettings;
import io.skerry.api.Store;
import io.skerry.api.file.Volume;
import io.skerry.client.SkerryClient;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Gives each class a {@link RelayedCluster} of three, and each test a client and a bucket. */
@Tag("slow")
abstract class RelayedTest implements VolumeContract {
    static RelayedCluster cluster;
    private static boolean formed;
    SkerryClient client;
    String bucket;
    Volume volume;

    /** The store as a node sees it, past the relays. */
    Store direct;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, StartException {
        cluster = new RelayedCluster(folder, 3);
        formed = false;
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
    }

    @BeforeEach
    void connect() {
        client = cluster.client();
        direct = cluster.nodes.root(0);
        if (!formed) {
            awaitHealthy();
            formed = true;
        }
        bucket = newBucket(BucketSettings.DEFAULT);
        volume = client.files(bucket);
    }

    @AfterEach
    void disconnect() {
        cluster.relays.forEach(Relay::mend);
        client.close();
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
    public Volume volume() {
        return volume;
    }

    /** Once the client is back with the leader it makes no call of its own, so the next one is the test's. */
    final void settle() {
        await(() -> {
            long misses = client.routing().misses();
            volume.space();
            return client.routing().misses() == misses;
        });
    }

    final int shardOfBucket() {
        return direct.admin().status().buckets().stream().filter(status -> status.name().equals(bucket)).findFirst()
                .orElseThrow().shard();
    }
}
