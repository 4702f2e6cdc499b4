package io.skerry.benchmarks.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Credentials;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Makes the heads of requests, signed with SigV4 over an unsigned payload. Paths must need no escaping. */
final class S3Signer {
    private static final String REGION = "us-east-1";
    private static final String HEADERS = "host;x-amz-content-sha256;x-amz-date";
    private static final String HMAC = "HmacSHA256";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final String host;
    private final Credentials key;
    private final MessageDigest sha256 = ChecksumAlgorithm.SHA256.newDigest();
    private long second;
    private String time = "";
    private String scope = "";
    private Mac signing;

    S3Signer(String host, Credentials key) {
        this.host = host;
        this.key = key;
        this.signing = macOf(new byte[1]);
    }

    byte[] head(String method, String path, int contentLength) {
        refresh();
        String request = method + "\n" + path + "\n\nhost:" + host + "\nx-amz-content-sha256:UNSIGNED-PAYLOAD"
                + "\nx-amz-date:" + time + "\n\n" + HEADERS + "\nUNSIGNED-PAYLOAD";
        String signed = "AWS4-HMAC-SHA256\n" + time + "\n" + scope + "\n"
                + HexFormat.of().formatHex(sha256.digest(request.getBytes(ISO_8859_1)));
        String signature = HexFormat.of().formatHex(signing.doFinal(signed.getBytes(ISO_8859_1)));
        return (method + " " + path + " HTTP/1.1\r\nHost: " + host + "\r\nx-amz-content-sha256: UNSIGNED-PAYLOAD"
                + "\r\nx-amz-date: " + time + "\r\nAuthorization: AWS4-HMAC-SHA256 Credential=" + key.accessKey() + "/"
                + scope + ", SignedHeaders=" + HEADERS + ", Signature=" + signature
                + (method.equals("PUT") ? "\r\nContent-Length: " + contentLength : "") + "\r\n\r\n")
                .getBytes(ISO_8859_1);
    }

    private void refresh() {
        long now = System.currentTimeMillis() / 1000;
        if (now == second) {
            return;
        }
        second = now;
        time = TIME.format(Instant.ofEpochSecond(now));
        String day = time.substring(0, time.indexOf('T'));
        if (!scope.startsWith(day)) {
            List<String> parts = List.of(day, REGION, "s3", "aws4_request");
            scope = String.join("/", parts);
            signing = macOf(("AWS4" + key.secretKey()).getBytes(UTF_8));
            for (String part : parts) {
                signing = macOf(signing.doFinal(part.getBytes(UTF_8)));
            }
        }
    }

    private static Mac macOf(byte[] secret) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret, HMAC));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + HMAC, e);
        }
    }
}
