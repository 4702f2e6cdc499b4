package io.skerry.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Credentials;
import io.skerry.api.ObjectRef;
import io.skerry.api.internal.Digests;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** An S3 URL for one object, presigned by Signature Version 4 with the caller's key. */
final class ShareLink {
    private static final long LONGEST_SECONDS = Duration.ofDays(7).toSeconds();
    private static final Pattern ENDPOINT = Pattern.compile("https?://([\\w.:\\[\\]-]+)");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private ShareLink() {}

    static String of(Call call, Instant now) {
        Matcher endpoint = ENDPOINT.matcher(call.fields().text("endpoint"));
        if (!endpoint.matches()) {
            throw new Rejection(400, "The S3 address is a URL without a path, such as https://s3.example.com");
        }
        long seconds = call.fields().number("seconds", 1, LONGEST_SECONDS);
        ObjectRef object = call.object();
        call.store().objects().head(object, null); // rather than hand out a link that cannot work

        Credentials key = call.caller().credentials();
        String time = TIME.format(now);
        List<String> scopeParts = List.of(time.substring(0, 8), "us-east-1", "s3", "aws4_request");
        String scope = String.join("/", scopeParts);
        String path = "/" + object.bucket() + "/" + encode(object.key()).replace("%2F", "/");
        // In the order of the names, as the signature needs them.
        String query = "X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=" + encode(key.accessKey() + "/" + scope)
                + "&X-Amz-Date=" + time + "&X-Amz-Expires=" + seconds + "&X-Amz-SignedHeaders=host"
                + "&response-content-disposition=attachment"
                + (object.version() == null ? "" : "&versionId=" + encode(object.version()));
        String request = String.join("\n", "GET", path, query, "host:" + endpoint.group(1), "", "host",
                "UNSIGNED-PAYLOAD");
        byte[] signingKey = ("AWS4" + key.secretKey()).getBytes(UTF_8);
        for (String part : scopeParts) {
            signingKey = hmac(signingKey, part);
        }
        HexFormat hex = HexFormat.of();
        String signature = hex.formatHex(hmac(signingKey, String.join("\n", "AWS4-HMAC-SHA256", time, scope,
                hex.formatHex(Digests.sha256().digest(request.getBytes(UTF_8))))));
        return endpoint.group() + path + "?" + query + "&X-Amz-Signature=" + signature;
    }

    /** The Content-Disposition that saves an object under the last part of its key. */
    static String attachment(String key) {
        return "attachment; filename*=UTF-8''" + encode(key.substring(key.lastIndexOf('/') + 1));
    }

    /** Leaves only the unreserved characters of RFC 3986 as they are. */
    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("*", "%2A").replace("%7E", "~");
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
}
