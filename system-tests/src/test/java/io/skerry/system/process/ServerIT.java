package io.skerry.system.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class ServerIT extends SandboxedTest {
    @Test
    void aFirstStartKeepsItsKeysEvenIfAPortFailsOrTheirFileIsLost() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());
            for (String flag : List.of("--admin-port", "--rpc-port", "--s3-port")) {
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
        byte[] newer = Files.readAllBytes(identity);
        newer["SKERRYND".length()] = 99;
        Files.write(identity, newer);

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
