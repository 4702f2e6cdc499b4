package io.skerry.benchmarks.matrix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.skerry.benchmarks.driver.S3Driver;
import io.skerry.benchmarks.load.Driver;
import io.skerry.benchmarks.load.Figures;
import io.skerry.benchmarks.load.Shape;
import io.skerry.benchmarks.server.SkerryProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cells against a small S3 server that can be made to misbehave. */
class TrialTest {
    private final Map<String, byte[]> objects = new ConcurrentHashMap<>();
    private volatile UnaryOperator<byte[]> onRead = UnaryOperator.identity();
    private volatile int putStatus = 200;
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::serve);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aFixedRateMakesExactlyTheOperationsThatFallDue() throws IOException {
        assertThat(measure(Shape.PUT).operations()).isEqualTo(5);
        assertThat(objects).hasSize(5);
    }

    /** A cell of puts finds it by reading back. */
    @ParameterizedTest
    @EnumSource(names = {"GET", "PUT"})
    void aWrongByteFailsTheCell(Shape shape) {
        onRead = bytes -> {
            byte[] wrong = bytes.clone();
            wrong[5000] ^= 1;
            return wrong;
        };

        assertThatThrownBy(() -> measure(shape)).isInstanceOf(IOException.class).hasMessageContaining("wrong byte");
    }

    @Test
    void aShortObjectFailsTheCell() {
        onRead = bytes -> Arrays.copyOf(bytes, bytes.length - 1);

        assertThatThrownBy(() -> measure(Shape.GET)).hasMessageContaining("has 9999 bytes");
    }

    @Test
    void aRefusalFailsTheCell() {
        putStatus = 503;

        assertThatThrownBy(() -> measure(Shape.PUT)).hasMessageContaining("503");
    }

    private Figures measure(Shape shape) throws IOException {
        Driver driver = new S3Driver(List.of(server.getAddress()), SkerryProcess.KEY, "bucket");
        try (Trial trial = new Trial(new Cell(Protocol.S3, shape, 10_000, 2, 1, 3),
                new Target(driver, List.of(ProcessHandle.current())))) {
            return trial.measure(Duration.ZERO, Duration.ofMillis(50), Rate.parse("100"));
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            if (exchange.getRequestMethod().equals("PUT")) {
                objects.put(path, exchange.getRequestBody().readAllBytes());
                exchange.sendResponseHeaders(putStatus, -1);
            } else {
                byte[] body = onRead.apply(objects.get(path));
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
