package io.skerry.s3.body;

import static io.skerry.s3.auth.AwsExamples.sha256;
import static io.skerry.s3.auth.AwsExamples.sign;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.s3.auth.Authenticator;
import io.skerry.s3.auth.AwsExamples;
import io.skerry.s3.auth.SignatureChain;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Bodies in aws-chunked framing. An input is the flags, the size of the pieces in which the body arrives, and the body.
 * <ul>
 * <li>How a body arrives must make no difference.
 * <li>The fuzzer has no key, so a signed body may be accepted only with the content that was signed.
 * <li>With {@link #FRAMED_HERE} the input is content instead, which is framed and signed here. It must come back,
 * and be refused once any one byte is changed.
 * </ul>
 */
public final class ChunkedFuzz {
    private static final int SIGNED = 1;
    private static final int TRAILED = 2;
    private static final int FRAMED_HERE = 4;
    private static final String TRAILER = "x-amz-checksum-crc32c";
    private static final String HASH = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD";
    private static final Body SAMPLE = new Body("one\r\n0\r\n\r\n, two and three", "AAAAAA==");

    private record Body(String content, String trailer) {}

    private final Authenticator authenticator = AwsExamples.authenticator(AwsExamples.TIME);
    private final String firstSignature = sign("", sha256("PUT\n/b/k\n\nhost:h\nx-amz-content-sha256:" + HASH
            + "\nx-amz-date:20130524T000000Z\n\nhost;x-amz-content-sha256;x-amz-date\n" + HASH));
    private final HttpHeaders headers = AwsExamples.signed(firstSignature, "host", "h", "x-amz-content-sha256", HASH);

    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int flags = 0; flags < 2 * FRAMED_HERE; flags++) {
            String body = (flags & FRAMED_HERE) != 0 ? SAMPLE.content() : frame(SAMPLE.content(), 10, flags);
            seeds.add(((char) flags + "\7" + body).getBytes(ISO_8859_1));
        }
        return seeds;
    }

    public boolean accepts(byte[] input) throws IOException {
        if (input.length < 2) {
            return false;
        }
        int flags = input[0];
        int pieceBytes = Byte.toUnsignedInt(input[1]) + 1;
        String text = new String(input, 2, input.length - 2, ISO_8859_1);
        boolean framedHere = (flags & FRAMED_HERE) != 0;
        byte[] sent = (framedHere ? frame(text, text.length() / 4 + 1, flags) : text).getBytes(ISO_8859_1);
        Body read = read(sent, pieceBytes, flags);
        if (!Objects.equals(read, read(sent, Integer.MAX_VALUE, flags))) {
            throw new AssertionError("The body reads differently in pieces of " + pieceBytes);
        }
        if (framedHere || (read != null && (flags & SIGNED) != 0)) {
            assertThat(read).isEqualTo(
                    new Body(framedHere ? text : SAMPLE.content(), (flags & TRAILED) != 0 ? SAMPLE.trailer() : null));
        } else if (read != null) {
            assertThat(read.content()).isEqualTo(unframe(text));
        }
        if (framedHere && (flags & SIGNED) != 0) {
            int at = Math.floorMod(Arrays.hashCode(input), sent.length);
            // One bit would turn a line's end into other white space, which may follow a trailer.
            sent[at] = (byte) (sent[at] < ' ' ? 'x' : sent[at] ^ 1);
            assertThat(read(sent, pieceBytes, flags)).as("with byte %d changed", at).isNull();
        }
        return read != null;
    }

    /** Null if the body is refused. */
    private Body read(byte[] body, int pieceBytes, int flags) throws IOException {
        SignatureChain chain = (flags & SIGNED) == 0
                ? null
                : authenticator.authenticate("PUT", RequestUri.parse("/b/k"), headers).chain();
        AwsChunkedSource source = new AwsChunkedSource(Pieces.of(body, pieceBytes), chain,
                (flags & TRAILED) != 0 ? TRAILER : null);
        try {
            return new Body(Pieces.drain(source), source.trailerValue());
        } catch (S3Exception _) {
            return null;
        }
    }

    /** A second opinion on a body that was accepted. It throws if that has no last chunk. */
    private static String unframe(String body) {
        StringBuilder content = new StringBuilder();
        for (int at = 0;;) {
            int start = body.indexOf('\n', at) + 1;
            int size = Integer.parseInt(Text.split(body.substring(at, start), ';').getFirst().stripTrailing(), 16);
            if (size == 0) {
                return content.toString();
            }
            content.append(body, start, start + size);
            at = start + size + (body.startsWith("\r\n", start + size) ? 2 : 1);
        }
    }

    private String frame(String content, int chunkBytes, int flags) {
        boolean signed = (flags & SIGNED) != 0;
        StringBuilder body = new StringBuilder();
        String signature = firstSignature;
        String chunk;
        int at = 0;
        do {
            chunk = content.substring(at, Math.min(at + chunkBytes, content.length()));
            at += chunk.length();
            body.append(Integer.toHexString(chunk.length()));
            if (signed) {
                signature = sign("-PAYLOAD", signature, sha256(""), sha256(chunk));
                body.append(";chunk-signature=").append(signature);
            }
            body.append("\r\n").append(chunk).append(chunk.isEmpty() ? "" : "\r\n");
        } while (!chunk.isEmpty());
        if ((flags & TRAILED) != 0) {
            String line = TRAILER + ":" + SAMPLE.trailer();
            body.append(line).append("\r\n");
            if (signed) {
                signature = sign("-TRAILER", signature, sha256(line + "\n"));
                body.append("x-amz-trailer-signature:").append(signature).append("\r\n");
            }
        }
        return body + "\r\n";
    }
}
