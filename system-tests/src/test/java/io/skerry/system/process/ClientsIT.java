package io.skerry.system.process;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import io.skerry.api.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Other people's S3 clients, told nothing but the endpoint, the region and the key. They must be on the PATH. */
@Tag("slow")
class ClientsIT extends SandboxedTest {
    private static final List<String> AWKWARD_NAMES = List.of("with space", "plus+sign", "100%25 %", "a&b=c;d", "<xml>",
            "it's \"quoted\"", "hash#tag", "tilde~,@$!()", "ünï/çödé", "日本語", "😀", "\uFF5E", "obj+", "obj/x", "obj1",
            "deep/".repeat(20) + "leaf", "n".repeat(200));
    /** Over the size from which each client uploads in parts. That of rclone is the highest: 200 MiB. */
    private static final int LARGE_BYTES = (201 << 20) + 1;

    @TempDir
    static Path tree;

    private RunningNode node;
    private Sandbox client;

    @BeforeAll
    static void makeTree() throws IOException {
        Random random = seeded();
        for (String name : AWKWARD_NAMES) {
            Files.createDirectories(tree.resolve(name).getParent());
            Files.write(tree.resolve(name), noise(random, 1 + random.nextInt(10_000)));
        }
        for (int size : new int[]{0, 1, 4096, 4097, 65_536, 65_537, (4 << 20) + 1, 9 << 20, LARGE_BYTES}) {
            Files.write(tree.resolve("size-" + size), noise(random, size));
        }
        Path many = Files.createDirectory(tree.resolve("more than a page"));
        for (int i = 0; i <= Limits.PAGE_ENTRIES; i++) {
            Files.writeString(many.resolve("file " + i), "content " + i);
        }
    }

    @BeforeEach
    void startNode() throws Exception {
        node = user.server();
        Credentials key = node.generatedKey();
        client = user.with("AWS_ACCESS_KEY_ID", key.accessKey()).with("AWS_SECRET_ACCESS_KEY", key.secretKey())
                .with("AWS_REGION", "us-east-1").with("AWS_DEFAULT_REGION", "us-east-1").with("LC_ALL", "C.UTF-8");
    }

    @AfterEach
    void theNodeLoggedNothing() throws IOException {
        assertThat(node.child().err()).isEmpty();
    }

    @Test
    void theCommandOfAFirstStartWorksAsPrinted() throws Exception {
        user.run("sh", "-c", node.awsCommand()).ok();
        assertThat(user.skerry("bucket", "list").ok()).contains("hello");

        Sandbox operator = user.withKey(ROOT);
        assertThat(operator.run("sh", "-c", operator.server("--data", "other").awsCommand()).ok()).contains("hello");
    }

    @Test
    void awsCli() throws Exception {
        String endpoint = "--endpoint-url=" + node.s3Url();
        client.run("aws", endpoint, "s3", "mb", "s3://first").ok();
        client.run("aws", endpoint, "s3", "mb", "s3://second").ok();
        client.run("aws", endpoint, "s3", "sync", tree.toString(), "s3://first").ok();
        assertThat(client.run("aws", endpoint, "s3", "sync", tree.toString(), "s3://first").ok()).isEmpty();
        assertUploadedInParts("first");
        client.run("aws", endpoint, "s3", "sync", "s3://first", "s3://second").ok();
        client.run("aws", endpoint, "s3", "rb", "--force", "s3://first").ok();
        client.run("aws", endpoint, "s3", "sync", "s3://second", "back").ok();
        assertSameTree();
    }

    @Test
    void rclone() throws Exception {
        Sandbox rclone = client.with("RCLONE_CONFIG_S_TYPE", "s3").with("RCLONE_CONFIG_S_PROVIDER", "Other")
                .with("RCLONE_CONFIG_S_ENV_AUTH", true).with("RCLONE_CONFIG_S_REGION", "us-east-1")
                .with("RCLONE_CONFIG_S_ENDPOINT", node.s3Url());
        assertNoErrorWasRetried(rclone.run("rclone", "sync", tree.toString(), "s:first"));
        assertUploadedInParts("first");
        rclone.run("rclone", "check", tree.toString(), "s:first").ok();
        assertNoErrorWasRetried(rclone.run("rclone", "copy", "s:first", "s:second/copy"));
        assertNoErrorWasRetried(rclone.run("rclone", "purge", "s:first"));
        assertNoErrorWasRetried(rclone.run("rclone", "sync", "s:second/copy", "back"));
        assertSameTree();
    }

    @Test
    void s5cmd() throws Exception {
        String endpoint = "--endpoint-url=" + node.s3Url();
        client.run("s5cmd", endpoint, "mb", "s3://first").ok();
        client.run("s5cmd", endpoint, "sync", tree + "/", "s3://first/").ok();
        assertUploadedInParts("first");
        // It copies while it lists, so the copies must sort before the second page, or that would list them too.
        client.run("s5cmd", endpoint, "cp", "s3://first/*", "s3://first/a-copy/").ok();
        client.run("s5cmd", endpoint, "cp", "s3://first/a-copy/*", "back/").ok();
        client.run("s5cmd", endpoint, "rm", "s3://first/*").ok();
        client.run("s5cmd", endpoint, "rb", "s3://first").ok();
        assertSameTree();
    }

    @Test
    void restic() throws Exception {
        Sandbox restic = client.with("RESTIC_REPOSITORY", "s3:" + node.s3Url() + "/backups")
                .with("RESTIC_PASSWORD", "test");
        restic.run("restic", "init").ok();
        restic.run("restic", "backup", Files.writeString(user.path("forgotten"), "old").toString()).ok();
        restic.run("restic", "backup", tree.toString()).ok();
        restic.run("restic", "forget", "--group-by=host", "--keep-last=1", "--prune").ok();
        restic.run("restic", "check", "--read-data").ok();
        restic.run("restic", "restore", "latest:" + tree, "--target", "back").ok();
        assertSameTree();
    }

    @Test
    void boto3() throws Exception {
        Path script = Path.of("src/test/python/boto3_round_trip.py").toAbsolutePath();
        client.run("python3", script.toString(), node.s3Url(), tree.toString(), "back").ok();
        assertSameTree();
    }

    private void assertUploadedInParts(String bucket) throws IOException {
        try (var s3 = node.s3(node.generatedKey())) {
            assertThat(s3.headObject(head -> head.bucket(bucket).key("size-" + LARGE_BYTES)).eTag()).contains("-");
        }
    }

    private static void assertNoErrorWasRetried(Result rclone) {
        rclone.ok();
        assertThat(rclone.err()).doesNotContain("ERROR");
    }

    private void assertSameTree() throws Exception {
        user.run("diff", "-rq", tree.toString(), "back").ok();
    }
}
