package io.skerry.cli.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.internal.Digests;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Calls one S3 store, with the bucket in the path. It talks to its endpoint and to nothing else: it follows no redirect
 * and uses no proxy. A call that returns an {@link Answer} is tried once, and the others {@linkplain Retry again}. Safe
 * for many threads.
 */
public final class S3Client implements AutoCloseable {
    private static final Duration CONNECTING = Duration.ofSeconds(10);
    private static final Duration ANSWERING = Duration.ofMinutes(1);
    private static final int SLOWEST_BYTES_PER_SECOND = 32 << 10;
    private static final int DOCUMENT_BYTES = 16 << 20;
    private static final byte[] NO_BODY = {};

    private final URI endpoint;
    private final Signer signer;
    private final HttpClient http;

    /** Without a TLS context the system's authorities are trusted. */
    public S3Client(URI endpoint, Signer signer, @Nullable SSLContext tls) {
        this.endpoint = endpoint;
        this.signer = signer;
        HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY).connectTimeout(CONNECTING);
        http = (tls == null ? builder : builder.sslContext(tls)).build();
    }

    /** Reads an endpoint's URL. The message does not repeat a bad one, which may hold a password. */
    public static URI endpoint(String text) {
        try {
            URI uri = new URI(text);
            boolean isTls = "https".equals(uri.getScheme());
            if ((isTls || "http".equals(uri.getScheme())) && uri.getHost() != null && uri.getUserInfo() == null
                    && uri.getPort() <= 0xffff && uri.getRawPath().matches("/?") && uri.getRawQuery() == null) {
                // The Host header leaves a default port out, and so must the signature.
                int port = uri.getPort() == (isTls ? 443 : 80) ? -1 : uri.getPort();
                return new URI(uri.getScheme(), null, uri.getHost(), port, null, null, null);
            }
        } catch (URISyntaxException _) {
            // Refused below, with the rest.
        }
        throw new IllegalArgumentException(
                "An endpoint is http://HOST[:PORT] or https://HOST[:PORT], and nothing more");
    }

    public List<String> buckets() throws IOException {
        List<String> names = new ArrayList<>();
        String token = "";
        do {
            Xml page = document("/", token.isEmpty() ? Map.of() : Map.of("continuation-token", token),
                    "ListAllMyBucketsResult");
            page.all("Buckets", "Bucket").forEach(bucket -> names.add(bucket.text("Name")));
            token = next(token, page.text("ContinuationToken"));
        } while (!token.isEmpty());
        return names;
    }

    /** Hands over the current objects beneath a prefix, a page at a time. The last page may be empty. */
    public void list(S3Location location, Consumer<List<Listed>> pages) throws IOException {
        Map<String, String> query = new HashMap<>(
                Map.of("list-type", "2", "encoding-type", "url", "prefix", location.prefix()));
        for (String token = "";;) {
            Xml page = document("/" + location.bucket(), query, "ListBucketResult");
            pages.accept(entries(location.bucket(), page));
            if (!page.text("IsTruncated").equals("true")) {
                return;
            }
            token = next(token, page.text("NextContinuationToken"));
            if (token.isEmpty()) {
                throw new IOException(endpoint + " cut a listing short, and gave no way to go on");
            }
            query.put("continuation-token", token);
        }
    }

    /** Whether the store still lists the object's key, which sorts before all others that start with it. */
    public boolean isListed(Listed object) throws IOException {
        Map<String, String> query = Map.of("list-type", "2", "encoding-type", "url", "prefix", object.key());
        Xml page = document("/" + object.bucket(), query, "ListBucketResult");
        return entries(object.bucket(), page).stream().anyMatch(entry -> entry.key().equals(object.key()));
    }

    public Map<String, String> tags(Listed object) throws IOException {
        Map<String, String> tags = new HashMap<>();
        document(path(object.bucket(), object.key()), Map.of("tagging", ""), "Tagging").all("TagSet", "Tag")
                .forEach(tag -> tags.put(tag.text("Key"), tag.text("Value")));
        return tags;
    }

    /** Describes the object, or with a number above 0 that part of it. Like every read, it is a 412 if it has changed. */
    public Answer head(Listed object, int part) throws IOException {
        return read("HEAD", object, part, Map.of());
    }

    /** Reads the object, or with a number above 0 that part of it. */
    public Answer get(Listed object, int part) throws IOException {
        return read("GET", object, part, Map.of());
    }

    public Answer getRange(Listed object, long offset, long length) throws IOException {
        return read("GET", object, 0, Map.of("range", "bytes=" + offset + "-" + (offset + length - 1)));
    }

    /** Empty if there is no such key. */
    public Optional<byte[]> get(String bucket, String key, int mostBytes) throws IOException {
        try {
            return Optional.of(fetch("GET", path(bucket, key), Map.of(), Map.of(), NO_BODY, mostBytes));
        } catch (S3Exception e) {
            if (e.code().equals("NoSuchKey")) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public void put(String bucket, String key, byte[] body) throws IOException {
        String md5 = Base64.getEncoder().encodeToString(Digests.md5().digest(body));
        fetch("PUT", path(bucket, key), Map.of(), Map.of("content-md5", md5), body, DOCUMENT_BYTES);
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private Answer read(String method, Listed object, int part, Map<String, String> more) throws IOException {
        Map<String, String> headers = new HashMap<>(more);
        headers.put("x-amz-checksum-mode", "ENABLED");
        if (object.etag().matches("[!#-~]+")) {
            headers.put("if-match", '"' + object.etag() + '"');
        }
        return send(method, path(object.bucket(), object.key()),
                part == 0 ? Map.of() : Map.of("partNumber", Integer.toString(part)), headers, NO_BODY);
    }

    private Xml document(String path, Map<String, String> query, String root) throws IOException {
        return Xml.parse(fetch("GET", path, query, Map.of(), NO_BODY, DOCUMENT_BYTES), root);
    }

    private byte[] fetch(String method, String path, Map<String, String> query, Map<String, String> headers,
            byte[] body,
            int mostBytes) throws IOException {
        return Retry.of(() -> {
            try (Answer answer = send(method, path, query, headers, body)) {
                return answer.readAll(mostBytes);
            }
        });
    }

    private Answer send(String method, String path, Map<String, String> query, Map<String, String> headers, byte[] body)
            throws IOException {
        URI uri = URI.create(endpoint + path + (query.isEmpty() ? "" : "?") + new TreeMap<>(query).entrySet().stream()
                .map(pair -> pair.getKey() + "=" + Signer.escape(pair.getValue())).collect(Collectors.joining("&")));
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .timeout(ANSWERING.plusSeconds(body.length / SLOWEST_BYTES_PER_SECOND))
                .method(method, body.length == 0 ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body));
        signer.sign(method, uri, headers, Signer.sha256(body)).forEach(request::header);
        Answer answer;
        try {
            answer = new Answer(http.send(request.build(), BodyHandlers.ofInputStream()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted");
        } catch (IOException e) {
            throw new UnreachableException(endpoint + " did not answer: " + Objects.toString(e.getMessage(),
                    e instanceof ConnectException ? "No connection could be made" : e.getClass().getSimpleName()), e);
        }
        if (answer.status() / 100 != 2) {
            throw refusal(answer);
        }
        return answer;
    }

    private S3Exception refusal(Answer answer) {
        String code = "";
        String words = "";
        try (answer) {
            Xml error = Xml.parse(answer.readAll(DOCUMENT_BYTES), "Error");
            code = error.text("Code");
            words = " " + code + ": " + error.text("Message");
        } catch (IOException _) {
            // The status has to do.
        }
        String region = answer.status() == 301 ? answer.header("x-amz-bucket-region") : "";
        return new S3Exception(answer.status(), code, endpoint + " answered " + answer.status() + words
                + (region.isEmpty() ? "" : " (the bucket is in region " + region + ")"));
    }

    private String next(String token, String following) throws IOException {
        if (!following.isEmpty() && following.equals(token)) {
            throw new IOException(endpoint + " gives the same page of a listing again");
        }
        return following;
    }

    private static List<Listed> entries(String bucket, Xml page) throws IOException {
        boolean isEscaped = page.text("EncodingType").equals("url");
        try {
            return page.all("Contents").stream().map(entry -> new Listed(bucket,
                    isEscaped ? URLDecoder.decode(entry.text("Key"), UTF_8) : entry.text("Key"),
                    Long.parseLong(entry.text("Size")), entry.text("ETag").replace("\"", ""),
                    Instant.parse(entry.text("LastModified")))).toList();
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw new IOException("The listing is malformed: " + e.getMessage(), e);
        }
    }

    private static String path(String bucket, String key) {
        return "/" + Signer.escape(bucket) + "/" + Signer.escape(key).replace("%2F", "/");
    }
}
