package io.skerry.system.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.skerry.api.Credentials;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class CommandsIT extends SandboxedTest {
    @Test
    void bucketsAreCreatedListedAndDeletedWithNoSettings() throws Exception {
        RunningNode node = user.server("--zone", "attic");
        JsonObject status = user.skerry("status", "--json").json().getAsJsonObject();
        assertThat(status.get("healthy").getAsBoolean()).isTrue();
        assertThat(status.getAsJsonArray("nodes")).hasSize(1);
        assertThat(user.skerry("status").ok()).contains("is healthy", node.endpoint(), "attic");

        user.skerry("bucket", "create", "plain").ok();
        user.with("SKERRY_DEDUP", "1").skerry("bucket", "create", "deduped", "--dedup").ok();
        user.skerry("bucket", "create", "plain").assertOneLineFailure(1, "plain");
        user.skerry("bucket", "create", "two\nlines").assertOneLineFailure(1, "bucket's name");
        try (S3Client s3 = node.s3(node.generatedKey())) {
            s3.putObject(put -> put.bucket("plain").key("k"), RequestBody.fromString("12345"));
        }
        assertThat(user.with("SKERRY_JSON", "true").skerry("bucket", "list").json().getAsJsonArray())
                .map(bucket -> Stream.of("name", "dedup", "objects", "bytes")
                        .map(field -> bucket.getAsJsonObject().get(field).getAsString()).toList())
                .containsExactly(List.of("deduped", "true", "0", "0"), List.of("plain", "false", "1", "5"));

        user.skerry("bucket", "delete", "plain").assertOneLineFailure(1, "not empty");
        user.skerry("bucket", "delete", "deduped").ok();
        assertThat(user.skerry("bucket", "list").ok()).contains("plain").doesNotContain("deduped");
    }

    @Test
    void aKeyWorksUntilItIsDeletedAndCannotMakeOthers() throws Exception {
        RunningNode node = user.server();
        JsonObject created = user.skerry("key", "create", "--json").json().getAsJsonObject();
        Credentials key = new Credentials(created.get("accessKey").getAsString(),
                created.get("secretKey").getAsString());
        Sandbox holder = user.with("HOME", user.path("elsewhere")).withKey(key)
                .with("SKERRY_ENDPOINT", node.endpoint());

        holder.skerry("bucket", "create", "theirs").ok();
        holder.skerry("key", "create").assertOneLineFailure(4, "root");
        assertThat(user.skerry("key", "list", "--json").ok()).contains(key.accessKey()).doesNotContain(key.secretKey());
        user.skerry("key", "delete", key.accessKey()).ok();
        holder.skerry("bucket", "list").assertOneLineFailure(4, "unknown");

        assertThat(node.child().terminate().exit()).isZero();
        holder.skerry("status").assertOneLineFailure(3, node.endpoint(), "refused");
        user.skerry("status").assertOneLineFailure(3, "No node runs");
    }

    @ParameterizedTest(name = "skerry {0}")
    @CsvSource(delimiter = '|', textBlock = """
            frobnicate                           | frobnicate
            bucket                               | subcommand
            status --endpoint nonsense           | HOST:PORT
            server --s3-port 65536               | not a port
            server --durability never            | --durability
            server --join 127.0.0.1:1            | not supported yet
            server --device fast=disk            | not supported yet
            bucket create b --protection ec:4+2  | not supported yet
            bucket create b --class bulk         | not supported yet
            """)
    void badUsageGivesOneLine(String arguments, String cause) throws Exception {
        user.skerry(arguments.split(" ")).assertOneLineFailure(2, cause);
        assertThat(user.path("data")).doesNotExist();
    }

    @Test
    void badVariablesAreNamed() throws Exception {
        user.with("SKERRY_NFS_PORT", "x").skerry("server").assertOneLineFailure(2, "SKERRY_NFS_PORT");
        user.with("SKERRY_JOIN", "127.0.0.1:1").skerry("server").assertOneLineFailure(2, "SKERRY_JOIN");
        user.with("SKERRY_ACCESS_KEY", "half").skerry("status").assertOneLineFailure(2, "SKERRY_SECRET_KEY");
    }

    @Test
    void theLauncherWorksThroughASymlink() throws Exception {
        Path link = Files.createSymbolicLink(user.home().resolve("link"), Path.of(Sandbox.LAUNCHER));
        assertThat(user.run(link.toString(), "server", "--help").ok()).contains("--s3-port", "--nfs-port");
        Files.delete(link);
    }
}
