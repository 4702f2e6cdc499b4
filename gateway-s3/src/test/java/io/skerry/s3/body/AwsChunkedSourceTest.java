package io.skerry.s3.body;

import static io.skerry.s3.auth.AwsExamples.assertRefused;
import static io.skerry.s3.auth.AwsExamples.signed;
import static io.skerry.s3.body.Pieces.drain;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.s3.auth.AwsExamples;
import io.skerry.s3.auth.SignatureChain;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import java.io.IOException;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The signed bodies are the worked examples in AWS's description of chunked uploads. */
class AwsChunkedSourceTest {
    private static final String CRC32C = "x-amz-checksum-crc32c";
    private static final String CONTENT = "a".repeat(66_560);
    private static final String SIGNED = chunks("ad80c730a21e5b8d04586a2213dd63b9a0e99e0e2307b0ade35a65485a288648",
            "0055627c9e194cb4542bae2aa5492e3c1575bbb81b612b7d234b86a503ef5497",
            "b6c6ea8a5354eaf15b3cb7646744f4275b71ea724fed81ceb9323e279d449df9") + "\r\n";
    private static final String SIGNED_WITH_TRAILER = chunks(
            "b474d8862b1487a5145d686f57f013e54db672cee1c953b3010fb58501ef5aa2",
            "1c1344b170168f8e65b41376b44b20fe354e373826ccbbe2c1d40a8cae51e5c7",
            "2ca2aba2005185cf7159c6277faf83795951dd77a3a99e6e65d5c9f85863f992") + CRC32C + ":sOO8/Q==\r\n"
            + "x-amz-trailer-signature:d81f82fc3505edab99d459891051a732e8730629a2e4a59689829ca17fe2e435\r\n\r\n";
    private static final String UNSIGNED = "3\r\nabc\r\n2\r\nde\r\n0\r\n" + CRC32C + ":AAAAAA==\r\n\r\n";

    private static String chunks(String first, String second, String last) {
        return "10000;chunk-signature=" + first + "\r\n" + "a".repeat(65_536) + "\r\n400;chunk-signature=" + second
                + "\r\n" + "a".repeat(1024) + "\r\n0;chunk-signature=" + last + "\r\n";
    }

    private static AwsChunkedSource signedSource(String body, int pieceBytes) {
        return new AwsChunkedSource(inPieces(body, pieceBytes),
                chain("4f232c4386841ef735655705268965c44a0e4690baa4adea153f7db9fa80a0a9", "", "content-length",
                        "66824"),
                null);
    }

    private static AwsChunkedSource trailedSource(String body, int pieceBytes) {
        return new AwsChunkedSource(inPieces(body, pieceBytes), chain(
                "106e2a8a18243abcf37539882f36619c00e2dfc72633413f02d3b74544bfeb8e", "-TRAILER", "x-amz-trailer",
                CRC32C),
                CRC32C);
    }

    private static AwsChunkedSource unsignedSource(String body) {
        return new AwsChunkedSource(inPieces(body, 4), null, CRC32C);
    }

    private static SignatureChain chain(String seed, String suffix, String header, String value) {
        HttpHeaders headers = signed(seed, "host", "s3.amazonaws.com", "content-encoding", "aws-chunked",
                "x-amz-content-sha256", "STREAMING-AWS4-HMAC-SHA256-PAYLOAD" + suffix, "x-amz-decoded-content-length",
                "66560", "x-amz-storage-class", "REDUCED_REDUNDANCY", header, value);
        return AwsExamples.authenticator(AwsExamples.TIME)
                .authenticate("PUT", RequestUri.parse("/examplebucket/chunkObject.txt"), headers).chain();
    }

    private static ByteSource inPieces(String body, int pieceBytes) {
        return Pieces.of(body.getBytes(US_ASCII), pieceBytes);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 4096, 1 << 20})
    void decodesHoweverTheBytesArrive(int pieceBytes) throws IOException {
        assertThat(drain(signedSource(SIGNED, pieceBytes))).isEqualTo(CONTENT);
        AwsChunkedSource trailed = trailedSource(SIGNED_WITH_TRAILER, pieceBytes);
        assertThat(drain(trailed)).isEqualTo(CONTENT);
        assertThat(trailed.trailerValue()).isEqualTo("sOO8/Q==");
    }

    @Test
    void acceptsAnEmptyLineBeforeTheTrailerSignature() throws IOException {
        assertThat(drain(trailedSource(SIGNED_WITH_TRAILER.replace("Q==\r\n", "Q==\n\r\n"), 999))).isEqualTo(CONTENT);
    }

    @Test
    void refusesChangedDroppedAndUnsignedPieces() {
        String withoutSecond = SIGNED.substring(0, SIGNED.indexOf("400;")) + SIGNED.substring(SIGNED.lastIndexOf("0;"));
        for (String body : List.of(SIGNED.replace("a\r\n400", "b\r\n400"), withoutSecond, "0\r\n\r\n")) {
            assertRefused(S3Error.SIGNATURE_DOES_NOT_MATCH, () -> drain(signedSource(body, 999)));
        }
        for (String body : List.of(SIGNED_WITH_TRAILER.replace("sOO8", "tOO8"),
                SIGNED_WITH_TRAILER.substring(0, SIGNED_WITH_TRAILER.indexOf("x-amz-trailer-signature")))) {
            assertRefused(S3Error.SIGNATURE_DOES_NOT_MATCH, () -> drain(trailedSource(body, 999)));
        }
    }

    @Test
    void refusesABodyCutAnywhereBeforeTheEndOfItsTrailer() throws IOException {
        assertThat(drain(unsignedSource(UNSIGNED))).isEqualTo("abcde");
        for (int length = 0; length < UNSIGNED.length() - 2; length++) {
            AwsChunkedSource cut = unsignedSource(UNSIGNED.substring(0, length));
            assertThatThrownBy(() -> drain(cut)).as("cut at %d", length).isInstanceOf(S3Exception.class);
        }
    }

    @Test
    void refusesBadFraming() {
        for (String size : List.of("", "-3", "+3", "x", "ffffffffffffffff", "1".repeat(17), "3;" + "x".repeat(300))) {
            assertRefused(S3Error.INVALID_REQUEST, () -> drain(unsignedSource(size + UNSIGNED.substring(1))));
        }
        assertRefused(S3Error.INCOMPLETE_BODY, () -> drain(unsignedSource("2" + UNSIGNED.substring(1))));
        for (String body : List.of("0\r\n\r\n", UNSIGNED + "more\r\n", UNSIGNED + "\r\n".repeat(9),
                UNSIGNED.replace("crc32c", "crc32"))) {
            assertRefused(S3Error.MALFORMED_TRAILER, () -> drain(unsignedSource(body)));
        }
    }
}
