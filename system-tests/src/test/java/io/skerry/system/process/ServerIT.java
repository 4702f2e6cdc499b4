package io.skerry.system.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import io.skerry.system.formats.Fixtures;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("slow")
class ServerIT extends SandboxedTest {
    @Test
    void aFirstStartKeepsItsKeysEvenIfAPortFailsOrTheirFileIsLost() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());
            for (String flag : List.of("--admin-port", "--rpc-port", "--raft-port", "--s3-port", "--nfs-port")) {
                user.startServer(flag, port).await().assertOneLineFailure(1, flag, port, "in use");
            }
        }
        RunningNode first = user.server();
        Credentials key = first.generatedKey();
        assertThat(first.banner()).contains("cluster secret", "somewhere else").doesNotContain(key.secretKey());
        assertThat(first.awsCommand()).contains("AWS_SHARED_CREDENTIALS_FILE", first.s3Url());
        assertThat(first.keysFile()).startsWith(user.home().resolve(".config/skerry"));
        assertThat(Files.getPosixFilePermissions(first.keysFile()))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        first.child().kill();
        Files.delete(first.keysFile());
        assertThat(user.server().generatedKey()).isEqualTo(key);
        user.run("env", "--chdir=/", Sandbox.LAUNCHER, "status").ok();
    }

    @Test
    void aNodeReportsItsHealthAndStopsCleanlyOnSigterm() throws Exception {
        RunningNode node = user.server("--data", "dätä");
        assertThat(node.admin("/health/live").statusCode()).isEqualTo(200);
        assertThat(node.admin("/health/ready").statusCode()).isEqualTo(200);
        try (S3Client s3 = node.s3(node.generatedKey())) {
            s3.createBucket(create -> create.bucket("kept"));
            s3.putObject(put -> put.bucket("kept").key("k"), RequestBody.fromString("value"));
            assertThat(node.admin("/metrics").body()).contains("jvm_memory_used_bytes", "process_cpu", "skerry_");
            assertThat(node.child().terminate()).isEqualTo(new Result(0, node.banner(), ""));
        }

        RunningNode again = user.server("--data", "dätä");
        assertThat(again.banner()).doesNotContain("Try it");
        try (S3Client s3 = again.s3(again.generatedKey())) {
            assertThat(s3.getObjectAsBytes(get -> get.bucket("kept").key("k")).asUtf8String()).isEqualTo("value");
        }
    }

    @Test
    void twoNodesKeepTheirOwnKeysAndFolders() throws Exception {
        RunningNode one = user.server("--data", "one");
        Credentials key = one.generatedKey();
        user.startServer("--data", "one").await().assertOneLineFailure(1, user.path("one").toString());
        RunningNode two = user.server("--data", "two");
        assertThat(one.generatedKey()).isEqualTo(key).isNotEqualTo(two.generatedKey());

        user.skerry("status").assertOneLineFailure(2, one.endpoint(), two.endpoint());
        assertThat(user.skerry("status", "--endpoint", two.endpoint().replace("127.0.0.1", "localhost")).ok())
                .contains(two.endpoint());
        two.child().kill();
        assertThat(user.skerry("status").ok()).contains(one.endpoint());
    }

    @Test
    void aNodeJoinsAsTheBannerSaysAndEndsWhenItIsRemoved() throws Exception {
        RunningNode first = user.server();
        RunningNode second = joinAsAdvised(first, "second");
        assertThat(second.banner()).contains("has joined", "2 nodes").doesNotContain("Try it");
        assertThat(user.skerry("node", "list").ok()).contains(first.endpoint(), second.endpoint());

        user.skerry("node", "remove", "--yes", second.endpoint()).assertOneLineFailure(1, "drain");
        user.skerry("node", "drain", "nobody").assertOneLineFailure(1, "No node has that id");
        user.skerry("node", "drain", second.endpoint()).ok();
        user.skerry("node", "drain", second.endpoint(), "--cancel").ok();
        assertThat(user.skerry("node", "list").ok()).doesNotContain("drain");
        assertThat(user.skerry("node", "drain", second.endpoint(), "--wait").ok()).contains("is drained");
        user.skerry("node", "remove", "--yes", second.endpoint()).ok();

        Result ended = second.child().await();
        assertThat(ended.exit()).isOne();
        assertThat(ended.err().lines()).last().asString().startsWith("skerry: ").contains("removed");
    }

    @Test
    void aStoppingMemberServesOnUnreadyAndOneWithoutAQuorumStillAnswers() throws Exception {
        RunningNode first = user.server();
        RunningNode second = joinAsAdvised(first, "second");
        Credentials key = first.generatedKey();
        user.skerry("bucket", "create", "served").ok();

        try (S3Client s3 = second.s3(key)) {
            s3.putObject(put -> put.bucket("served").key("k"), RequestBody.fromString("value"));
            second.child().process().destroy();
            while (second.admin("/health/ready").statusCode() == 200) {
                Thread.sleep(10);
            }
            assertThat(s3.headObject(head -> head.bucket("served").key("k")).sdkHttpResponse()
                    .firstMatchingHeader("Connection")).hasValue("close");
        }
        second.child().await().ok();
        assertThat(user.withKey(key).with("SKERRY_ENDPOINT", second.endpoint() + "," + first.endpoint())
                .skerry("status").ok()).contains(first.endpoint());

        // Of two nodes, the first has all the votes.
        first.child().kill();
        Child alone = user.startServer("--data", "second", "--cluster-secret-file", secretFileOf(first));
        while (!alone.out().contains("Data ")) {
            assertThat(alone.process().waitFor(20, TimeUnit.MILLISECONDS)).as(alone.err()).isFalse();
        }
        assertThat(alone.out()).contains("waits for a quorum");
        assertThat(new RunningNode(alone, alone.out()).admin("/health/ready").statusCode()).isEqualTo(503);
        assertThat(user.skerry("status").ok()).contains("not healthy", "Down: " + first.endpoint());
        alone.terminate().ok();
    }

    private RunningNode joinAsAdvised(RunningNode first, String data) throws Exception {
        assertThat(first.banner()).contains("skerry server --join " + first.endpoint());
        return user.server("--data", data, "--join", first.endpoint(), "--cluster-secret-file", secretFileOf(first));
    }

    private static String secretFileOf(RunningNode first) {
        return Pattern.compile("--cluster-secret-file (\\S+)").matcher(first.banner()).results().findFirst()
                .orElseThrow().group(1);
    }

    @Test
    void givenSecretsAreCheckedAndWrittenNowhere() throws Exception {
        String secret = "a cluster secret that is long enough for anyone";
        Sandbox operator = user.withKey(ROOT);
        RunningNode node = operator.with("SKERRY_CLUSTER_SECRET", secret).server();
        operator.skerry("status").ok();
        user.skerry("status").assertOneLineFailure(4, "SKERRY_ACCESS_KEY");
        node.child().terminate().ok();

        user.with("SKERRY_CLUSTER_SECRET", "not " + secret).startServer().await()
                .assertOneLineFailure(1, "cluster secret");
        user.startServer("--cluster-secret-file", "missing").await().assertOneLineFailure(1, "missing", "No such file");
        Path file = Files.writeString(user.path("secret"), secret + "\n");
        RunningNode again = user.withKey(new Credentials("another", "root-key"))
                .server("--cluster-secret-file", file.toString());
        assertThat(again.child().err()).hasLineCount(1).contains("not this store's root key");
        operator.skerry("status").ok();

        assertThat(user.run("grep", "-rlF", "-e", secret, "-e", ROOT.secretKey(), ".").ok()).isEqualTo("./secret\n");
    }

    @Test
    void aNewerFormatIsRefusedAndLeftAlone() throws Exception {
        user.server().child().terminate().ok();
        Path identity = user.path("data/node");
        byte[] newer = Fixtures.raiseVersion(identity, 99);

        user.startServer().await().assertOneLineFailure(1, "99", user.path("data").toString());
        assertThat(identity).hasBinaryContent(newer);
    }

    @Test
    void anUnwritableHomeIsNoReasonNotToStart() throws Exception {
        Sandbox homeless = user.with("HOME", Files.createFile(user.path("not a folder")));
        RunningNode node = homeless.server();
        assertThat(node.keysFile()).startsWith(user.path("tmp"));
        homeless.skerry("status").ok();
        node.child().kill();

        // A fallback folder that others can enter is not trusted with keys.
        Files.delete(node.keysFile());
        Files.setPosixFilePermissions(node.keysFile().getParent(), PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(homeless.server().child().err()).hasLineCount(1).contains("XDG_CONFIG_HOME");
        assertThat(node.keysFile()).doesNotExist();
    }
}
