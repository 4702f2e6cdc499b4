package io.skerry.cli.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Credentials;
import io.skerry.api.internal.Digests;
import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Signs requests with Signature Version 4. */
public final class Signer {
    private static final String ALGORITHM = "AWS4-HMAC-SHA256";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Credentials key;
    private final @Nullable String sessionToken;
    private final String region;

    public Signer(Credentials key, @Nullable String sessionToken, String region) {
        this.key = key;
        this.sessionToken = sessionToken;
        this.region = region;
    }

    /**
     * All the headers to send, but for Host.
     *
     * @param uri without a default port, and with a path and a query that are already canonical
     * @param headers by lower-case name
     * @param bodyHash its SHA-256 in hexadecimal, or {@code UNSIGNED-PAYLOAD}
     */
    public Map<String, String> sign(String method, URI uri, Map<String, String> headers, String bodyHash) {
        String time = TIME.format(Instant.now());
        String scope = time.substring(0, 8) + "/" + region + "/s3/aws4_request";
        SortedMap<String, String> all = new TreeMap<>(headers);
        all.put("host", uri.getRawAuthority());
        all.put("x-amz-content-sha256", bodyHash);
        all.put("x-amz-date", time);
        if (sessionToken != null) {
            all.put("x-amz-security-token", sessionToken);
        }
        String names = String.join(";", all.keySet());
        String request = String.join("\n", method, uri.getRawPath(), Objects.toString(uri.getRawQuery(), ""),
                all.entrySet().stream().map(header -> header.getKey() + ":" + header.getValue() + "\n")
                        .collect(Collectors.joining()),
                names, bodyHash);
        byte[] secret = ("AWS4" + key.secretKey()).getBytes(UTF_8);
        for (String step : scope.split("/", -1)) {
            secret = hmac(secret, step);
        }
        byte[] signature = hmac(secret, String.join("\n", ALGORITHM, time, scope, sha256(request.getBytes(UTF_8))));
        all.remove("host"); // the HTTP client adds its own
        all.put("authorization", ALGORITHM + " Credential=" + key.accessKey() + "/" + scope + ", SignedHeaders=" + names
                + ", Signature=" + HexFormat.of().formatHex(signature));
        return all;
    }

    /** Escapes all but the unreserved characters of RFC 3986. */
    static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A").replace("%7E", "~");
    }

    static String sha256(byte[] bytes) {
        return HexFormat.of().formatHex(Digests.sha256().digest(bytes));
    }

    private static byte[] hmac(byte[] secret, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret, "HmacSHA256"));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK lacks HMAC-SHA256", e);
        }
    }
}
