package io.skerry.s3.body;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.BodyOptions;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Expected;
import io.skerry.api.Writer;
import io.skerry.api.internal.Digests;
import io.skerry.s3.auth.SignatureChain;
import io.skerry.s3.auth.Signer;
import io.skerry.s3.http.Exchange;
import io.skerry.s3.protocol.Checksums;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A request's body as its headers describe it. It is consumed once, by a writer or as a document. */
public final class Payload {
    /** The largest body that is read into memory. */
    public static final int DOCUMENT_BYTES = 4 << 20;

    private static final String SIGNED_CHUNKS = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD";
    private static final String SIGNED_CHUNKS_AND_TRAILER = SIGNED_CHUNKS + "-TRAILER";
    private static final String UNSIGNED_CHUNKS_AND_TRAILER = "STREAMING-UNSIGNED-PAYLOAD-TRAILER";
    private static final String DECODED_LENGTH = "x-amz-decoded-content-length";
    private static final String SDK_ALGORITHM = "x-amz-sdk-checksum-algorithm";

    private final Exchange exchange;
    private final ByteSource source;
    private final long size;
    private final @Nullable String md5Hex;
    private final @Nullable ChecksumAlgorithm trailing;
    private final @Nullable Checksum leading;
    private final @Nullable ChecksumAlgorithm algorithm;

    /** Reads the headers. With {@code checksumIsOfBody} false, an x-amz-checksum- header is about something else. */
    public Payload(Exchange exchange, Signer signer, boolean checksumIsOfBody) {
        this.exchange = exchange;
        HttpHeaders headers = exchange.headers();
        md5Hex = md5In(headers);
        trailing = trailerIn(headers);
        leading = checksumIsOfBody ? Checksums.in(headers) : null;
        if (leading != null && trailing != null) {
            throw S3Error.INVALID_REQUEST.because("A checksum may be in a header or in the trailer, not in both.");
        }
        algorithm = checksumIsOfBody ? algorithmOf(headers, leading != null ? leading.algorithm() : trailing) : null;
        String hash = signer.payloadHash();
        if (trailing != null && !hash.equals(SIGNED_CHUNKS_AND_TRAILER) && !hash.equals(UNSIGNED_CHUNKS_AND_TRAILER)) {
            throw S3Error.INVALID_REQUEST.because("x-amz-trailer needs an x-amz-content-sha256 that ends in -TRAILER.");
        }
        String trailerName = trailing == null ? null : Checksums.header(trailing);
        source = switch (hash) {
            case Signer.UNSIGNED_PAYLOAD -> exchange::read;
            case SIGNED_CHUNKS, SIGNED_CHUNKS_AND_TRAILER ->
                new AwsChunkedSource(exchange::read, chainOf(signer), trailerName);
            case UNSIGNED_CHUNKS_AND_TRAILER -> new AwsChunkedSource(exchange::read, null, trailerName);
            default -> new HashedSource(exchange::read, requireSha256(hash));
        };
        size = sizeOf(exchange, source instanceof AwsChunkedSource);
    }

    /** What the store needs to know before the body is written to it. */
    public BodyOptions options() {
        if (exchange.contentLength() == Exchange.UNKNOWN_LENGTH && !exchange.isChunked()) {
            throw S3Error.MISSING_CONTENT_LENGTH.because("An upload needs Content-Length or chunked encoding.");
        }
        return new BodyOptions(size, true, algorithm);
    }

    /** Streams the body into a writer, and commits it once every signature has been verified. */
    public <T> T commitTo(Writer<T> writer) throws IOException {
        for (ByteBuffer piece = source.read(); piece != null; piece = source.read()) {
            writer.write(piece);
        }
        return writer.commit(new Expected(md5Hex, checksum()));
    }

    /** Reads a body of at most {@code limit} bytes under one deadline, and checks every digest that was sent. */
    public byte[] readAll(int limit) throws IOException {
        if (size > limit) {
            throw tooLong(limit);
        }
        exchange.setBodyDeadline();
        byte[] bytes = new byte[0];
        int length = 0;
        for (ByteBuffer piece = source.read(); piece != null; piece = source.read()) {
            int end = length + piece.remaining();
            if (end > limit) {
                throw tooLong(limit);
            }
            bytes = end <= bytes.length ? bytes : Arrays.copyOf(bytes, Math.clamp(2L * length, end, limit));
            piece.get(bytes, length, end - length);
            length = end;
        }
        if (size != BodyOptions.UNKNOWN_SIZE && length != size) {
            throw S3Error.INCOMPLETE_BODY.because("The body has " + length + " bytes, not the declared " + size + ".");
        }
        return verified(length == bytes.length ? bytes : Arrays.copyOf(bytes, length));
    }

    private byte[] verified(byte[] body) {
        if (md5Hex != null && !md5Hex.equals(HexFormat.of().formatHex(Digests.md5().digest(body)))) {
            throw S3Error.BAD_DIGEST.because("The body does not have the MD5 in Content-MD5.");
        }
        Checksum sent = checksum();
        if (sent != null && !Arrays.equals(sent.value(), sent.algorithm().newDigest().digest(body))) {
            throw S3Error.BAD_DIGEST.because("The body does not have the " + sent.algorithm() + " that was sent.");
        }
        return body;
    }

    private @Nullable Checksum checksum() {
        if (trailing != null && source instanceof AwsChunkedSource chunked) {
            return Checksums.parse(trailing, requireNonNull(chunked.trailerValue()));
        }
        return leading;
    }

    /** A decoded length binds a body that is not decoded too. Otherwise its framing would be stored as content. */
    private static long sizeOf(Exchange exchange, boolean decoding) {
        boolean measured = !decoding && exchange.contentLength() != Exchange.UNKNOWN_LENGTH;
        String declared = exchange.headers().get(DECODED_LENGTH);
        if (declared == null) {
            return measured ? exchange.contentLength() : BodyOptions.UNKNOWN_SIZE;
        }
        long size = Text.natural(DECODED_LENGTH, declared);
        if (measured && size != exchange.contentLength()) {
            throw S3Error.INVALID_REQUEST.because(DECODED_LENGTH + " differs from Content-Length, but aws-chunked "
                    + "framing needs an x-amz-content-sha256 that starts with STREAMING-.");
        }
        return size;
    }

    /** Only a presigned URL may name an algorithm and send no checksum: it was made before its body was known. */
    private static @Nullable ChecksumAlgorithm algorithmOf(HttpHeaders headers, @Nullable ChecksumAlgorithm sent) {
        ChecksumAlgorithm named = Checksums.named(headers.get(SDK_ALGORITHM));
        if (named == null || named == sent) {
            return sent;
        }
        if (sent != null) {
            throw S3Error.BAD_DIGEST.because(SDK_ALGORITHM + " is " + named + ", but the checksum is " + sent + ".");
        }
        if (headers.contains(HttpHeaderNames.AUTHORIZATION)) {
            throw S3Error.INVALID_REQUEST
                    .because(SDK_ALGORITHM + " needs " + Checksums.header(named) + " in a header or in the trailer.");
        }
        return named;
    }

    /** Content-MD5 in hexadecimal, if it was sent. */
    public static @Nullable String md5In(HttpHeaders headers) {
        String base64 = headers.get(HttpHeaderNames.CONTENT_MD5);
        if (base64 == null) {
            return null;
        }
        byte[] md5 = Checksums.decode(base64, 16);
        if (md5 == null) {
            throw S3Error.INVALID_DIGEST.because("Content-MD5 must be 16 bytes in base64.");
        }
        return HexFormat.of().formatHex(md5);
    }

    private static @Nullable ChecksumAlgorithm trailerIn(HttpHeaders headers) {
        String name = headers.get("x-amz-trailer");
        ChecksumAlgorithm algorithm = name == null ? null : Checksums.carriedBy(name);
        if (name != null && algorithm == null) {
            throw S3Error.INVALID_REQUEST
                    .because("x-amz-trailer must name a checksum of " + Checksums.ALGORITHMS + ".");
        }
        return algorithm;
    }

    private static SignatureChain chainOf(Signer signer) {
        SignatureChain chain = signer.chain();
        if (chain == null) {
            throw S3Error.INVALID_REQUEST.because("Signed chunks need Signature Version 4.");
        }
        return chain;
    }

    private static String requireSha256(String hash) {
        boolean valid = hash.length() == Signer.EMPTY_SHA256.length();
        for (int at = 0; valid && at < hash.length(); at++) {
            valid = HexFormat.isHexDigit(hash.charAt(at));
        }
        if (!valid) {
            throw S3Error.INVALID_ARGUMENT.because("x-amz-content-sha256 must be a SHA-256 in hexadecimal, "
                    + String.join(", ", Signer.UNSIGNED_PAYLOAD, SIGNED_CHUNKS, SIGNED_CHUNKS_AND_TRAILER) + " or "
                    + UNSIGNED_CHUNKS_AND_TRAILER + ".");
        }
        return hash;
    }

    private static S3Exception tooLong(int limit) {
        return S3Error.MAX_MESSAGE_LENGTH_EXCEEDED.because("This request's body may have " + limit + " bytes.");
    }
}
