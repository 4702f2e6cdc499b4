package io.skerry.system.process;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A node with a certificate, and the clients that people use. */
@Tag("slow")
class TlsIT extends SandboxedTest {
    /** What only a node with a certificate has. */
    static final List<String> METRICS = List.of("skerry_tls_expiry_timestamp_seconds", "skerry_tls_stale");

    @Test
    void everyPortSpeaksTlsAndFollowsTheFiles() throws Exception {
        issue("old", "ec", "-pkeyopt", "ec_paramgen_curve:P-256");
        issue("new", "rsa:2048");
        user.run("openssl", "rsa", "-traditional", "-in", "new.key", "-out", "new.key").ok();
        install("old.crt", "node.crt");
        install("old.key", "node.key");
        Sandbox operator = user.withKey(ROOT);
        RunningNode node = operator.server("--tls-certificate", "node.crt", "--tls-key", "node.key", "--tls-required");
        assertThat(node.banner()).contains("(TLS only)").doesNotContain("http://");

        operator.skerry("bucket", "create", "sealed").assertOneLineFailure(4, "requires TLS");
        operator.skerry("bucket", "create", "sealed", "--tls-trust", "old.crt").ok();
        Files.write(user.path("large"), noise(seeded(), 12 << 20));
        aws(node, "s3", "cp", "large", "s3://sealed/large").ok();
        Files.writeString(user.path("policy"), """
                {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject",
                 "Resource": "arn:aws:s3:::sealed/*", "Condition": {"Bool": {"aws:SecureTransport": "true"}}}]}""");
        aws(node, "s3api", "put-bucket-policy", "--bucket", "sealed", "--policy", "file://policy").ok();
        String url = node.s3Url() + "/sealed/large";
        curl("old.crt", "--fail", "--output", "fetched", url).ok();
        assertThat(user.path("fetched")).hasSameBinaryContentAs(user.path("large"));
        assertThat(curl("old.crt", url.replace("https:", "http:")).ok()).contains("use https");
        assertThat(curl("new.crt", "--head", url).exit()).isNotZero();

        String signIn = node.adminUrl().resolve("/api/session").toString();
        assertThat(curl("old.crt", "--include", "--header", "X-Skerry-Console: 1", "--data",
                "accessKey=" + ROOT.accessKey() + "&secretKey=" + ROOT.secretKey(), signIn).ok()).contains("; Secure");
        assertThat(curl("old.crt", signIn.replace("https:", "http:")).ok()).contains("open the console with https");

        install("new.crt", "node.crt");
        while (node.child().err().isEmpty()) {
            Thread.sleep(50);
        }
        assertThat(curl("old.crt", node.adminUrl().resolve("/metrics").toString()).ok()).contains(METRICS)
                .contains("skerry_tls_stale 1");
        curl("old.crt", "--fail", "--head", url).ok();

        install("new.key", "node.key");
        while (curl("new.crt", "--fail", "--head", url).exit() != 0) {
            Thread.sleep(100);
        }
        curl("new.crt", "--fail", node.adminUrl().resolve("/health/ready").toString()).ok();
        operator.skerry("status", "--tls-trust", "new.crt").ok();
        assertThat(node.child().terminate().err()).hasLineCount(1).contains("old certificate stays", "is not the key");
    }

    private void issue(String name, String... key) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("req", "-x509", "-nodes", "-subj", "/CN=" + name, "-addext",
                "subjectAltName=IP:127.0.0.1", "-keyout", name + ".key", "-out", name + ".crt", "-newkey"));
        arguments.addAll(List.of(key));
        user.run("openssl", arguments.toArray(String[]::new)).ok();
    }

    private void install(String from, String to) throws IOException {
        Files.move(Files.copy(user.path(from), user.path("draft")), user.path(to), StandardCopyOption.ATOMIC_MOVE);
    }

    private Result curl(String trusted, String... arguments) throws Exception {
        return user.run("curl", Stream.concat(Stream.of("--silent", "--cacert", trusted), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private Result aws(RunningNode node, String... arguments) throws Exception {
        return user.with("AWS_ACCESS_KEY_ID", ROOT.accessKey()).with("AWS_SECRET_ACCESS_KEY", ROOT.secretKey())
                .with("AWS_DEFAULT_REGION", "us-east-1").with("AWS_ENDPOINT_URL", node.s3Url())
                .with("AWS_CA_BUNDLE", user.path("old.crt")).run("aws", arguments);
    }
}
