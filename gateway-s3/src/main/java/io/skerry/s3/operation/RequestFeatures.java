package io.skerry.s3.operation;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import io.skerry.api.Store;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.Checksums;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that any request may carry. One that asks for something the store does not do is refused. */
public final class RequestFeatures {
    static final String ENCRYPTION = "x-amz-server-side-encryption";
    static final String AES256 = "AES256";
    /** The version of every object in a bucket that was never versioned. */
    static final String NULL_VERSION = "null";

    private static final String AMZ = "x-amz-";
    private static final Set<String> SIGNING_PARAMETERS = Set.of("x-amz-algorithm", "x-amz-credential", "x-amz-date",
            "x-amz-expires", "x-amz-signedheaders", "x-amz-signature", "x-amz-content-sha256");
    private static final List<String> UNSUPPORTED_PREFIXES = List.of("x-amz-grant-", "x-amz-object-lock-",
            ENCRYPTION + "-", "x-amz-copy-source-server-side-encryption-", "x-amz-if-match-", "x-amz-rename-source",
            "x-amz-website-redirect-location", "x-amz-write-offset-bytes", "x-amz-object-ownership", "x-amz-mfa");

    private RequestFeatures() {}

    /** Presigners move x-amz- headers into the query, where they are signed too. This moves them back. */
    public static void adoptQueryHeaders(Query query, HttpHeaders headers) {
        for (Query.Parameter parameter : query.parameters()) {
            String name = parameter.name().toLowerCase(Locale.ROOT);
            // SDKs that presign an upload without knowing its body still add the CRC32 of an empty one.
            boolean placeholder = name.equals("x-amz-checksum-crc32") && parameter.value().equals("AAAAAA==");
            if (name.startsWith(AMZ) && !SIGNING_PARAMETERS.contains(name) && !placeholder && !headers.contains(name)) {
                if (!MetadataHeaders.isToken(name) || !Response.canCarry(parameter.value())) {
                    throw S3Error.INVALID_ARGUMENT.because("The parameter " + name + " cannot stand for a header.");
                }
                headers.add(name, Text.asReceived(parameter.value().strip()));
            }
        }
    }

    static void check(Operation operation, S3Request request) {
        requireNullVersion(request.query().get("versionId"));
        for (var all = request.headers().iteratorCharSequence(); all.hasNext();) {
            Map.Entry<CharSequence, CharSequence> header = all.next();
            if (AsciiString.regionMatchesAscii(header.getKey(), true, 0, AMZ, 0, AMZ.length())) {
                check(operation, request, header.getKey().toString().toLowerCase(Locale.ROOT),
                        header.getValue().toString());
            }
        }
    }

    private static void check(Operation operation, S3Request request, String name, String value) {
        switch (name) {
            case "x-amz-date", "x-amz-content-sha256", Checksums.ALGORITHM_HEADER, Checksums.TYPE_HEADER,
                    Checksums.MODE_HEADER -> {
                // These are read where they apply.
            }
            case "x-amz-security-token" -> {
                if (!value.isEmpty()) {
                    throw S3Error.INVALID_TOKEN.because("Session tokens are not supported. Send the key alone.");
                }
            }
            case "x-amz-acl" -> allowOnly(name, value, "private", "bucket-owner-full-control");
            case "x-amz-storage-class" -> allowOnly(name, value, "STANDARD");
            case "x-amz-bucket-object-lock-enabled" -> allowOnly(name, value, "false");
            case "x-amz-tagging" -> {
                if (!value.isEmpty()) {
                    throw unsupported(name);
                }
            }
            case ENCRYPTION -> {
                if (operation == Operation.GET_OBJECT || operation == Operation.HEAD_OBJECT) {
                    throw S3Error.INVALID_ARGUMENT.because(name + " is not valid in a read.");
                }
                allowOnly(name, value, AES256);
            }
            case "x-amz-expected-bucket-owner" -> {
                if (operation != Operation.CREATE_BUCKET && operation != Operation.LIST_BUCKETS) {
                    requireOwner(request.store(), request.bucket(), value);
                }
            }
            default -> {
                if (isUnsupported(name)) {
                    throw unsupported(name);
                }
            }
        }
    }

    static void requireNullVersion(@Nullable String versionId) {
        if (versionId != null && !versionId.equals(NULL_VERSION)) {
            throw S3Error.INVALID_ARGUMENT.because("The bucket is not versioned, so the only version id is null.");
        }
    }

    static void requireOwner(Store store, String bucket, String expected) {
        if (!store.buckets().get(bucket).tenant().equals(expected)) {
            throw S3Error.ACCESS_DENIED.because("The bucket does not have the expected owner.");
        }
    }

    private static boolean isUnsupported(String name) {
        for (String prefix : UNSUPPORTED_PREFIXES) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return name.startsWith(Checksums.HEADER_PREFIX) && Checksums.carriedBy(name) == null;
    }

    private static void allowOnly(String name, String value, String... supported) {
        if (!value.isEmpty() && Arrays.stream(supported).noneMatch(value::equalsIgnoreCase)) {
            throw S3Error.NOT_IMPLEMENTED
                    .because(name + " is supported only as " + String.join(" or ", supported) + ".");
        }
    }

    private static S3Exception unsupported(String name) {
        return S3Error.NOT_IMPLEMENTED.because("The header " + name + " is not supported.");
    }
}
