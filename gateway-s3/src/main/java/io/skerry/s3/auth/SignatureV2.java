package io.skerry.s3.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.s3.http.Dates;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Text;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request signed the old way, which is still how boto3 presigns URLs unless it is told otherwise. */
final class SignatureV2 {
    private static final String SCHEME = "AWS ";
    private static final String AMZ = "x-amz-";
    /**
     * The only parameters that the signature covers, besides those that stand for x-amz- headers. Each that chooses an
     * operation must be here, or the holder of a presigned URL could add it.
     */
    private static final Set<String> SIGNED_PARAMETERS = Set.of("accelerate", "acl", "analytics", "attributes", "cors",
            "delete", "encryption", "inventory", "legal-hold", "lifecycle", "location", "logging", "metrics",
            "notification", "object-lock", "ownershipControls", "partNumber", "policy", "policyStatus",
            "publicAccessBlock", "renameObject", "replication", "requestPayment", "response-cache-control",
            "response-content-disposition",
            "response-content-encoding", "response-content-language", "response-content-type", "response-expires",
            "restore", "retention", "select", "select-type", "tagging", "torrent", "uploadId", "uploads", "versionId",
            "versioning",
            "versions", "website");

    private final String accessKey;
    private final String signature;
    private final String dateLine;

    private SignatureV2(String accessKey, String signature, String dateLine) {
        this.accessKey = accessKey;
        this.signature = signature;
        this.dateLine = dateLine;
    }

    /** Returns null if the request is not signed this way, and refuses one that is malformed or out of its time. */
    static @Nullable SignatureV2 of(HttpHeaders headers, Query query, Instant now) {
        String authorization = headers.get("authorization", "");
        if (authorization.startsWith(SCHEME)) {
            int colon = authorization.lastIndexOf(':');
            if (colon < 0) {
                throw S3Error.INVALID_ARGUMENT
                        .because("The Authorization header must have the form AWS KEY:SIGNATURE.");
            }
            String amzDate = headers.get("x-amz-date");
            String date = headers.get("date", "");
            Timestamps.requireRecent(Dates.parseHttp(amzDate != null ? amzDate : date), now);
            return new SignatureV2(authorization.substring(SCHEME.length(), colon), authorization.substring(colon + 1),
                    amzDate != null ? "" : date);
        }
        String accessKey = query.get("AWSAccessKeyId");
        if (accessKey == null || !authorization.isEmpty()) {
            return null;
        }
        String expires = query.getOrEmpty("Expires");
        if (Text.natural(expires) <= now.getEpochSecond()) {
            throw S3Error.ACCESS_DENIED.because("Request has expired, or has no valid Expires");
        }
        return new SignatureV2(accessKey, query.getOrEmpty("Signature"), expires);
    }

    String accessKey() {
        return accessKey;
    }

    /** The bucket in the host name is empty for a request in path style. */
    boolean matches(String secret, String method, String bucketInHost, RequestUri uri, HttpHeaders headers) {
        String head = String.join("\n", method, SignedHeaders.fold(headers, "content-md5"),
                SignedHeaders.fold(headers, "content-type"), dateLine, amzLines(headers, uri.query()));
        String path = bucketInHost.isEmpty() ? uri.rawPath() : "/" + bucketInHost + uri.rawPath();
        String parameters = parameters(uri.query());
        // Some clients sign a bucket's path with a slash at its end that they do not send.
        boolean isBucket = path.length() > 1 && path.indexOf('/', 1) < 0;
        return signs(secret, head + path + parameters, signature)
                || (isBucket && signs(secret, head + path + "/" + parameters, signature));
    }

    static boolean signs(String secret, String stringToSign, String signature) {
        byte[] mac = SigningKey.mac("HmacSHA1", secret.getBytes(UTF_8)).doFinal(stringToSign.getBytes(ISO_8859_1));
        return MessageDigest.isEqual(Base64.getEncoder().encode(mac), signature.getBytes(UTF_8));
    }

    private static String amzLines(HttpHeaders headers, Query query) {
        SortedMap<String, String> amz = new TreeMap<>();
        for (String name : List.copyOf(headers.names())) {
            if (Text.startsWithIgnoreCase(name, AMZ)) {
                amz.put(name.toLowerCase(Locale.ROOT), SignedHeaders.fold(headers, name));
            }
        }
        for (Query.Parameter parameter : query.parameters()) {
            if (Text.startsWithIgnoreCase(parameter.name(), AMZ)) {
                // A line break would let one parameter pass for several signed headers.
                if (!Response.canCarry(parameter.name() + parameter.value())) {
                    throw S3Error.INVALID_ARGUMENT.because("An x-amz- parameter has a control character.");
                }
                amz.putIfAbsent(parameter.name().toLowerCase(Locale.ROOT), Text.asReceived(parameter.value().strip()));
            }
        }
        StringBuilder lines = new StringBuilder();
        amz.forEach((name, value) -> lines.append(name).append(':').append(value).append('\n'));
        return lines.toString();
    }

    private static String parameters(Query query) {
        String signed = query.parameters().stream()
                .filter(parameter -> SIGNED_PARAMETERS.contains(parameter.name()))
                .sorted(Comparator.comparing(Query.Parameter::name))
                .map(SignatureV2::spelt)
                .collect(Collectors.joining("&"));
        return signed.isEmpty() ? "" : "?" + Text.asReceived(signed);
    }

    /** Values are signed decoded, so one could swallow the parameter after it, such as a version's id. */
    private static String spelt(Query.Parameter parameter) {
        List<String> pieces = Text.split(parameter.value(), '&');
        for (String piece : pieces.subList(1, pieces.size())) {
            if (SIGNED_PARAMETERS.contains(Text.split(piece, '=').getFirst())) {
                throw S3Error.INVALID_ARGUMENT.because("The value of " + parameter.name()
                        + " looks like several parameters. Sign it with Signature Version 4.");
            }
        }
        return parameter.name() + (parameter.value().isEmpty() ? "" : "=" + parameter.value());
    }
}
