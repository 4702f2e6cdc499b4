package io.skerry.server.node;

import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Admin;
import io.skerry.api.Caller;
import io.skerry.api.Credentials;
import io.skerry.server.disk.FaultyDisk;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartTest {
    @TempDir
    private Path data;

    @Test
    void objectsAndKeysSurviveARestart() throws Exception {
        Credentials root;
        Credentials other;
        try (TestNode node = new TestNode(TestNode.config(data))) {
            node.put("inline", noise(1, 10));
            node.put("chunks", noise(2, 5 * MIB));
            root = node.node.rootCredentials();
            other = node.store.admin().createKey(Admin.DEFAULT_TENANT);
        }
        try (TestNode node = new TestNode(TestNode.config(data).withRootKey(new Credentials("late", "too-late")))) {
            assertThat(node.node.firstStart()).isFalse();
            assertThat(node.node.rootCredentials()).isEqualTo(root);
            assertThat(node.node.keyring().find(other.accessKey())).map(Caller::credentials).contains(other);
            assertThat(node.get("inline")).isEqualTo(noise(1, 10));
            assertThat(node.get("chunks")).isEqualTo(noise(2, 5 * MIB));
        }
    }

    @Test
    void aHeldFolderIsRefused() throws Exception {
        try (TestNode node = new TestNode(TestNode.config(data))) {
            assertRefused(TestNode.config(data), "is in use by another process");
            node.put("still", noise(1, 10));
        }
    }

    @Test
    void aWrongOrMissingSecretIsRefusedAndHarmsNothing() throws Exception {
        try (TestNode node = new TestNode(TestNode.config(data).withClusterSecret("the right one"))) {
            node.put("key", noise(1, 10));
        }

        assertRefused(TestNode.config(data).withClusterSecret("a wrong one"), "Wrong cluster secret");
        assertRefused(TestNode.config(data), "set SKERRY_CLUSTER_SECRET");

        try (TestNode node = new TestNode(TestNode.config(data).withClusterSecret("the right one"))) {
            assertThat(node.get("key")).isEqualTo(noise(1, 10));
        }
    }

    @Test
    void weakFirstSecretsAreRefusedAndTheNextStartIsStillTheFirst() throws Exception {
        assertRefused(TestNode.config(data).withClusterSecret("short"), "at least 8 characters");
        assertRefused(TestNode.config(data).withRootKey(new Credentials("a/b", "long enough")), "root access key");
        assertRefused(TestNode.config(data).withRootKey(new Credentials("root", "short")), "root secret key");

        try (Node node = Node.start(TestNode.config(data))) {
            assertThat(node.firstStart()).isTrue();
        }
    }

    @Test
    void aNewerOrDamagedNodeFileIsRefused() throws Exception {
        new TestNode(TestNode.config(data)).close();

        FaultyDisk.flipBit(data.resolve("node"), 20);
        assertRefused(TestNode.config(data), "is damaged");

        byte[] file = Files.readAllBytes(data.resolve("node"));
        file[8] = 2;
        Files.write(data.resolve("node"), file);
        assertRefused(TestNode.config(data), "has format version 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"node", "metadata", "device"})
    void aLostPartIsNamedAndNeverMadeAnew(String part, @TempDir Path aside) throws Exception {
        try (TestNode node = new TestNode(TestNode.config(data))) {
            node.put("key", noise(1, MIB));
        }
        Path lost = data.resolve(part);
        Files.move(lost, aside.resolve(part));

        assertRefused(TestNode.config(data), part + " is missing");
        if (!part.equals("node")) {
            // As when a mount failed.
            Files.createDirectory(lost);
            assertRefused(TestNode.config(data), "restore it");
            Files.move(lost, aside.resolve("empty"));
        }

        Files.move(aside.resolve(part), lost);
        try (TestNode node = new TestNode(TestNode.config(data))) {
            assertThat(node.get("key")).isEqualTo(noise(1, MIB));
        }
    }

    private static void assertRefused(NodeConfig config, String cause) {
        assertThatThrownBy(() -> Node.start(config).close()).isInstanceOf(StartException.class)
                .hasMessageContaining(cause).hasMessageNotContaining("\n");
    }
}
