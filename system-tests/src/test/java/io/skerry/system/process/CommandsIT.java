package io.skerry.system.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.setting.Quota;
import io.skerry.api.setting.Versioning;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("slow")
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
    void aBenchmarkMeasuresThreeLoadsAndLeavesNothingEvenIfItIsStopped() throws Exception {
        user.server();
        assertThat(user.skerry("bench", "--duration=1s", "--space=2M", "-q", "--json").json().getAsJsonArray())
                .map(JsonElement::getAsJsonObject).allMatch(load -> load.get("operations").getAsLong() > 0)
                .map(load -> load.get("load").getAsString()).containsExactly("put", "get", "mixed");
        user.skerry("bench", "--size=1G").assertOneLineFailure(2, "raise --space");

        Child endless = user.start(Sandbox.LAUNCHER, "bench", "--duration=1d");
        while (!endless.err().contains("Warming up") && endless.process().isAlive()) {
            Thread.sleep(20);
        }
        assertThat(endless.terminate().err()).contains("Stopped before the end");
        assertThat(user.skerry("bucket", "list", "--json").json().getAsJsonArray()).isEmpty();
    }

    @Test
    void aBucketsSettingsAreChosenChangedAndShown() throws Exception {
        user.with("SKERRY_DEVICE", "fast=ssd,bulk=hdd").server();
        user.skerry("bucket", "create", "cold", "--protection", "ec:4+2", "--class", "bulk").ok();
        assertThat(user.skerry("bucket", "list").ok()).containsPattern("cold .* ec:4\\+2 +bulk");
        assertThat(user.skerry("bucket", "set", "cold", "--protection", "copies:2").ok()).contains("copies:2 on bulk");
        assertThat(user.skerry("bucket", "set", "cold", "--class", "fast").ok()).contains("copies:2 on fast");
        assertThat(user.skerry("bucket", "set", "cold", "--owner", "4294967294:7").ok()).contains("4294967294:7");
        assertThat(user.skerry("bucket", "set", "cold", "--mode", "0640").ok())
                .contains("4294967294:7", "640 for files", "750 for directories");
        user.skerry("bucket", "set", "missing", "--class", "fast").assertOneLineFailure(1, "does not exist");
        user.skerry("bucket", "move", "cold", "--shard", "99").assertOneLineFailure(1, "shard");

        JsonObject status = user.skerry("status", "--json").json().getAsJsonObject();
        assertThat(status.keySet())
                .containsExactly("healthy", "clusterId", "nodes", "groups", "buckets", "scrub", "problems");
        assertThat(status.getAsJsonArray("buckets").get(0).toString()).contains("\"movingTo\":null",
                "\"dedup\":false,\"protection\":\"copies:2\",\"deviceClass\":\"fast\"");
        assertThat(status.getAsJsonArray("nodes").get(0).getAsJsonObject().getAsJsonArray("devices"))
                .map(device -> device.getAsJsonObject().get("path").getAsString())
                .containsExactlyInAnyOrder(user.path("ssd").toString(), user.path("hdd").toString());
    }

    @Test
    void exportsAreAddedListedAndRemoved() throws Exception {
        user.server();
        user.skerry("bucket", "create", "shared").ok();
        assertThat(user.skerry("export", "add", "shared", "--allow", "10.1.2.3/8", "--allow", "fd00::/8").ok())
                .contains("shared to 10.0.0.0/8", "shared to fd00::/8");
        user.skerry("export", "add", "shared", "--allow", "10.0.0.0/8", "--read-only", "--no-root-squash", "--any-port")
                .ok();
        user.skerry("export", "add", "missing", "--allow", "::1").assertOneLineFailure(1, "does not exist");
        assertThat(user.skerry("export", "list").ok()).containsPattern("10.0.0.0/8 +read-only +trusted +any")
                .containsPattern("fd00::/8 +read-write +squashed +below 1024");

        user.skerry("export", "remove", "shared", "--allow", "10.0.0.0/8").ok();
        assertThat(user.skerry("export", "list", "--json").json()).hasToString("""
                [{"bucket":"shared","network":"fd00::/8","readOnly":false,"rootSquash":true,"anyPort":false}]""");
        user.skerry("export", "remove", "shared").ok();
        user.skerry("export", "remove", "shared").assertOneLineFailure(1, "not exported");
    }

    @Test
    void aScrubRunsToItsEndOrIsLeftRunning() throws Exception {
        RunningNode node = user.server();
        user.skerry("bucket", "create", "checked").ok();
        try (S3Client s3 = node.s3(node.generatedKey())) {
            s3.putObject(put -> put.bucket("checked").key("k"), RequestBody.fromBytes(new byte[100_000]));
        }
        JsonObject scrub = user.skerry("scrub", "--json").json().getAsJsonObject();
        assertThat(scrub.get("finished").getAsBoolean()).isTrue();
        assertThat(scrub.get("checkedBytes").getAsLong()).isGreaterThanOrEqualTo(100_000);
        assertThat(user.skerry("scrub", "--no-wait").ok()).contains("Started scrub 2");
        assertThat(user.skerry("scrub").ok()).contains("Scrub 3", "finished", "no damage");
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
        user.skerry("key", "delete", "--yes", key.accessKey()).ok();
        holder.skerry("bucket", "list").assertOneLineFailure(4, "unknown");

        assertThat(node.child().terminate().exit()).isZero();
        holder.skerry("status").assertOneLineFailure(3, node.endpoint(), "refused");
        user.skerry("status").assertOneLineFailure(3, "No node runs");
    }

    @Test
    void aTenantGetsKeysWithLimitsANamedKeyAndAQuota() throws Exception {
        RunningNode node = user.withKey(ROOT).server();
        Sandbox root = user.withKey(ROOT);
        String policy = "{\"Statement\": {\"Effect\": \"Allow\", \"Action\": \"s3:*\", \"Resource\": \"*\"}}\r\n";
        Files.writeString(user.path("policy.json"), "\uFEFF" + policy, StandardCharsets.UTF_16LE);

        root.skerry("tenant", "create", "acme").ok();
        assertThat(root.skerry("tenant", "list", "--json").json())
                .hasToString("[{\"name\":\"acme\"},{\"name\":\"default\"}]");
        root.skerry("kms", "create", "ledger", "--tenant", "acme").ok();
        assertThat(root.skerry("kms", "list").ok()).containsPattern("ledger +acme");
        String key = root.skerry("key", "create", "--tenant", "acme", "--policy", "policy.json", "--expires",
                "2999-01-31", "--json").json().getAsJsonObject().get("accessKey").getAsString();
        root.skerry("key", "set", key, "--disable").ok();
        assertThat(root.skerry("key", "list").ok()).containsPattern("acme +no +disabled +2999-01-31T00:00:00Z +yes");

        try (SkerryClient client = new SkerryClient(List.of(Endpoint.parse(node.endpoint())), ROOT)) {
            assertThat(client.admin().listKeys()).map(each -> each.terms().policy()).contains(policy);
            client.buckets().create("kept", BucketSettings.DEFAULT);
            client.buckets().setOption("kept", BucketOption.VERSIONING, Versioning.ENABLED);
            client.buckets().setOption("kept", BucketOption.QUOTA, new Quota(Quota.UNLIMITED, 7));
        }
        root.skerry("bucket", "set", "kept", "--quota-bytes", "2G").ok();
        assertThat(root.skerry("bucket", "list").ok()).contains("2.0 GiB, 7 objects");
        assertThat(root.skerry("export", "add", "kept", "--allow", "::1").ok()).contains("read-only", "versioning");
    }

    @ParameterizedTest(name = "skerry {0}")
    @CsvSource(delimiter = '|', textBlock = """
            frobnicate                           | frobnicate
            bucket                               | subcommand
            status --endpoint nonsense           | HOST:PORT
            server --nfs-lease 4s                | 5s to 1h
            server --nfs-lease 61m               | 5s to 1h
            server --s3-port 65536               | not a port
            server --durability never            | --durability
            server --join nonsense               | HOST:PORT
            server --device disk                 | CLASS=DIR
            server --device ssd=disk             | fast or bulk
            server --dead-after 10               | such as 30s
            server --zone rack*2                 | such as rack-2
            bucket create b --protection raid5   | copies:N or ec:K+M
            bucket create b --protection ec:4+0  | 1 to 8 parity pieces
            bucket set b --protection copies:0   | 1 to 9 copies
            bucket set b                         | --protection, --class, --owner, --mode
            bucket set b --owner root:root       | is not UID:GID
            bucket set b --mode 4755             | three octal digits
            export add b                         | --allow
            export add b --allow localhost       | such as 10.0.0.0/8
            export remove b --allow ,            | is not a network
            export remove b --allow 10.0.0.0/33  | 0 to 32 bits
            bucket move b                        | --shard
            bucket set b --quota-bytes 1.5G      | 20G or 1T, or none
            key set k --enable --disable         | not both
            """)
    void badUsageGivesOneLine(String arguments, String cause) throws Exception {
        user.skerry(arguments.split(" ")).assertOneLineFailure(2, cause);
        assertThat(user.path("data")).doesNotExist();
    }

    @Test
    void badVariablesAreNamed() throws Exception {
        user.with("SKERRY_NFS_PORT", "x").skerry("server").assertOneLineFailure(2, "SKERRY_NFS_PORT");
        user.with("SKERRY_JOIN", "127.0.0.1").skerry("server").assertOneLineFailure(2, "SKERRY_JOIN");
        user.with("SKERRY_ACCESS_KEY", "half").skerry("status").assertOneLineFailure(2, "SKERRY_SECRET_KEY");
    }

    @Test
    void theLauncherWorksThroughASymlink() throws Exception {
        Path link = Files.createSymbolicLink(user.home().resolve("link"), Path.of(Sandbox.LAUNCHER));
        assertThat(user.run(link.toString(), "server", "--help").ok()).contains("--s3-port", "--nfs-port");
        Files.delete(link);
    }
}
