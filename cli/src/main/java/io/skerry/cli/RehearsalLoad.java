package io.skerry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Credentials;
import io.skerry.cli.s3.Signer;
import io.skerry.client.Endpoint;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Puts and gets through S3 for the {@link Rehearsal}. Each connection signs a few requests, and sends them in turn. */
final class RehearsalLoad {
    private static final int CONNECTIONS = 8;
    private static final int LARGE_BYTES = 5 << 20;
    private static final String LENGTH_HEADER = "Content-Length: ";

    private final Endpoint s3;
    private final Signer signer;

    RehearsalLoad(Endpoint s3, Credentials key) {
        this.s3 = s3;
        signer = new Signer(key, null, Profile.REGION);
    }

    void run(String bucket, Duration duration) throws InterruptedException, ExecutionException {
        long end = System.nanoTime() + duration.toNanos();
        List<Callable<Boolean>> clients = IntStream.range(0, CONNECTIONS).<Callable<Boolean>>mapToObj(
                client -> () -> repeat(script("/" + bucket + "/" + client, client == 0), end)).toList();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Boolean> client : threads.invokeAll(clients)) {
                client.get();
            }
        }
    }

    private List<byte[]> script(String prefix, boolean large) {
        List<byte[]> script = new ArrayList<>();
        for (int size : large ? List.of(LARGE_BYTES) : List.of(1000, 60_000)) {
            for (String path : List.of(prefix + "-" + size, prefix + "/" + size)) {
                script.add(request("PUT", path, size));
                script.addAll(Collections.nCopies(2, request("GET", path, 0)));
            }
        }
        script.add(request("DELETE", prefix + "-1000", 0));
        return script;
    }

    private boolean repeat(List<byte[]> script, long end) throws IOException {
        try (Socket socket = new Socket(s3.host(), s3.port())) {
            socket.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            byte[] scratch = new byte[1 << 16];
            for (int at = 0; System.nanoTime() - end < 0; at++) {
                socket.getOutputStream().write(script.get(at % script.size()));
                for (int left = readHead(in); left > 0; left -= scratch.length) {
                    in.readNBytes(scratch, 0, Math.min(left, scratch.length));
                }
            }
        }
        return true;
    }

    /** Returns the length of the body. */
    private static int readHead(InputStream in) throws IOException {
        String status = readLine(in);
        if (!status.startsWith("HTTP/1.1 2")) {
            throw new IOException("The node answered " + status);
        }
        int length = 0;
        for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
            if (line.startsWith(LENGTH_HEADER)) {
                length = Integer.parseInt(line.substring(LENGTH_HEADER.length()));
            }
        }
        return length;
    }

    private static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    /** A signed request, with a body of zeros. */
    private byte[] request(String method, String path, int bodyBytes) {
        StringBuilder head = new StringBuilder(method + " " + path + " HTTP/1.1\r\nHost: " + s3 + "\r\n");
        signer.sign(method, URI.create("http://" + s3 + path), Map.of(), "UNSIGNED-PAYLOAD")
                .forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
        head.append(bodyBytes > 0 ? LENGTH_HEADER + bodyBytes + "\r\n" : "").append("\r\n");
        byte[] bytes = head.toString().getBytes(UTF_8);
        return Arrays.copyOf(bytes, bytes.length + bodyBytes);
    }
}
