package io.skerry.s3.auth;

import static io.skerry.s3.auth.AwsExamples.HOST;
import static io.skerry.s3.auth.AwsExamples.KEY;
import static io.skerry.s3.auth.AwsExamples.TIME;
import static io.skerry.s3.auth.AwsExamples.assertRefused;
import static io.skerry.s3.auth.AwsExamples.signed;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.Credentials;
import io.skerry.api.gateway.Caller;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.S3Error;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class AuthenticatorTest {
    private static final String PRESIGNED = "/test.txt?X-Amz-Algorithm=AWS4-HMAC-SHA256"
            + "&X-Amz-Credential=AKIAIOSFODNN7EXAMPLE%2F20130524%2Fus-east-1%2Fs3%2Faws4_request"
            + "&X-Amz-Date=20130524T000000Z&X-Amz-Expires=86400&X-Amz-SignedHeaders=host"
            + "&X-Amz-Signature=aeeed9bbccd4d02ee5c0109b86d86835f995330da4c265957d157751f604d404";

    private static HttpHeaders rangedGet() {
        return signed("f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41", "host", HOST, "range",
                "bytes=0-9", "x-amz-content-sha256", Signer.EMPTY_SHA256);
    }

    private static HttpHeaders hostOnly() {
        return new DefaultHttpHeaders().add("Host", HOST);
    }

    private static Signer get(Instant now, String target, HttpHeaders headers) {
        return AwsExamples.authenticator(now).authenticate("GET", RequestUri.parse(target), headers);
    }

    @Test
    void acceptsTheDocumentedExamples() {
        assertThat(get(TIME, "/test.txt", rangedGet()).caller().credentials()).isEqualTo(KEY);
        get(TIME, "/?lifecycle",
                signed("fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543", "host", HOST,
                        "x-amz-content-sha256", Signer.EMPTY_SHA256));
        get(TIME, "/?prefix=J&max-keys=2", signed("34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7",
                "host", HOST, "x-amz-content-sha256", Signer.EMPTY_SHA256));
        assertThat(get(TIME, PRESIGNED, hostOnly()).payloadHash()).isEqualTo(Signer.UNSIGNED_PAYLOAD);

        String hash = "44ce7dd67c959e0d3524ffac1771dfbba87d2b6b4b4e99e42034a8b803f8b072";
        HttpHeaders put = signed("98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd", "host", HOST,
                "date", "Fri, 24 May 2013 00:00:00 GMT", "x-amz-storage-class", "REDUCED_REDUNDANCY",
                "x-amz-content-sha256", hash);
        assertThat(AwsExamples.authenticator(TIME).authenticate("PUT", RequestUri.parse("/test$file.text"), put)
                .payloadHash()).isEqualTo(hash);
    }

    @Test
    void refusesAnyChangeToWhatWasSigned() {
        S3Error mismatch = S3Error.SIGNATURE_DOES_NOT_MATCH;
        assertRefused(mismatch, () -> get(TIME, "//test.txt", rangedGet()));
        assertRefused(mismatch, () -> get(TIME, "/test.txt?acl", rangedGet()));
        assertRefused(mismatch, () -> get(TIME, "/test.txt", rangedGet().set("range", "bytes=0-8")));
        assertRefused(mismatch, () -> get(TIME, "/test.txt", rangedGet().add("range", "bytes=0-9")));
        assertRefused(mismatch, () -> get(TIME, "/test.txt", rangedGet().set("host", HOST + ":80")));
        assertRefused(mismatch, () -> get(TIME, PRESIGNED.replace("86400", "86401"), hostOnly()));
    }

    @Test
    void refusesUnsignedAmzHeaders() {
        assertRefused(S3Error.ACCESS_DENIED, () -> get(TIME, "/test.txt", rangedGet().add("X-Amz-Meta-A", "b")));
        assertRefused(S3Error.ACCESS_DENIED, () -> get(TIME, PRESIGNED, hostOnly().add("x-amz-copy-source", "a/b")));
    }

    @Test
    void allowsFifteenMinutesOfSkewEitherWay() {
        for (int sign : new int[]{1, -1}) {
            get(TIME.plusSeconds(sign * 900L), "/test.txt", rangedGet());
            assertRefused(S3Error.REQUEST_TIME_TOO_SKEWED,
                    () -> get(TIME.plusSeconds(sign * 901L), "/test.txt", rangedGet()));
        }
    }

    @Test
    void presignedUrlWorksOnlyInItsTime() {
        get(TIME.plusSeconds(86_399), PRESIGNED, hostOnly());
        assertRefused(S3Error.ACCESS_DENIED, () -> get(TIME.plusSeconds(86_400), PRESIGNED, hostOnly()));
        assertRefused(S3Error.ACCESS_DENIED, () -> get(TIME.minusSeconds(901), PRESIGNED, hostOnly()));
        assertRefused(S3Error.AUTHORIZATION_QUERY_PARAMETERS_ERROR,
                () -> get(TIME, PRESIGNED.replace("86400", "604801"), hostOnly()));
    }

    @Test
    void cachedSigningKeyDoesNotOutliveItsSecret() {
        var current = new AtomicReference<>(Optional.of(new Caller(KEY, "tenant", null)));
        var authenticator = new Authenticator(AwsExamples.keyring(_ -> current.get()), AwsExamples.ADDRESSING,
                InstantSource.fixed(TIME));
        RequestUri uri = RequestUri.parse("/test.txt");
        authenticator.authenticate("GET", uri, rangedGet());

        current.set(Optional.empty());
        assertRefused(S3Error.INVALID_ACCESS_KEY_ID, () -> authenticator.authenticate("GET", uri, rangedGet()));
        current.set(Optional.of(new Caller(new Credentials(KEY.accessKey(), "another"), "tenant", null)));
        assertRefused(S3Error.SIGNATURE_DOES_NOT_MATCH, () -> authenticator.authenticate("GET", uri, rangedGet()));
    }

    @Test
    void aRequestWithNoSignatureIsAnonymous() {
        assertThat(get(TIME, "/", hostOnly())).isEqualTo(Signer.NOBODY);
    }

    @Test
    void namesWhatIsWrongWithOtherAuthorizations() {
        assertRefused(S3Error.INVALID_ARGUMENT, () -> get(TIME, "/", hostOnly().add("Authorization", "Bearer token")));
        assertRefused(S3Error.INVALID_ARGUMENT, () -> get(TIME, PRESIGNED, rangedGet()));
        assertRefused(S3Error.ACCESS_DENIED, () -> get(TIME, "/", rangedGet().set("x-amz-date", "20131324T000000Z")));
        for (String credential : List.of("", "/s3/aws4_request", "key/20130525/r/s3/aws4_request",
                "key/20130524/r/sts/aws4_request")) {
            assertRefused(S3Error.AUTHORIZATION_HEADER_MALFORMED, () -> get(TIME, "/", rangedGet().set("Authorization",
                    "AWS4-HMAC-SHA256 Credential=" + credential + ", SignedHeaders=host, Signature=0")));
        }
    }

    @Test
    void aHeaderThatWasBrokenAtACommaIsReadAsItWasSigned() {
        String signature = AwsExamples.sign("", AwsExamples.sha256("""
                PUT
                /b/k

                host:h
                x-amz-content-sha256:UNSIGNED-PAYLOAD
                x-amz-copy-source:b/c,d
                x-amz-date:20130524T000000Z

                host;x-amz-content-sha256;x-amz-copy-source;x-amz-date
                UNSIGNED-PAYLOAD"""));
        HttpHeaders headers = AwsExamples.signed(signature, "host", "h", "x-amz-content-sha256", "UNSIGNED-PAYLOAD",
                "x-amz-copy-source", "b/c", "x-amz-copy-source", "d");
        AwsExamples.authenticator(AwsExamples.TIME).authenticate("PUT", RequestUri.parse("/b/k"), headers);
        assertThat(headers.get("x-amz-copy-source")).isEqualTo("b/c,d");
    }
}
