package io.skerry.system.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Credentials;
import io.skerry.api.internal.Digests;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** One connection that sends exactly what it is told to, correctly signed, where an SDK would refuse or mend it. */
public final class RawClient implements AutoCloseable {
    static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'")
            .withZone(ZoneOffset.UTC);

    private final Socket socket;
    private final InputStream in;
    private final Credentials key;
    private Duration clockOffset = Duration.ZERO;

    public record Reply(int status, Map<String, String> headers, String body) {
        /** The status, and the error's code if there is one. */
        public String outcome() {
            return String.join(" ", Stream.concat(Stream.of("" + status), all("Code").stream()).toList());
        }

        public List<String> all(String element) {
            return Pattern.compile("<" + element + ">([^<]*)<").matcher(body).results().map(m -> m.group(1)).toList();
        }
    }

    public RawClient(InetSocketAddress address, Credentials key) throws IOException {
        this(new Socket(address.getAddress(), address.getPort()), key);
    }

    public RawClient(Socket socket, Credentials key) throws IOException {
        this.key = key;
        this.socket = socket;
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
    }

    /**
     * Sends a request and reads its reply.
     *
     * @param request as in {@code PUT /bucket/key?a=b}, with the parameters encoded
     * @param headers as in {@code name: value}, in lower case; a name alone leaves out a header that is sent by default
     */
    public Reply call(String request, String body, String... headers) throws IOException {
        sendHead(request, body.getBytes(UTF_8).length, headers);
        send(body);
        return reply(!request.startsWith("HEAD"));
    }

    /** Dates later requests by a clock that is so far ahead, as an SDK does once it has seen the server's. */
    public void setClockOffset(Duration offset) {
        clockOffset = offset;
    }

    /** Posts a form to STS, which is sent no hash of the body. */
    Reply callSts(String form, String... headers) throws IOException {
        sendHead("POST /", form.length(), "sts", sha256(form),
                Stream.concat(Stream.of(headers), Stream.of("x-amz-content-sha256")).toArray(String[]::new));
        send(form);
        return reply();
    }

    /** The same as {@link #call} with no signature, and no header but those given. */
    Reply callUnsigned(String request, String body, String... headers) throws IOException {
        send(request + " HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-length: " + body.getBytes(UTF_8).length + "\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n" + body);
        return reply();
    }

    public void sendHead(String request, long length, String... extraHeaders) throws IOException {
        sendHead(request, length, "s3", null, extraHeaders);
    }

    private void sendHead(String request, long length, String service, String bodyHash, String[] extraHeaders)
            throws IOException {
        String timestamp = TIMESTAMP.format(Instant.now().plus(clockOffset));
        SortedMap<String, String> headers = new TreeMap<>(Map.of("host", "127.0.0.1", "x-amz-date", timestamp,
                "x-amz-content-sha256", "UNSIGNED-PAYLOAD", "content-length", Long.toString(length)));
        for (String header : extraHeaders) {
            String[] parts = header.split(": ", 2);
            headers.compute(parts[0], (_, _) -> parts.length == 2 ? parts[1] : null);
        }
        String[] parts = request.split("[ ?]", 3);
        String query = parts.length < 3
                ? ""
                : Stream.of(parts[2].split("&")).map(pair -> pair.contains("=") ? pair : pair + "=").sorted()
                        .collect(Collectors.joining("&"));
        String lines = headers.entrySet().stream().map(header -> header.getKey() + ":" + header.getValue() + "\n")
                .collect(Collectors.joining());
        String names = String.join(";", headers.keySet());
        String canonical = String.join("\n", parts[0], parts[1], query, lines, names,
                headers.getOrDefault("x-amz-content-sha256", bodyHash));
        String scope = timestamp.substring(0, 8) + "/us-east-1/" + service + "/aws4_request";
        String signature = sign(key, scope, String.join("\n", "AWS4-HMAC-SHA256", timestamp, scope, sha256(canonical)));
        send(request + " HTTP/1.1\r\n" + lines.replace("\n", "\r\n") + "Authorization: AWS4-HMAC-SHA256 Credential="
                + key.accessKey() + "/" + scope + ", SignedHeaders=" + names + ", Signature="
                + signature + "\r\n\r\n");
    }

    static String sign(Credentials key, String scope, String text) {
        byte[] signingKey = ("AWS4" + key.secretKey()).getBytes(UTF_8);
        for (String step : scope.split("/", -1)) {
            signingKey = hmac(signingKey, step);
        }
        return HexFormat.of().formatHex(hmac(signingKey, text));
    }

    public void send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    void stopSending() throws IOException {
        socket.shutdownOutput();
    }

    public Reply reply() throws IOException {
        return reply(true);
    }

    /** A body that the server cuts short is returned as far as it came. */
    public Reply reply(boolean withBody) throws IOException {
        int status = Integer.parseInt(line().substring(9, 12));
        Map<String, String> headers = new HashMap<>();
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] parts = line.split(":", 2);
            headers.put(parts[0].toLowerCase(Locale.ROOT), parts[1].strip());
        }
        int length = withBody ? Integer.parseInt(headers.getOrDefault("content-length", "0")) : 0;
        return new Reply(status, headers, new String(in.readNBytes(length), UTF_8));
    }

    static String sha256(String text) {
        return HexFormat.of().formatHex(Digests.sha256().digest(text.getBytes(UTF_8)));
    }

    private String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("The server closed the connection");
            }
            line.write(next);
        }
        return line.toString(UTF_8).strip();
    }

    private static byte[] hmac(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
