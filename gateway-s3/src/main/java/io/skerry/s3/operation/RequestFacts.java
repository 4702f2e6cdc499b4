package io.skerry.s3.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.NetUtil;
import io.skerry.api.gateway.Facts;
import java.net.InetAddress;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a policy can ask about a request. Nothing is worked out until one does. */
record RequestFacts(S3Request request) implements Facts {
    private static final String HEADER_PREFIX = "s3:x-amz-";

    @Override
    public @Nullable String get(String key) {
        return switch (key) {
            case "aws:sourceip" -> sourceIp();
            case "aws:securetransport" -> Boolean.toString(request.site().isSecure());
            case PROTOCOL -> "s3";
            case REQUEST -> request.id();
            case "aws:referer" -> text(request.exchange().headers().get("referer"));
            case "aws:useragent" -> text(request.exchange().headers().get("user-agent"));
            case "s3:authtype" -> request.signer().scheme().place();
            case "s3:signatureversion" -> request.signer().scheme().version();
            case "s3:signatureage" -> signatureAge();
            case "s3:x-amz-content-sha256" -> request.signer().payloadHash();
            default -> key.startsWith(HEADER_PREFIX) ? header(key.substring("s3:".length())) : null;
        };
    }

    private @Nullable String sourceIp() {
        InetAddress client = request.site().clientOf(request.exchange().peer(), request.exchange().headers());
        return client == null ? null : NetUtil.toAddressString(client);
    }

    /** As the operation reads it: all lines of a grant, and the first of any other header. */
    private @Nullable String header(String name) {
        return text(name.startsWith("x-amz-grant-")
                ? String.join(",", request.headers().getAll(name))
                : request.header(name));
    }

    private @Nullable String signatureAge() {
        Instant signed = request.signer().signed();
        return signed == null
                ? null
                : Long.toString(Math.max(0, request.site().clock().millis() - signed.toEpochMilli()));
    }

    private static @Nullable String text(@Nullable String received) {
        return received == null || received.isEmpty() ? null : new String(received.getBytes(ISO_8859_1), UTF_8);
    }
}
