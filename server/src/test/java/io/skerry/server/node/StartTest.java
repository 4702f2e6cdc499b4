package io.skerry.server.node;

import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Admin;
import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.gateway.Caller;
import io.skerry.server.codec.Encoder;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.FaultyDisk;
import io.skerry.server.fabric.Fabric;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.raft.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    void anOlderOrDamagedNodeFileIsRefused() throws Exception {
        new TestNode(TestNode.config(data)).close();

        Files.delete(data.resolve("node.copy"));
        FaultyDisk.flipBit(data.resolve("node"), 8); // in the version
        assertRefused(TestNode.config(data), "is damaged");

        Files.write(data.resolve("node"), new CheckedFile("SKERRYND", 1, "node file").encode(new Encoder()));
        assertRefused(TestNode.config(data), "has format version 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"node", "metadata", "device"})
    void aLostPartIsNamedAndNeverMadeAnew(String part, @TempDir Path aside) throws Exception {
        try (TestNode node = new TestNode(TestNode.config(data))) {
            node.put("key", noise(1, MIB));
        }
        Path lost = data.resolve(part);
        Files.delete(data.resolve("node.copy"));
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

    @Test
    void aDiskWithNoByteFreeIsNamedWithTheCure() throws Exception {
        new TestNode(TestNode.config(data)).close();
        FaultyDisk disk = diskWithoutBallast(0);

        assertRefused(TestNode.config(data).withDisk(disk), data.toRealPath() + " is full: free 16 MiB or more");

        disk.setCapacity(16 * MIB);
        new TestNode(TestNode.config(data).withDisk(disk)).close();
    }

    @Test
    void aDiskTooFullToFinishDeletingABucketStillStartsAndIsReady() throws Exception {
        try (TestNode node = new TestNode(TestNode.config(data))) {
            node.store.buckets().create("other", BucketSettings.DEFAULT);
            node.put("other", "key", noise(1, 10));
        }
        takeOnlyTheFirstStepOfDeletingTheFirstBucket();
        FaultyDisk disk = diskWithoutBallast(8 * MIB);

        try (TestNode node = new TestNode(TestNode.config(data).withDisk(disk))) {
            assertThat(node.store.admin().status().problems()).anyMatch(problem -> problem.contains("is full"));
            assertThat(node.node.ready()).isTrue();
            assertThat(node.get("other", "key")).isEqualTo(noise(1, 10));
            assertThat(node.store.buckets().list()).extracting(BucketInfo::name).containsExactly("other");

            disk.setCapacity(64 * MIB);
            node.store.buckets().create(TestNode.BUCKET, BucketSettings.DEFAULT);
        }
    }

    private void takeOnlyTheFirstStepOfDeletingTheFirstBucket() throws Exception {
        try (DataFolder folder = DataFolder.hold(Disk.LOCAL, data)) {
            Identity identity = folder.identity().nextBoot();
            folder.save(identity);
            MeterRegistry metrics = new SimpleMeterRegistry();
            try (Fabric fabric = Fabric.listen(Network.LOOPBACK.bind(), Network.LOOPBACK.advertisedHost(),
                    identity.node(), identity.boot(), metrics);
                    RaftHost raft = RaftHost.start(Disk.LOCAL, folder.metadata(),
                            new Session(identity.node(), identity.boot()),
                            group -> group == GroupRecord.CONTROL ? new ControlMachine() : new ShardMachine(), fabric,
                            _ -> List.of(identity.node()), metrics)) {
                raft.group(1).submit(1, new ShardCommand.DeleteBucket().encode(0));
            }
        }
    }

    private FaultyDisk diskWithoutBallast(long capacityBytes) throws IOException {
        Files.deleteIfExists(data.resolve("metadata/ballast"));
        FaultyDisk disk = new FaultyDisk(1);
        disk.setCapacity(capacityBytes);
        return disk;
    }

    private static void assertRefused(NodeConfig config, String cause) {
        assertThatThrownBy(() -> Node.start(config).close()).isInstanceOf(StartException.class)
                .hasMessageContaining(cause).hasMessageNotContaining("\n");
    }
}
