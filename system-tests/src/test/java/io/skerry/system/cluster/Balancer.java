package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.process.Child;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** HAProxy in front of S3. It follows {@code /health/ready}, and retries nothing, so that it hides no failure. */
final class Balancer {
    private final int port = Ports.free();
    private final int statisticsPort = Ports.free();
    private final Child process;

    Balancer(Sandbox user, List<Member> nodes) throws IOException {
        String servers = nodes.stream()
                .map(node -> "    server %s %s port %d\n".formatted(node, node.s3Address(), node.adminPort()))
                .collect(Collectors.joining());
        Path file = Files.writeString(user.path("haproxy.cfg"), """
                global
                    maxconn 256
                defaults
                    mode http
                    retries 0
                    timeout connect 2s
                    timeout client 60s
                    timeout server 60s
                listen statistics
                    bind 127.0.0.1:%d
                    stats uri /
                listen s3
                    bind 127.0.0.1:%d
                    balance roundrobin
                    option httpchk GET /health/ready
                    default-server check inter 500ms fall 2 rise 2
                """.formatted(statisticsPort, port) + servers);
        process = user.start("haproxy", "-db", "-f", file.toString());
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    /** Whether a check has passed, and requests go to the node. */
    boolean uses(Member node) throws IOException, InterruptedException {
        assertThat(process.process().isAlive()).as("HAProxy runs: %s", process.err()).isTrue();
        try {
            Map<String, String> row = statistics(node);
            return row.get("status").equals("UP") && row.get("check_status").endsWith("L7OK");
        } catch (ConnectException _) {
            return false;
        }
    }

    /** How many requests the node has answered with success. */
    long served(Member node) throws IOException, InterruptedException {
        return Long.parseLong(statistics(node).get("hrsp_2xx"));
    }

    private Map<String, String> statistics(Member node) throws IOException, InterruptedException {
        try (HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            URI uri = URI.create("http://127.0.0.1:" + statisticsPort + "/;csv");
            List<String> lines = http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                    .body().lines().toList();
            String[] names = lines.getFirst().split(",", -1);
            String[] values = lines.stream().filter(line -> line.startsWith("s3," + node + ",")).findAny()
                    .orElseThrow().split(",", -1);
            Map<String, String> row = new HashMap<>();
            IntStream.range(0, Math.min(names.length, values.length)).forEach(i -> row.put(names[i], values[i]));
            return row;
        }
    }
}
