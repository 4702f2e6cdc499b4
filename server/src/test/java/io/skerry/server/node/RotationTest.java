package io.skerry.server.node;

import static io.skerry.server.node.TestNode.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Admin;
import io.skerry.api.Credentials;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.TemporaryKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RotationTest {
    private static final String OLD = "the old secret";
    private static final String NEW = "the new secret";

    @TempDir
    Path dir;

    @Test
    void oldDataAndKeysWorkAfterEachKindOfRotationAndARestart() throws Exception {
        NodeConfig config = TestNode.config(dir);
        Holdings held;
        Credentials root;
        String generated;
        try (Node node = Node.start(config)) {
            held = Holdings.of(node, "acme");
            root = node.rootCredentials();
            generated = node.clusterSecret();
        }
        List<Consumer<Admin>> rotations = List.of(admin -> admin.rotateClusterSecret(NEW), Admin::rotateMasterKey,
                admin -> admin.rotateTenantKey("acme"), admin -> admin.rotateTenantKey(Admin.DEFAULT_TENANT));
        for (Consumer<Admin> rotation : rotations) {
            try (Node node = Node.start(config)) {
                held.assertIntactOn(node);
                rotation.accept(node.root().admin());
                held.assertIntactOn(node);
            }
        }

        assertThat(dir.resolve("cluster-secret")).hasContent(NEW);
        assertThatThrownBy(() -> Node.start(config.withClusterSecret(generated)))
                .hasMessageStartingWith("Wrong cluster secret");
        try (Node node = Node.start(config)) {
            held.assertIntactOn(node);
            assertThat(node.rootCredentials()).isEqualTo(root);
        }
    }

    @Test
    void eitherSecretStartsANodeThatCrashedBeforeItsFolderCaughtUp() throws Exception {
        NodeConfig config = TestNode.config(dir);
        Holdings held;
        byte[] clusterFile;
        try (Node node = Node.start(config.withClusterSecret(OLD))) {
            held = Holdings.of(node, "acme");
            clusterFile = Files.readAllBytes(dir.resolve("cluster"));
            node.root().admin().rotateClusterSecret(NEW);
        }
        for (String secret : List.of(OLD, NEW)) {
            Files.write(dir.resolve("cluster"), clusterFile);
            Files.write(dir.resolve("rotation"), SecretBridge.encode(List.of(OLD, NEW)));
            try (Node node = Node.start(config.withClusterSecret(secret))) {
                held.assertIntactOn(node);
                assertThat(node.clusterSecret()).isEqualTo(NEW);
            }
            assertThat(dir.resolve("rotation")).doesNotExist();
            assertThat(dir.resolve("cluster-secret")).doesNotExist();
        }
    }

    @Test
    void whatIsCreatedDuringRotationsIsNeverLeftUnderAForgottenKey() throws Exception {
        try (Node node = Node.start(TestNode.config(dir));
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Admin admin = node.root().admin();
            Future<List<Holdings>> made = threads.submit(() -> {
                List<Holdings> all = new ArrayList<>();
                for (int i = 0; i < 8; i++) {
                    all.add(Holdings.of(node, "tenant" + i));
                }
                return all;
            });
            while (!made.isDone()) {
                admin.rotateMasterKey();
                admin.rotateTenantKey(admin.listTenants().getLast());
            }
            for (Holdings held : made.get()) {
                held.assertIntactOn(node);
            }

            TemporaryKey temporary = node.keyring().issueTemporary(made.get().getFirst().key().accessKey(), Facts.NONE,
                    Duration.ofHours(1), null);
            Runnable use = () -> node.keyring().findTemporary(temporary.credentials().accessKey(), temporary.token());
            admin.rotateClusterSecret(NEW);
            admin.rotateTenantKey("tenant0");
            use.run();
            admin.rotateMasterKey();
            assertThatThrownBy(use::run).hasMessageContaining("session token");
            assertThatThrownBy(() -> admin.rotateClusterSecret("short")).hasMessageContaining("8 to 1024 characters");
            assertThatThrownBy(() -> admin.rotateTenantKey("nobody")).hasMessageContaining("no tenant named nobody");
        }
    }

    @Test
    void nodesThatWereDownFollowAndTheOldSecretThenOpensNothing() throws Exception {
        try (TestCluster cluster = new TestCluster(dir)) {
            cluster.startThree(null);
            String old = cluster.node(0).clusterSecret();
            Holdings held = Holdings.of(cluster.node(0), "acme");

            rotateAllWithout(cluster, 2, NEW);
            held.assertIntactOn(cluster.node(0));
            assertThat(cluster.data(0).resolve("cluster-secret")).hasContent(NEW);
            assertThatThrownBy(() -> Node.start(cluster.config(2, NEW))).hasMessageContaining("add --join");
            await("its catching up", cluster.start(2, cluster.joining(2, old, 0))::ready);
            held.assertIntactOn(cluster.node(2));
            assertThatThrownBy(() -> Node.start(cluster.joining(3, old, 2)))
                    .hasMessageContaining("Wrong cluster secret");

            rotateAllWithout(cluster, 2, "the third secret");
            assertThatThrownBy(() -> Node.start(cluster.config(2, old))).hasMessageContaining("Wrong cluster secret");
            await("its catching up", cluster.start(2, cluster.joining(2, "the third secret", 0))::ready);
            held.assertIntactOn(cluster.node(2));

            cluster.stop(0);
            await("a quorum", cluster.start(0, cluster.config(0, null))::ready);
            held.assertIntactOn(cluster.node(0));
        }
    }

    private static void rotateAllWithout(TestCluster cluster, int down, String secret) {
        cluster.node(down).prepareToStop();
        cluster.stop(down);
        Admin admin = cluster.node(1).root().admin();
        admin.rotateClusterSecret(secret);
        admin.rotateMasterKey();
        admin.rotateTenantKey("acme");
    }
}
