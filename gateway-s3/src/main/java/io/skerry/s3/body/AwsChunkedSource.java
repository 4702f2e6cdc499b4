package io.skerry.s3.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skerry.api.internal.Digests;
import io.skerry.s3.auth.SignatureChain;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Takes the aws-chunked framing off a body, without copying it. Bytes are passed on before their chunk's signature is
 * checked, so nothing may be published until the end has been reached.
 *
 * <pre>
 * SIZE-IN-HEX[;chunk-signature=HEX] CRLF  BYTES CRLF     any number of these
 * 0[;chunk-signature=HEX] CRLF
 * [NAME:VALUE CRLF  [x-amz-trailer-signature:HEX CRLF]]
 * CRLF
 * </pre>
 */
final class AwsChunkedSource implements ByteSource {
    private static final String CHUNK_SIGNATURE = ";chunk-signature=";
    private static final String TRAILER_SIGNATURE = "x-amz-trailer-signature";
    private static final int LINE_BYTES = 256;
    private static final int TRAILER_LINES = 8;

    private final ByteSource source;
    private final @Nullable SignatureChain chain;
    private final @Nullable String trailerName;
    private final MessageDigest sha256 = Digests.sha256();
    private ByteBuffer input = ByteBuffer.allocate(0);
    private boolean started;
    private long chunkBytesLeft;
    private String chunkSignature = "";
    private @Nullable String trailerValue;

    /**
     * @param chain null if the chunks are not signed
     * @param trailerName the trailer that must follow the chunks, in lower case, or null if none may
     */
    AwsChunkedSource(ByteSource source, @Nullable SignatureChain chain, @Nullable String trailerName) {
        this.source = source;
        this.chain = chain;
        this.trailerName = trailerName;
    }

    @Override
    public @Nullable ByteBuffer read() throws IOException {
        if (chunkBytesLeft == 0) {
            if (started) {
                if (!requiredLine().isEmpty()) {
                    throw S3Error.INCOMPLETE_BODY.because("An aws-chunked chunk is not of its declared size.");
                }
                verifyChunk();
            }
            started = true;
            startChunk(requiredLine());
            if (chunkBytesLeft == 0) {
                verifyChunk();
                readTrailer();
                return null;
            }
        }
        if (!fill()) {
            throw endedEarly();
        }
        int length = (int) Math.min(chunkBytesLeft, input.remaining());
        ByteBuffer piece = input.slice(input.position(), length);
        input.position(input.position() + length);
        chunkBytesLeft -= length;
        if (chain != null) {
            sha256.update(piece.duplicate());
        }
        return piece;
    }

    /** Known once the end has been reached. */
    @Nullable
    String trailerValue() {
        return trailerValue;
    }

    private void startChunk(String line) {
        int semicolon = line.indexOf(';');
        int digits = semicolon < 0 ? line.length() : semicolon;
        try {
            chunkBytesLeft = digits == 0 ? -1 : HexFormat.fromHexDigitsToLong(line, 0, digits);
        } catch (IllegalArgumentException _) {
            chunkBytesLeft = -1;
        }
        if (chunkBytesLeft < 0) {
            throw S3Error.INVALID_REQUEST.because("An aws-chunked chunk does not start with its size in hexadecimal.");
        }
        chunkSignature = line.startsWith(CHUNK_SIGNATURE, digits)
                ? line.substring(digits + CHUNK_SIGNATURE.length())
                : "";
    }

    private void verifyChunk() {
        if (chain != null) {
            chain.verifyChunk(sha256.digest(), chunkSignature);
        }
    }

    /** Clients differ in where they put empty lines here, so those are skipped. */
    private void readTrailer() throws IOException {
        String signature = "";
        int lines = 0;
        for (String line = line(); line != null; line = line()) {
            int colon = line.indexOf(':');
            String name = line.substring(0, Math.max(colon, 0)).toLowerCase(Locale.ROOT);
            String value = line.substring(colon + 1).strip();
            if (++lines > TRAILER_LINES) {
                throw S3Error.MALFORMED_TRAILER.because("The trailer has more than " + TRAILER_LINES + " lines.");
            } else if (name.equals(trailerName) && trailerValue == null) {
                trailerValue = value;
            } else if (name.equals(TRAILER_SIGNATURE) && chain != null && trailerName != null) {
                signature = value;
            } else if (!line.isEmpty()) {
                throw S3Error.MALFORMED_TRAILER.because("The trailer has a line that x-amz-trailer did not announce.");
            }
        }
        if (trailerName != null && trailerValue == null) {
            throw S3Error.MALFORMED_TRAILER.because("The announced trailer " + trailerName + " is missing.");
        }
        if (trailerName != null && chain != null) {
            chain.verifyTrailer(sha256.digest((trailerName + ':' + trailerValue + '\n').getBytes(ISO_8859_1)),
                    signature);
        }
    }

    private String requiredLine() throws IOException {
        String line = line();
        if (line == null) {
            throw endedEarly();
        }
        return line;
    }

    /** Returns null if the body ends where a line would start. */
    private @Nullable String line() throws IOException {
        if (!fill()) {
            return null;
        }
        StringBuilder line = new StringBuilder();
        for (byte next = input.get(); next != '\n'; next = input.get()) {
            if (line.length() == LINE_BYTES) {
                throw S3Error.INVALID_REQUEST
                        .because("A line of aws-chunked framing is over " + LINE_BYTES + " bytes.");
            }
            line.append((char) (next & 0xFF));
            if (!fill()) {
                throw endedEarly();
            }
        }
        boolean carriageReturn = !line.isEmpty() && line.charAt(line.length() - 1) == '\r';
        return line.substring(0, line.length() - (carriageReturn ? 1 : 0));
    }

    private boolean fill() throws IOException {
        if (!input.hasRemaining()) {
            ByteBuffer next = source.read();
            if (next == null) {
                return false;
            }
            input = next;
        }
        return true;
    }

    private static S3Exception endedEarly() {
        return S3Error.INCOMPLETE_BODY.because("The aws-chunked body ends before its last chunk and trailer do.");
    }
}
