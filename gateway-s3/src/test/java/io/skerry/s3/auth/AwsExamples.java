package io.skerry.s3.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.Credentials;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.internal.Digests;
import io.skerry.s3.protocol.Addressing;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Text;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The key and the time of the worked examples in AWS's description of Signature Version 4. */
public final class AwsExamples {
    public static final Credentials KEY = new Credentials("AKIAIOSFODNN7EXAMPLE",
            "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY");
    public static final Instant TIME = Instant.parse("2013-05-24T00:00:00Z");
    public static final String HOST = "examplebucket.s3.amazonaws.com";

    static final Addressing ADDRESSING = new Addressing(List.of("s3.amazonaws.com"));

    public static final String SCOPE = "20130524/us-east-1/s3/aws4_request";
    private static final byte[] SIGNING_KEY = signingKey();

    private AwsExamples() {}

    public static Authenticator authenticator(Instant now) {
        return new Authenticator(
                keyring(name -> Optional.of(new Caller(KEY, "tenant", null)).filter(_ -> name.equals(KEY.accessKey()))),
                ADDRESSING, InstantSource.fixed(now));
    }

    /** Checking a lasting key's signature takes only {@link Keyring#find}. */
    static Keyring keyring(Function<String, Optional<Caller>> find) {
        return (Keyring) Proxy.newProxyInstance(Keyring.class.getClassLoader(), new Class<?>[]{Keyring.class},
                (_, method, arguments) -> {
                    if (method.getName().equals("findTemporary")) {
                        throw new StoreException(Refusal.INVALID_TOKEN, "There are no temporary keys");
                    }
                    return find.apply((String) arguments[0]);
                });
    }

    /** Headers that are all signed, from lower-case names and their values in turn. */
    public static HttpHeaders signed(String signature, String... namesAndValues) {
        HttpHeaders headers = new DefaultHttpHeaders().add("x-amz-date", "20130524T000000Z");
        for (int at = 0; at < namesAndValues.length; at += 2) {
            headers.add(namesAndValues[at], namesAndValues[at + 1]);
        }
        String names = String.join(";", new TreeSet<>(headers.names()));
        return headers.add("Authorization", "AWS4-HMAC-SHA256 Credential=" + KEY.accessKey()
                + "/20130524/us-east-1/s3/aws4_request,SignedHeaders=" + names + ",Signature=" + signature);
    }

    public static void assertRefused(S3Error error, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(S3Exception.class, e -> assertThat(e.error()).isEqualTo(error));
    }

    /** The signature of Version 4 for a string to sign, which has these lines after its kind, time and scope. */
    public static String sign(String kind, String... lines) {
        return signText("AWS4-HMAC-SHA256" + kind + "\n20130524T000000Z\n" + SCOPE + "\n" + String.join("\n", lines));
    }

    public static String signText(String text) {
        return HexFormat.of().formatHex(hmac(SIGNING_KEY, text));
    }

    /** The signature of Version 2. */
    public static String signV2(String stringToSign) {
        return Base64.getEncoder().encodeToString(SigningKey.mac("HmacSHA1", KEY.secretKey().getBytes(ISO_8859_1))
                .doFinal(stringToSign.getBytes(ISO_8859_1)));
    }

    public static String sha256(String text) {
        return HexFormat.of().formatHex(Digests.sha256().digest(text.getBytes(ISO_8859_1)));
    }

    private static byte[] signingKey() {
        byte[] key = ("AWS4" + KEY.secretKey()).getBytes(ISO_8859_1);
        for (String step : Text.split(SCOPE, '/')) {
            key = hmac(key, step);
        }
        return key;
    }

    private static byte[] hmac(byte[] key, String text) {
        return SigningKey.mac("HmacSHA256", key).doFinal(text.getBytes(ISO_8859_1));
    }
}
