package io.skerry.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.List;

/** What a node's {@code /metrics} said at one moment. */
public record Metrics(List<String> lines) {
    static Metrics scrape(InetSocketAddress admin) throws IOException {
        URI page = URI.create("http://" + admin.getHostString() + ":" + admin.getPort() + "/metrics");
        try (InputStream in = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new Metrics(new String(in.readAllBytes(), UTF_8).lines().toList());
        }
    }

    /** Over all labels. */
    public double sum(String name) {
        return lines.stream().filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))).reduce(Double::sum)
                .orElseThrow(() -> new IllegalArgumentException("The node has no metric " + name));
    }
}
