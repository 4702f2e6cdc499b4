package io.skerry.server.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdminEndpointTest {
    private final AtomicBoolean ready = new AtomicBoolean();
    private final EndpointLoop loop = new EndpointLoop();
    private final Metrics metrics = new Metrics();
    private AdminEndpoint endpoint;

    @BeforeEach
    void start() throws IOException {
        endpoint = AdminEndpoint.start(loop, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null,
                ready::get,
                metrics);
    }

    @AfterEach
    void stop() {
        endpoint.close();
        loop.close();
        metrics.close();
    }

    @Test
    void aNodeIsLiveBeforeItIsReady() throws IOException {
        assertThat(ask("GET /health/live")).startsWith("HTTP/1.1 200");
        assertThat(ask("GET /health/ready")).startsWith("HTTP/1.1 503");
        ready.set(true);
        assertThat(ask("GET /health/ready?probe=1")).startsWith("HTTP/1.1 200").endsWith("ready\n");
        assertThat(ask("HEAD /health/ready")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\n");
    }

    @Test
    void metricsCoverTheNodeTheJvmAndTheProcess() throws IOException {
        metrics.registry().counter("skerry.things").increment(3);
        assertThat(ask("GET /metrics")).contains("version=0.0.4", "skerry_things_total 3.0", "jvm_memory_used_bytes",
                "process_uptime_seconds");
    }

    @Test
    void otherRequestsAreRefused() throws IOException {
        assertThat(ask("GET /%zz")).startsWith("HTTP/1.1 404");
        assertThat(ask("POST /metrics")).startsWith("HTTP/1.1 405");
        assertThat(ask("GET /health/live HTTP/1.1" + "\r\na: b".repeat(99))).startsWith("HTTP/1.1 200");
        assertThat(ask("GET /health/live HTTP/1.1" + "\r\na: b".repeat(100))).startsWith("HTTP/1.1 400");
        assertThat(ask("nonsense")).startsWith("HTTP/1.1 400");
    }

    @Test
    void oneHostCannotKeepTheProbesOut() throws IOException {
        List<Socket> idle = new ArrayList<>();
        try {
            while (idle.size() < 256) {
                idle.add(new Socket(endpoint.address().getAddress(), endpoint.address().getPort(),
                        InetAddress.ofLiteral("127.0.0.2"), 0));
            }
            assertThat(idle.getLast().getInputStream().read()).isNegative();
            assertThat(ask("GET /health/live")).startsWith("HTTP/1.1 200");
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void aPortInUseIsReported() {
        assertThatThrownBy(() -> AdminEndpoint.start(loop, endpoint.address(), null, ready::get, metrics))
                .isInstanceOf(BindException.class).hasMessage("Address already in use");
    }

    private String ask(String request) throws IOException {
        try (Socket socket = new Socket(endpoint.address().getAddress(), endpoint.address().getPort())) {
            socket.getOutputStream().write((request + " HTTP/1.1\r\nHost: node\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
