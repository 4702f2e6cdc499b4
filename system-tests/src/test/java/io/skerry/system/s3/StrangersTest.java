package io.skerry.system.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Credentials;
import io.skerry.s3.S3Gateway;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** Callers that hold no lasting key: anonymous ones, browsers, and those with a temporary key. */
class StrangersTest {
    private static final String ASSUME = "Action=AssumeRole&Version=2011-06-15";

    private static Endpoint endpoint;
    private static Credentials key;
    private RawClient client;
    private String bucket;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        endpoint = new Endpoint(data);
        key = endpoint.node.root().admin().createKey("default");
    }

    @AfterAll
    static void stop() {
        endpoint.close();
    }

    @BeforeEach
    void putObject() throws IOException {
        client = endpoint.raw(key);
        bucket = endpoint.newBucket();
        assertThat(client.call("PUT /" + bucket + "/a", "abc").outcome()).isEqualTo("200");
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private String anonymousGet(String query, String... headers) throws IOException {
        return client.callUnsigned("GET /" + bucket + "/a" + query, "", headers).outcome();
    }

    private void setPolicy(String effect, String condition) throws IOException {
        String policy = "\uFEFF{'Statement': {'Effect': '%s', 'Principal': '*', 'Action': 's3:GetObject',\r\n"
                .formatted(effect)
                + "'Resource': 'arn:aws:s3:::%s/*', 'Condition': {%s}}}".formatted(bucket, condition);
        assertThat(client.call("PUT /" + bucket + "?policy", policy.replace('\'', '"')).outcome()).isEqualTo("204");
    }

    private AwsSessionCredentials assume(String parameters) throws IOException {
        RawClient.Reply reply = client.callSts(ASSUME + parameters);
        assertThat(reply.outcome()).isEqualTo("200");
        return AwsSessionCredentials.create(reply.all("AccessKeyId").getFirst(),
                reply.all("SecretAccessKey").getFirst(),
                reply.all("SessionToken").getFirst());
    }

    /** The fields of a form for keys under up/ and files of 2 to 5 bytes, signed with Version 4. */
    private Map<String, String> signedForm(Credentials signer, String token) {
        String timestamp = RawClient.TIMESTAMP.format(Instant.now());
        String scope = timestamp.substring(0, 8) + "/us-east-1/s3/aws4_request";
        Map<String, String> fields = new HashMap<>(Map.of("bucket", bucket, "x-amz-algorithm", "AWS4-HMAC-SHA256",
                "x-amz-credential", signer.accessKey() + "/" + scope, "x-amz-date", timestamp, "x-amz-security-token",
                token,
                "x-amz-meta-by", "é", "success_action_status", "201"));
        String conditions = fields.entrySet().stream()
                .map(field -> "{'" + field.getKey() + "': '" + field.getValue() + "'}")
                .collect(Collectors.joining(","));
        String policy = Base64.getEncoder().encodeToString(("{'expiration': '" + Instant.now().plusSeconds(600)
                + "', 'conditions': [['starts-with', '$key', 'up/'], ['content-length-range', 2, 5], " + conditions
                + "]}")
                .replace('\'', '"').getBytes(UTF_8));
        fields.putAll(Map.of("key", "up/${filename}", "policy", policy, "x-amz-signature",
                RawClient.sign(signer, scope, policy)));
        return fields;
    }

    private RawClient.Reply post(Map<String, String> fields, String file, String... headers) throws IOException {
        String start = "--edge\r\nContent-Disposition: form-data; name=";
        String body = fields.entrySet().stream()
                .map(field -> start + field.getKey() + "\r\n\r\n" + field.getValue() + "\r\n")
                .collect(Collectors.joining()) + start + "file; filename=f.txt\r\n\r\n" + file + "\r\n--edge--\r\n";
        return client.callUnsigned("POST /" + bucket, body, Stream.concat(Stream.of(headers),
                Stream.of("content-type: multipart/form-data; boundary=edge")).toArray(String[]::new));
    }

    private static Map<String, String> with(Map<String, String> fields, String name, String value) {
        Map<String, String> changed = new HashMap<>(fields);
        changed.put(name, value);
        return changed;
    }

    @Test
    void anAclOpensAnObjectUntilPublicAccessIsBlocked() throws IOException {
        assertThat(anonymousGet("")).isEqualTo("403 AccessDenied");
        client.call("PUT /" + bucket + "/a?acl", "", "x-amz-acl: public-read");
        String document = client.call("GET /" + bucket + "/a?acl", "").body();
        assertThat(client.call("PUT /" + bucket + "/a?acl", document).outcome()).isEqualTo("200");
        assertThat(anonymousGet("")).isEqualTo("200");
        assertThat(anonymousGet("?response-content-type=text/html")).isEqualTo("400 InvalidRequest");
        client.call("PUT /" + bucket + "?publicAccessBlock",
                "<PublicAccessBlockConfiguration><IgnorePublicAcls>true</IgnorePublicAcls>"
                        + "</PublicAccessBlockConfiguration>");
        assertThat(anonymousGet("")).isEqualTo("403 AccessDenied");
    }

    @Test
    void aDenyHoldsForWhatAnAnonymousPutBringsToAnOpenBucket() throws IOException {
        String put = "PUT /" + bucket + "/b";
        client.call("PUT /" + bucket + "?acl", "", "x-amz-acl: public-read-write");
        assertThat(client.callUnsigned(put, "", "x-amz-acl: public-read", "x-amz-tagging: a=b").outcome())
                .isEqualTo("200");
        client.call("PUT /" + bucket + "?policy", """
                {"Statement": {"Effect": "Deny", "Principal": "*", "Resource": "*",
                "Action": ["s3:PutObjectAcl", "s3:PutObjectTagging"]}}""");
        assertThat(client.callUnsigned(put, "", "x-amz-acl: public-read").outcome()).isEqualTo("403 AccessDenied");
        assertThat(client.callUnsigned(put, "", "x-amz-tagging: a=b").outcome()).isEqualTo("403 AccessDenied");
        assertThat(client.callUnsigned(put, "").outcome()).isEqualTo("200");
    }

    @Test
    void aPolicyLearnsWhereARequestComesFromAndHowItIsSigned() throws IOException {
        setPolicy("Allow",
                "'IpAddress': {'aws:SourceIp': '127.0.0.0/8'}, 'StringLike': {'aws:Referer': 'https://ours/*'}");
        assertThat(anonymousGet("", "referer: https://ours/page", "x-forwarded-for: 10.0.0.1")).isEqualTo("200");
        assertThat(anonymousGet("", "referer: https://theirs/page")).isEqualTo("403 AccessDenied");
        setPolicy("Deny", "'StringEquals': {'s3:authType': 'REST-HEADER', 's3:signatureversion': 'AWS4-HMAC-SHA256'},"
                + "'NumericLessThan': {'s3:signatureAge': 900000}, 'Bool': {'aws:SecureTransport': false}");
        assertThat(client.call("GET /" + bucket + "/a", "").outcome()).isEqualTo("403 AccessDenied");
    }

    @Test
    void behindAProxyARequestIsSecureAndComesFromWhereTheProxySays() throws IOException {
        setPolicy("Allow", "'IpAddress': {'aws:SourceIp': '10.0.0.0/8'}, 'Bool': {'aws:SecureTransport': true}");
        try (S3Gateway proxied = S3Gateway.start(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null,
                endpoint.node.keyring(), List.of(), true, new SimpleMeterRegistry());
                RawClient proxy = new RawClient(proxied.address(), key)) {
            String request = "GET /" + bucket + "/a";
            assertThat(proxy.callUnsigned(request, "", "x-forwarded-for: 10.0.0.1").status()).isEqualTo(200);
            assertThat(proxy.callUnsigned(request, "", "x-forwarded-for: 10.0.0.1, 192.0.2.1").status()).isEqualTo(403);
        }
    }

    @Test
    void corsRulesAnswerPreflightsAndMarkEvenErrors() throws IOException {
        assertThat(client.call("PUT /" + bucket + "?cors", """
                <CORSConfiguration><CORSRule>
                  <AllowedOrigin>https://*.ours</AllowedOrigin> <AllowedMethod>GET</AllowedMethod>
                  <AllowedHeader>x-amz-*</AllowedHeader> <ExposeHeader>ETag</ExposeHeader>
                  <MaxAgeSeconds>60</MaxAgeSeconds>
                </CORSRule></CORSConfiguration>""").outcome()).isEqualTo("200");
        String path = " /" + bucket + "/a";
        String ours = "origin: https://app.ours";
        String get = "access-control-request-method: GET";
        assertThat(client.callUnsigned("OPTIONS" + path, "", ours, get, "access-control-request-headers: X-Amz-Date")
                .headers())
                .containsEntry("access-control-allow-headers", "x-amz-date")
                .containsEntry("access-control-max-age", "60");
        assertThat(
                client.callUnsigned("OPTIONS" + path, "", ours, get, "access-control-request-headers: range").outcome())
                .isEqualTo("403 AccessForbidden");
        RawClient.Reply denied = client.callUnsigned("GET" + path, "", ours);
        assertThat(denied.status()).isEqualTo(403);
        assertThat(denied.headers()).containsEntry("access-control-allow-origin", "https://app.ours")
                .containsEntry("access-control-expose-headers", "ETag");
        assertThat(client.call("GET" + path, "", "origin: https://app.ours.theirs").headers())
                .doesNotContainKey("access-control-allow-origin");
    }

    @Test
    void aFormStoresOnlyWhatItsPolicyAllows() throws IOException {
        Map<String, String> form = signedForm(key, "");
        assertThat(post(form, "1").outcome()).isEqualTo("400 EntityTooSmall");
        assertThat(post(form, "123456").outcome()).isEqualTo("400 EntityTooLarge");
        assertThat(post(with(form, "key", "a"), "123").outcome()).isEqualTo("403 AccessDenied");
        assertThat(post(with(form, "acl", "public-read"), "123").outcome()).isEqualTo("403 AccessDenied");
        assertThat(post(with(form, "x-amz-signature", "0"), "123").outcome()).isEqualTo("403 SignatureDoesNotMatch");
        assertThat(post(Map.of("key", "b"), "123").outcome()).isEqualTo("403 AccessDenied");
        assertThat(client.call("GET /" + bucket, "").all("Key")).containsExactly("a");

        assertThat(post(form, "12345", "x-amz-acl: public-read").all("Location"))
                .containsExactly("http://127.0.0.1/" + bucket + "/up/f.txt");
        RawClient.Reply stored = client.call("GET /" + bucket + "/up/f.txt", "");
        assertThat(stored.body()).isEqualTo("12345");
        assertThat(stored.headers()).containsEntry("x-amz-meta-by", "é");
        assertThat(client.callUnsigned("GET /" + bucket + "/up/f.txt", "").status()).isEqualTo(403);
    }

    @Test
    void anAnonymousFormNeedsABucketThatAnyoneMayWrite() throws IOException {
        client.call("PUT /" + bucket + "?acl", "", "x-amz-acl: public-read-write");
        String file = "0123456\r\n-".repeat(100_000);
        RawClient.Reply reply = post(Map.of("key", "b c", "success_action_redirect", "https://ours/done?x=1#top"),
                file);
        assertThat(reply.status()).isEqualTo(303);
        assertThat(reply.headers().get("location"))
                .startsWith("https://ours/done?x=1&bucket=" + bucket + "&key=b%20c&etag=")
                .endsWith("#top");
        assertThat(client.call("GET /" + bucket + "/b%20c", "").body()).isEqualTo(file);
    }

    @Test
    void aTemporaryKeyWorksInHeadersQueriesAndFormsWithinItsPolicy() throws IOException {
        String policy = "{'Statement': {'Effect': 'Allow', 'Resource': '*',"
                + " 'Action': ['s3:GetObject', 's3:PutObject']}}";
        AwsSessionCredentials session = assume("&RoleArn=arn:aws:iam::default:role/self&RoleSessionName=test&Policy="
                + URLEncoder.encode(policy.replace('\'', '"'), UTF_8));
        try (S3Client s3 = endpoint.sdk(session); S3Presigner presigner = endpoint.presigner(session)) {
            assertThat(s3.getObjectAsBytes(r -> r.bucket(bucket).key("a")).asUtf8String()).isEqualTo("abc");
            assertThatThrownBy(() -> s3.deleteObject(r -> r.bucket(bucket).key("a"))).hasMessageContaining("denied");
            URL url = presigner.presignGetObject(p -> p.signatureDuration(Duration.ofMinutes(5))
                    .getObjectRequest(r -> r.bucket(bucket).key("a"))).url();
            try (InputStream in = url.openStream()) {
                assertThat(in).hasContent("abc");
            }
        }
        Credentials temporary = new Credentials(session.accessKeyId(), session.secretAccessKey());
        assertThat(post(signedForm(temporary, session.sessionToken()), "123").status()).isEqualTo(201);
        try (RawClient holder = endpoint.raw(temporary)) {
            assertThat(holder.call("GET /" + bucket + "/a", "").outcome()).isEqualTo("403 InvalidAccessKeyId");
            assertThat(holder.callSts(ASSUME, "x-amz-security-token: " + session.sessionToken()).outcome())
                    .isEqualTo("403 AccessDenied");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DurationSeconds=900&RoleArn=arn:xxx:xxx:xxx:xxxx    | 200
            RoleArn=arn:aws:iam::default:role/reader            | 403 AccessDenied
            RoleArn=arn:aws:iam::other:role/self                | 403 AccessDenied
            DurationSeconds=899                                 | 400 ValidationError
            DurationSeconds=99999999999999999999                | 400 ValidationError
            DurationSeconds=soon                                | 400 ValidationError
            Policy=                                             | 400 MalformedPolicyDocument
            PolicyArns.member.1.arn=a                           | 501 NotImplemented
            """)
    void stsAnswers(String parameters, String expected) throws IOException {
        assertThat(client.callSts(ASSUME + "&" + parameters).outcome()).isEqualTo(expected);
    }

    @Test
    void stsNeedsItsOwnSignatureAndKnowsOneAction() throws IOException {
        assertThat(client.callUnsigned("POST /", ASSUME).body()).contains("<ErrorResponse", "AccessDenied");
        assertThat(client.call("POST /", ASSUME).outcome()).isEqualTo("400 AuthorizationHeaderMalformed");
        assertThat(client.callSts("Action=GetSessionToken").outcome()).isEqualTo("400 InvalidAction");
    }
}
