package io.skerry.s3.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpServerTest {
    private static final int MIB = 1 << 20;
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final Duration SHORT = Duration.ofMillis(100);

    private final CountDownLatch gate = new CountDownLatch(1);
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicLong produced = new AtomicLong();
    private final List<Socket> sockets = new ArrayList<>();
    private HttpServer server;

    /** Each path stands for one way in which an application can behave. */
    private final class Behaviours implements HttpHandler {
        @Override
        public void handle(Exchange exchange) throws IOException {
            running.incrementAndGet();
            try {
                switch (exchange.target().replaceFirst("\\?.*", "")) {
                    case "/count" -> count(exchange);
                    case "/count-later" -> {
                        await(() -> gate.getCount() == 0);
                        count(exchange);
                    }
                    case "/count-by-deadline" -> {
                        exchange.setBodyDeadline();
                        count(exchange);
                    }
                    case "/endless" -> {
                        OutputStream out = exchange.respond(200).stream(1L << 50);
                        for (byte[] piece = new byte[65_536];; produced.addAndGet(piece.length)) {
                            out.write(piece);
                        }
                    }
                    case "/replaced" -> {
                        exchange.respond(200).stream(100).write(new byte[50]);
                        exchange.respond(500).send();
                    }
                    case "/abandoned" -> exchange.respond(200).stream(2 * MIB).write(new byte[MIB]);
                    default -> exchange.respond(404).send(exchange.target().getBytes(UTF_8));
                }
            } catch (HttpFault fault) {
                reject(fault, exchange::respond);
            } finally {
                running.decrementAndGet();
            }
        }

        @Override
        public void reject(HttpFault fault, IntFunction<Response> respond) throws IOException {
            respond.apply(400).send(fault.kind().name().getBytes(UTF_8));
        }

        private static void count(Exchange exchange) throws IOException {
            long bytes = 0;
            for (ByteBuffer piece = exchange.read(); piece != null; piece = exchange.read()) {
                bytes += piece.remaining();
            }
            exchange.respond(200).send(Long.toString(bytes).getBytes(UTF_8));
        }
    }

    private void start(HttpLimits limits) throws IOException {
        server = new HttpServer(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, new Behaviours(),
                limits);
    }

    @AfterEach
    void everythingIsReleased() throws IOException {
        gate.countDown();
        for (Socket socket : sockets) {
            socket.close();
        }
        await(() -> server.connections() == 0 && server.bufferedBytes() == 0);
        server.close();
        assertThat(running).hasValue(0);
    }

    private Socket send(String text) throws IOException {
        Socket socket = new Socket(server.address().getAddress(), server.address().getPort());
        sockets.add(socket);
        socket.setSoTimeout(30_000);
        socket.setTcpNoDelay(true);
        return send(socket, text);
    }

    private static Socket send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    /** The status and the body of the next response. */
    private static String response(Socket socket) throws IOException {
        InputStream in = socket.getInputStream();
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                return "closed" + head;
            }
            head.append((char) next);
        }
        var length = Pattern.compile("Content-Length: (\\d+)").matcher(head);
        byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
        return (head.substring(9, 13) + new String(body, UTF_8)).strip();
    }

    private static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline).as("the wait is over").isNegative();
            LockSupport.parkNanos(2_000_000);
        }
    }

    /** Waits until a counter has begun to grow and then stopped. */
    private static void awaitStandstill(AtomicLong counter) {
        await(() -> {
            long before = counter.get();
            LockSupport.parkNanos(200_000_000);
            return before > 0 && counter.get() == before;
        });
    }

    private static String put(String path, long length) {
        return "PUT " + path + " HTTP/1.1\r\nContent-Length: " + length + "\r\n\r\n";
    }

    @Test
    void answersPipelinedRequestsInOrderHoweverTheyAreCut() throws IOException {
        start(HttpLimits.DEFAULT);
        String requests = put("/count", 3) + "abc" + put("/unread", 2) + "de"
                + "PUT /count HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n3\r\ncde\r\n0\r\n\r\n"
                + "GET /last HTTP/1.1\r\n\r\n";
        Socket socket = send("");
        for (int cut = 0; cut < requests.length(); cut++) {
            send(socket, requests.substring(0, cut));
            LockSupport.parkNanos(1_000_000);
            send(socket, requests.substring(cut));
            assertThat(List.of(response(socket), response(socket), response(socket), response(socket)))
                    .as("cut at %d", cut).containsExactly("200 3", "404 /unread", "200 5", "404 /last");
        }
    }

    @Test
    void answersAClientThatHasClosedItsSide() throws IOException {
        start(HttpLimits.DEFAULT);
        Socket socket = send(put("/count", 1) + "a" + put("/count", 2) + "b");
        socket.shutdownOutput();
        assertThat(List.of(response(socket), response(socket), response(socket)))
                .containsExactly("200 1", "400 TRUNCATED", "closed");
    }

    @Test
    void continuesOnlyWhenTheBodyIsWanted() throws IOException {
        start(HttpLimits.DEFAULT);
        Socket socket = send("PUT /count HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 0\r\n\r\n");
        assertThat(List.of(response(socket), response(socket))).containsExactly("100", "200 0");
        send(socket, "PUT /refused HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 5\r\n\r\n");
        assertThat(List.of(response(socket), response(socket))).containsExactly("404 /refused", "closed");
    }

    @Test
    void clientThatSendsALargeBodyFirstStillSeesAnEarlyRefusal() throws IOException {
        start(HttpLimits.DEFAULT);
        Socket socket = send(put("/refused", 32 * MIB));
        socket.getOutputStream().write(new byte[32 * MIB]);
        assertThat(List.of(response(socket), response(socket))).containsExactly("404 /refused", "closed");
    }

    @Test
    void responseCanBeReplacedUntilItIsCommittedAndThenOnlyCutShort() throws IOException {
        start(HttpLimits.DEFAULT);
        Socket socket = send("GET /replaced HTTP/1.1\r\n\r\nGET /abandoned HTTP/1.1\r\n\r\n");
        assertThat(response(socket)).isEqualTo("500");
        assertThat(socket.getInputStream().readAllBytes().length).isBetween(1, 2 * MIB - 1);
    }

    @Test
    void refusesWhatIsNotHttpOrIsAmbiguous() throws IOException {
        start(HttpLimits.DEFAULT);
        for (String request : List.of("nonsense\r\n\r\n", put("/count", -1),
                "PUT /count HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab",
                "PUT /count HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n",
                "PUT /count HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n")) {
            Socket socket = send(request);
            assertThat(List.of(response(socket), response(socket))).as(request).containsExactly("400 MALFORMED",
                    "closed");
        }
        String huge = "x".repeat(HttpLimits.HEAD_BYTES);
        assertThat(response(send("GET /" + huge + " HTTP/1.1\r\n\r\n"))).isEqualTo("400 HEAD_TOO_LARGE");
        assertThat(response(send("GET / HTTP/1.1\r\nA: " + huge + "\r\n\r\n"))).isEqualTo("400 HEAD_TOO_LARGE");
    }

    @Test
    void slowConsumersHoldBackTheirSendersWithinTheBudget() throws Exception {
        start(new HttpLimits(100, MIB, LONG, LONG, LONG));
        AtomicLong sent = new AtomicLong();
        List<Future<String>> uploads = new ArrayList<>();
        try (var senders = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int client = 0; client < 16; client++) {
                Socket socket = send(put("/count-later", 32 * MIB));
                uploads.add(senders.submit(() -> {
                    byte[] piece = new byte[65_536];
                    for (int count = 0; count < 512; count++, sent.addAndGet(piece.length)) {
                        socket.getOutputStream().write(piece);
                    }
                    return response(socket);
                }));
            }
            awaitStandstill(sent);
            long held = server.bufferedBytes();
            gate.countDown();
            assertThat(held).isBetween(1L, 2L * MIB);
        }
        for (Future<String> upload : uploads) {
            assertThat(upload.get()).isEqualTo("200 " + 32 * MIB);
        }
    }

    @Test
    void slowReadersHoldBackTheirProducersWithinTheBudget() throws IOException {
        start(new HttpLimits(100, MIB, LONG, LONG, LONG));
        for (int client = 0; client < 16; client++) {
            send("GET /endless HTTP/1.1\r\n\r\n");
        }
        awaitStandstill(produced);
        assertThat(server.bufferedBytes()).isBetween(1L, 4L * MIB);
        sockets.getFirst().getInputStream().skipNBytes(32 * MIB);
    }

    @Test
    void dropsClientsThatStall() throws IOException {
        start(new HttpLimits(100, MIB, Duration.ofSeconds(1), SHORT, LONG));
        Socket idle = send("");
        Socket inHead = send("GET / HT");
        Socket inBody = send(put("/count", 2) + "a");
        send("GET /endless HTTP/1.1\r\n\r\n");
        assertThat(List.of(response(idle), response(inHead), response(inBody)))
                .containsExactly("closed", "400 STALLED", "400 STALLED");
        await(() -> produced.get() > 0 && running.get() == 0);
    }

    @Test
    void bodyWithADeadlineCannotTrickle() throws IOException {
        start(new HttpLimits(100, MIB, LONG, Duration.ofSeconds(1), LONG));
        Socket socket = send(put("/count-by-deadline", 200));
        for (int sent = 0; sent < 200 && socket.getInputStream().available() == 0; sent++) {
            send(socket, "a");
            LockSupport.parkNanos(SHORT.toNanos());
        }
        assertThat(response(socket)).isEqualTo("400 STALLED");
    }

    @Test
    void refusesConnectionsPastTheLimitUntilOneCloses() throws IOException {
        start(new HttpLimits(1, MIB, LONG, LONG, LONG));
        Socket first = send(put("/count", 0));
        assertThat(response(first)).isEqualTo("200 0");
        assertThat(response(send(put("/count", 0)))).isEqualTo("400 OVERLOADED");
        first.close();
        sockets.getLast().close();
        await(() -> server.connections() == 0);
        assertThat(response(send(put("/count", 0)))).isEqualTo("200 0");
    }

    @Test
    void oneHostLeavesAQuarterOfTheConnectionsToOthers() throws IOException {
        start(new HttpLimits(8, MIB, LONG, LONG, LONG));
        for (int client = 0; client < 6; client++) {
            assertThat(response(send(put("/count", 0)))).isEqualTo("200 0");
        }
        assertThat(response(send(put("/count", 0)))).isEqualTo("400 OVERLOADED");
        sockets.add(new Socket(server.address().getAddress(), server.address().getPort(),
                InetAddress.ofLiteral("127.0.0.2"), 0));
        assertThat(response(send(sockets.getLast(), put("/count", 0)))).isEqualTo("200 0");
    }

    @ParameterizedTest
    @CsvSource({"4000, 0", "0, 4000"})
    void headsWithManyFieldsShareABudgetThatOrdinaryOnesDoNotNeed(int parameters, int headers) throws IOException {
        start(new HttpLimits(100, MIB, LONG, LONG, LONG));
        String large = "PUT /count?%s HTTP/1.1\r\n%sContent-Length: 1\r\nExpect: 100-continue\r\n\r\n"
                .formatted("a&".repeat(parameters), "a:b\r\n".repeat(headers));
        String answer;
        do {
            answer = response(send(large));
        } while (answer.equals("100") && sockets.size() < 50);
        assertThat(answer).isEqualTo("400 OVERLOADED");
        assertThat(response(send(put("/count", 0)))).isEqualTo("200 0");

        assertThat(response(send(sockets.getFirst(), "a" + large))).isEqualTo("200 1");
        assertThat(response(sockets.getFirst())).isEqualTo("100");
    }

    @Test
    void withoutKeepAliveOldAndNewConnectionsEachGetOneMoreAnswer() throws IOException {
        start(HttpLimits.DEFAULT);
        Socket idle = send(put("/count", 0));
        assertThat(response(idle)).isEqualTo("200 0");

        server.endKeepAlive();
        for (Socket socket : List.of(send(idle, put("/count", 1) + "a"), send(put("/count", 1) + "a"))) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).startsWith("HTTP/1.1 200")
                    .containsIgnoringCase("Connection: close").endsWith("1");
        }
    }

    @Test
    void closingDropsIdleClientsAndLetsRunningRequestsFinish() throws Exception {
        start(new HttpLimits(100, MIB, LONG, LONG, LONG));
        Socket idle = send(put("/count", 0));
        assertThat(response(idle)).isEqualTo("200 0");
        await(() -> running.get() == 0);
        Socket busy = send(put("/count", 2) + "a");
        await(() -> running.get() == 1);

        Thread closer = Thread.ofVirtual().start(server::close);
        assertThat(response(idle)).isEqualTo("closed");
        assertThat(response(send(busy, "b"))).isEqualTo("200 2");
        assertThat(response(busy)).isEqualTo("closed");
        busy.close();
        closer.join();
    }

    @Test
    void closingCutsOffRequestsThatTakeTooLong() throws IOException {
        start(new HttpLimits(100, MIB, LONG, LONG, SHORT));
        Socket busy = send(put("/count", 2) + "a");
        await(() -> running.get() == 1);
        server.close();
        assertThat(response(busy)).isEqualTo("closed");
    }

    @Test
    void namesAPortThatIsInUse() throws IOException {
        start(HttpLimits.DEFAULT);
        assertThatThrownBy(() -> new HttpServer(server.address(), null, new Behaviours(), HttpLimits.DEFAULT))
                .isInstanceOf(BindException.class).hasMessageContaining(":" + server.address().getPort());
    }
}
