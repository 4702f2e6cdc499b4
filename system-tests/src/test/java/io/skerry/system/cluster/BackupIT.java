package io.skerry.system.cluster;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.Precondition;
import io.skerry.api.Protection;
import io.skerry.api.Store;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.api.setting.CustomerKey;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.Versioning;
import io.skerry.client.SkerryClient;
import io.skerry.system.process.Result;
import io.skerry.system.process.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A cluster is backed up under load, is lost whole, and comes back on one new node. */
class BackupIT extends ClusterTest {
    private static final String LOADED = "loaded";
    private static final String KEPT = "kept";
    private static final String TENANT = "acme";

    @Test
    void threeNodesComeBackOnOne() throws Exception {
        Random random = seeded();
        byte[] first = noise(random, 5 << 20);
        byte[] second = noise(random, 70_000);
        CustomerKey customerKey = new CustomerKey(noise(random, CustomerKey.BYTES));
        Export export = new Export(KEPT, Subnet.parse("127.0.0.1"), true, true, true);
        String repository = user.path("repository").toString();
        List<Member> nodes = cluster.newNodes(3);
        cluster.form(nodes);

        Credentials tenantKey;
        String firstVersion;
        try (SkerryClient root = clientOf(nodes.getFirst(), ROOT)) {
            root.admin().createTenant(TENANT);
            root.admin().createNamedKey(TENANT, "books");
            tenantKey = root.admin().createKey(TENANT);
            try (SkerryClient tenant = clientOf(nodes.getFirst(), tenantKey)) {
                tenant.buckets().create(KEPT, BucketSettings.DEFAULT.withProtection(new Protection(2, 1)));
                tenant.buckets().setOption(KEPT, BucketOption.VERSIONING, Versioning.ENABLED);
                tenant.buckets().setOption(KEPT, BucketOption.TAGS, Map.of("owner", "accounts"));
                firstVersion = put(tenant, "versioned", first, WriteOptions.NONE).status().version();
                put(tenant, "versioned", second, WriteOptions.NONE);
                put(tenant, "named", second, WriteOptions.NONE.withEncryption(Encryption.named("books")));
                put(tenant, "customer", first, WriteOptions.NONE.withCustomerKey(customerKey));
            }
            root.admin().addExport(export);
        }
        Ledger acknowledged = newLedger(LOADED);
        acknowledged.fill(200, "40KiB", 4);
        Path ledger = user.path("ledger-" + LOADED);
        Path beforeBackup = user.path("before the backup");
        acknowledged.during("backing up", List.of("-size=8KiB", "-c=1"), () -> {
            Files.copy(ledger, beforeBackup);
            Result backup = cluster.skerry("backup", repository);
            assertThat(backup.ok()).contains("2 buckets");
            assertThat(backup.err()).contains("Keep the cluster secret somewhere else");
        });
        long firstBytes = sizeOf(repository);
        long loadedSince = acknowledged.bytes();
        Files.copy(beforeBackup, ledger, StandardCopyOption.REPLACE_EXISTING);
        loadedSince -= acknowledged.bytes();
        JsonObject later = cluster.skerry("backup", repository, "--json").json().getAsJsonObject();
        assertThat(sizeOf(repository) - firstBytes).isEqualTo(later.get("writtenBytes").getAsLong())
                .isLessThan(loadedSince * 5 / 4 + (1 << 20));

        for (Member node : nodes) {
            node.kill();
            delete(node.data());
        }
        Credentials newRoot = new Credentials("NEWROOTKEY0000000001", "the-secret-of-the-new-root-key-000000001");

        Member fresh = cluster.newNode("the secret of the new cluster", newRoot);
        cluster.start(fresh);
        Sandbox operator = user.withKey(newRoot).with("SKERRY_ENDPOINT", fresh.endpoint());
        operator.with("SKERRY_CLUSTER_SECRET", "a wrong one").skerry("restore", repository).assertOneLineFailure(1,
                "secret is wrong");
        String earliest = user.skerry("backup", repository, "--list", "--json").json().getAsJsonArray().get(0)
                .getAsJsonObject().get("backup").getAsString();
        operator.with("SKERRY_CLUSTER_SECRET", Cluster.SECRET).skerry("restore", repository, "--backup", earliest).ok();

        acknowledged.audit();
        try (SkerryClient oldRoot = clientOf(fresh, ROOT); SkerryClient tenant = clientOf(fresh, tenantKey)) {
            assertThat(oldRoot.admin().listExports()).containsExactly(export);
            assertThat(tenant.buckets().option(KEPT, BucketOption.TAGS)).contains(Map.of("owner", "accounts"));
            assertThat(get(tenant, "versioned", firstVersion, null)).isEqualTo(first);
            assertThat(get(tenant, "versioned", null, null)).isEqualTo(second);
            assertThat(get(tenant, "named", null, null)).isEqualTo(second);
            assertThat(get(tenant, "customer", null, customerKey)).isEqualTo(first);
            assertThatThrownBy(() -> tenant.buckets().get(LOADED)).hasMessageContaining("denied");
        }
        cluster.awaitHealthy();
    }

    private static SkerryClient clientOf(Member node, Credentials key) {
        return new SkerryClient(List.of(node.endpoint()), key);
    }

    private static ObjectInfo put(Store store, String key, byte[] body, WriteOptions options) {
        try (Writer<ObjectInfo> writer = store.objects().put(KEPT, key, ObjectMetadata.EMPTY, options,
                Precondition.NONE,
                new BodyOptions(body.length, true, null))) {
            writer.write(ByteBuffer.wrap(body));
            return writer.commit(Expected.NOTHING);
        }
    }

    private static byte[] get(Store store, String key, @Nullable String version, @Nullable CustomerKey customerKey)
            throws IOException {
        try (ObjectReader reader = store.objects().open(new ObjectRef(KEPT, key, version), customerKey)) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            reader.transferTo(0, reader.info().size(), out);
            return out.toByteArray();
        }
    }

    private static long sizeOf(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
        }
    }
}
