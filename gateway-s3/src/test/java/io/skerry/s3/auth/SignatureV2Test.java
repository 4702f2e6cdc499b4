package io.skerry.s3.auth;

import static io.skerry.s3.auth.AwsExamples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.gateway.Caller;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Uris;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The signatures were made by botocore, with the key of AWS's examples. */
class SignatureV2Test {
    private static final Instant SIGNED = Instant.parse("2007-03-27T19:36:42Z");
    private static final String PRESIGNED = "/examplebucket/a%20b?AWSAccessKeyId=AKIAIOSFODNN7EXAMPLE"
            + "&Signature=H123BZoxh975ScJzRCR65k1E5Y0%3D&content-type=text%2Fplain&x-amz-meta-a=b%20c"
            + "&Expires=1175024262";

    private static Signer send(Instant now, String method, String target, HttpHeaders headers) {
        return AwsExamples.authenticator(now).authenticate(method, RequestUri.parse(target), headers);
    }

    private static HttpHeaders get(String host) {
        return new DefaultHttpHeaders().add("Host", host).add("Date", "Tue, 27 Mar 2007 19:36:42 +0000")
                .add("Authorization", "AWS AKIAIOSFODNN7EXAMPLE:EDrIeG2+o+7kFDZPi/HYzqNxM5g=");
    }

    private static HttpHeaders upload() {
        return new DefaultHttpHeaders().add("Host", "127.0.0.1").add("Content-Type", "text/plain");
    }

    @Test
    void headerCoversTheBucketWhereverItIsNamed() {
        assertThat(send(SIGNED, "GET", "/photo.jpg", get(AwsExamples.HOST)).caller().credentials())
                .isEqualTo(AwsExamples.KEY);
        send(SIGNED, "GET", "/examplebucket/photo.jpg", get("127.0.0.1"));
        assertRefused(S3Error.SIGNATURE_DOES_NOT_MATCH,
                () -> send(SIGNED, "GET", "/photo.jpg", get("other.s3.amazonaws.com")));
        assertRefused(S3Error.REQUEST_TIME_TOO_SKEWED,
                () -> send(SIGNED.plusSeconds(901), "GET", "/photo.jpg", get(AwsExamples.HOST)));
    }

    @Test
    void presignedUrlDoesWhatWasSignedUntilItExpires() {
        send(SIGNED.plusSeconds(59), "PUT", PRESIGNED, upload());
        assertRefused(S3Error.ACCESS_DENIED, () -> send(SIGNED.plusSeconds(60), "PUT", PRESIGNED, upload()));
        S3Error mismatch = S3Error.SIGNATURE_DOES_NOT_MATCH;
        assertRefused(mismatch, () -> send(SIGNED, "DELETE", PRESIGNED, upload()));
        assertRefused(mismatch, () -> send(SIGNED, "PUT", PRESIGNED, upload().add("x-amz-copy-source", "a/b")));
        for (String changed : List.of(PRESIGNED + "&x-amz-copy-source=a/b", PRESIGNED + "&uploadId=1",
                PRESIGNED.replace("Expires=", "Expires=9"), PRESIGNED.replace("?", "/?"))) {
            assertRefused(mismatch, () -> send(SIGNED, "PUT", changed, upload()));
        }
    }

    @Test
    void aValueCannotSwallowTheParameterAfterIt() {
        String signed = "GET\n\n\n9999999999\n/b/k?response-expires=0&versionId=7";
        assertThat(presigned("GET", "response-expires=0&versionId=7", signed, new DefaultHttpHeaders())).isNotNull();
        AwsExamples.assertRefused(S3Error.INVALID_ARGUMENT,
                () -> presigned("GET", "response-expires=0%26versionId%3D7", signed, new DefaultHttpHeaders()));
    }

    @Test
    void aSecondTypeCannotBeAdded() {
        String signed = "PUT\n\nimage/png\n9999999999\n/b/k";
        HttpHeaders headers = new DefaultHttpHeaders().add("content-type", "image/png");
        assertThat(presigned("PUT", "", signed, headers)).isNotNull();
        AwsExamples.assertRefused(S3Error.SIGNATURE_DOES_NOT_MATCH,
                () -> presigned("PUT", "", signed, headers.add("content-type", "text/html")));
    }

    @Test
    void aHeaderThatWasBrokenAtACommaIsReadAsItWasSigned() {
        HttpHeaders headers = new DefaultHttpHeaders().add("x-amz-copy-source", List.of("b/c", "d"));
        presigned("PUT", "", "PUT\n\n\n9999999999\nx-amz-copy-source:b/c,d\n/b/k", headers);
        assertThat(headers.get("x-amz-copy-source")).isEqualTo("b/c,d");
    }

    private static Caller presigned(String method, String query, String stringToSign, HttpHeaders headers) {
        return AwsExamples.authenticator(AwsExamples.TIME)
                .authenticate(method, RequestUri.parse("/b/k?" + query + "&Expires=9999999999&AWSAccessKeyId="
                        + AwsExamples.KEY.accessKey() + "&Signature="
                        + Uris.encodeParameter(AwsExamples.signV2(stringToSign))), headers)
                .caller();
    }
}
