package io.skerry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Credentials;
import io.skerry.api.Digests;
import io.skerry.client.Endpoint;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Puts and gets through S3 for the {@link Rehearsal}. Each connection signs a few requests, and sends them in turn. */
final class RehearsalLoad {
    private static final int CONNECTIONS = 8;
    private static final int LARGE_BYTES = 5 << 20;
    private static final String LENGTH_HEADER = "Content-Length: ";
    private static final String SIGNED_HEADERS = "host;x-amz-content-sha256;x-amz-date";
    private static final String UNSIGNED = "UNSIGNED-PAYLOAD";

    private final Endpoint s3;
    private final Credentials key;
    private final String time = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT)
            .format(Instant.now().atOffset(ZoneOffset.UTC));

    RehearsalLoad(Endpoint s3, Credentials key) {
        this.s3 = s3;
        this.key = key;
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

    private List<byte[]> script(String prefix, boolean large) throws GeneralSecurityException {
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
    private byte[] request(String method, String path, int bodyBytes) throws GeneralSecurityException {
        String headers = "host:" + s3 + "\nx-amz-content-sha256:" + UNSIGNED + "\nx-amz-date:" + time + "\n";
        String canonical = String.join("\n", method, path, "", headers, SIGNED_HEADERS, UNSIGNED);
        String digest = HexFormat.of().formatHex(Digests.sha256().digest(canonical.getBytes(UTF_8)));
        String day = time.substring(0, time.indexOf('T'));
        String scope = day + "/us-east-1/s3/aws4_request";
        byte[] signature = ("AWS4" + key.secretKey()).getBytes(UTF_8);
        for (String step : List.of(day, "us-east-1", "s3", "aws4_request",
                String.join("\n", "AWS4-HMAC-SHA256", time, scope, digest))) {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(signature, mac.getAlgorithm()));
            signature = mac.doFinal(step.getBytes(UTF_8));
        }
        String head = method + " " + path + " HTTP/1.1\n" + headers + "Authorization: AWS4-HMAC-SHA256 Credential="
                + key.accessKey() + "/" + scope + ", SignedHeaders=" + SIGNED_HEADERS + ", Signature="
                + HexFormat.of().formatHex(signature) + "\n"
                + (bodyBytes > 0 ? LENGTH_HEADER + bodyBytes + "\n" : "") + "\n";
        byte[] bytes = head.replace("\n", "\r\n").getBytes(UTF_8);
        return Arrays.copyOf(bytes, bytes.length + bodyBytes);
    }
}
