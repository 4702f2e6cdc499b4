package io.skerry.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Cluster;
import io.skerry.system.cluster.Member;
import io.skerry.system.process.SandboxedTest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** A browser that signs in, works and seldom signs out, and a scraper. */
final class ConsoleChurner extends Churner implements Churner.Client {
    private static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String bucket;
    private String origin;
    private String cookie;

    ConsoleChurner(List<Member> nodes, String bucket, long seed) {
        super("console", nodes, seed);
        this.bucket = bucket;
    }

    @Override
    void round(Member node) throws Exception {
        origin = "http://127.0.0.1:" + node.adminPort();
        cookie = "none=";
        cookie = call("POST", "/api/session",
                "accessKey=" + SandboxedTest.ROOT.accessKey() + "&secretKey=" + SandboxedTest.ROOT.secretKey())
                .headers().firstValue("set-cookie").orElseThrow().replaceFirst(";.*", "");
        turnOver(this);
        if (isEvery(5)) {
            for (String page : List.of("/", "/api/status", "/api/traffic", "/api/objects?bucket=" + bucket,
                    "/metrics")) {
                call("GET", page, "");
            }
            call("DELETE", "/api/session", "");
        }
    }

    @Override
    public void write(String key, String content) throws IOException, InterruptedException {
        call("PUT", "/api/object?replace=true&" + queryOf(key), content);
    }

    @Override
    public String read(String key) throws IOException, InterruptedException {
        return call("GET", "/api/download?" + queryOf(key), "").body();
    }

    @Override
    public void delete(String key) throws IOException, InterruptedException {
        call("DELETE", "/api/object?" + queryOf(key), "");
    }

    private String queryOf(String key) {
        return "bucket=" + bucket + "&key=" + key;
    }

    private HttpResponse<String> call(String method, String path, String body)
            throws IOException, InterruptedException {
        HttpResponse<String> response = HTTP.send(HttpRequest.newBuilder(URI.create(origin + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body)).timeout(Cluster.PATIENCE)
                .header("Cookie", cookie).header("X-Skerry-Console", "1").build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(() -> method + " " + path + ": " + response.body()).isEqualTo(200);
        return response;
    }
}
