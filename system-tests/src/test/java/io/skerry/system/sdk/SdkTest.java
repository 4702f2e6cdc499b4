package io.skerry.system.sdk;

import static io.skerry.system.Randoms.seeded;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.ObjectInfo;
import io.skerry.api.Store;
import io.skerry.client.SkerryClient;
import io.skerry.sdk.Bucket;
import io.skerry.sdk.Skerry;
import io.skerry.system.contract.LocalCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A node in this process, a client that reaches it over a socket, and a new bucket for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SdkTest {
    static final int MIB = 1 << 20;

    final LocalCluster cluster = new LocalCluster();
    private int buckets;
    SkerryClient client;
    Skerry skerry;
    Bucket bucket;
    Path local;
    Random random;

    @BeforeAll
    final void start(@TempDir Path data) throws Exception {
        cluster.add(data);
        client = cluster.client(0, cluster.node(0).rootCredentials());
        skerry = over(client);
    }

    @BeforeEach
    final void prepare(@TempDir Path folder) {
        local = folder;
        bucket = newBucket();
        random = seeded();
    }

    @AfterAll
    final void stop() {
        skerry.close();
        cluster.close();
    }

    final Skerry over(Store store) {
        return Skerry.builder().over(store, client.leases(), client.clusterId());
    }

    final Bucket newBucket() {
        return skerry.createBucket("bucket-" + ++buckets);
    }

    final String text(String key) {
        return new String(bucket.get(key), UTF_8);
    }

    final void put(String... keys) {
        Stream.of(keys).forEach(key -> bucket.put(key, bytes(key)));
    }

    final List<String> keys() {
        return bucket.list("").map(ObjectInfo::key).toList();
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
