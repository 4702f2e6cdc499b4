package io.skerry.system.s3;

import static io.skerry.system.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Writer;
import io.skerry.system.s3.RawClient.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that an SDK would not send, and clients that go away. After each, the old object must still be whole. */
class WireTest {
    private static final int MIB = 1 << 20;
    private static final String OLD = "the old object";
    private static final String[] UNSIGNED_CHUNKS = {"x-amz-content-sha256: STREAMING-UNSIGNED-PAYLOAD-TRAILER",
            "x-amz-trailer: x-amz-checksum-crc32", "content-encoding: aws-chunked", "x-amz-decoded-content-length: 3"};
    /** The CRC32 of "abc". */
    private static final String ABC_TRAILER = "0\r\nx-amz-checksum-crc32:NSRBwg==\r\n\r\n";

    private static Endpoint endpoint;
    private RawClient client;
    private String bucket;
    private String old;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        endpoint = new Endpoint(data);
    }

    @AfterAll
    static void stop() {
        endpoint.close();
    }

    @BeforeEach
    void putOldObject() throws IOException {
        client = endpoint.raw();
        bucket = "/" + endpoint.newBucket();
        old = bucket + "/old";
        assertThat(outcome("PUT " + old, OLD)).isEqualTo("200");
    }

    @AfterEach
    void oldObjectIsWholeAndNothingIsHeld() throws IOException {
        client.close();
        endpoint.probe.heal();
        await(() -> endpoint.probe.open.get() == 0 && gauge("skerry.s3.connections") == 0
                && gauge("skerry.s3.buffered") == 0);
        try (RawClient fresh = endpoint.raw()) {
            assertThat(fresh.call("GET " + old, "").body()).isEqualTo(OLD);
        }
    }

    private String outcome(String request, String body, String... headers) throws IOException {
        return client.call(request, body, headers).outcome();
    }

    private static long gauge(String name) {
        return (long) endpoint.metrics.get(name).gauge().value();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            content-md5: AAAAAAAAAAAAAAAAAAAAAA==                       | 400 BadDigest
            content-md5: short                                          | 400 InvalidDigest
            x-amz-checksum-crc32: AAAAAA==                              | 400 BadDigest
            x-amz-checksum-crc64nvme: AAAAAAAAAAA=                      | 400 BadDigest
            x-amz-checksum-sha256: ?                                    | 400 BadDigest
            x-amz-checksum-sha512: AAAA                                 | 501 NotImplemented
            x-amz-sdk-checksum-algorithm: CRC32                         | 400 InvalidRequest
            x-amz-trailer: x-amz-checksum-crc32                         | 400 InvalidRequest
            x-amz-content-sha256: nonsense                              | 400 InvalidArgument
            x-amz-content-sha256: STREAMING-AWS4-HMAC-SHA256-PAYLOAD    | 400 IncompleteBody
            x-amz-date: 20010101T000000Z                                | 403 RequestTimeTooSkewed
            x-amz-security-token: token                                 | 400 InvalidToken
            x-amz-expected-bucket-owner: another                        | 403 AccessDenied
            content-length                                              | 411 MissingContentLength
            content-length: 5368709121                                  | 400 EntityTooLarge
            if-none-match: *                                            | 412 PreconditionFailed
            if-match: "0"                                               | 412 PreconditionFailed
            if-none-match: "0"                                          | 501 NotImplemented
            x-amz-acl: public                                           | 400 InvalidArgument
            x-amz-grant-read: id=another                                | 400 InvalidArgument
            x-amz-tagging: a=b&a=c                                      | 400 InvalidArgument
            x-amz-storage-class: GLACIER                                | 400 InvalidStorageClass
            x-amz-server-side-encryption: aws:kms                       | 400 InvalidArgument
            x-amz-server-side-encryption-customer-algorithm: AES256     | 400 InvalidArgument
            x-amz-object-lock-mode: COMPLIANCE                          | 400 InvalidArgument
            x-amz-write-offset-bytes: 13                                | 400 InvalidWriteOffset
            x-amz-rename-source: other                                  | 400 InvalidArgument
            x-amz-object-lock-legal-hold: ON                            | 400 InvalidRequest
            x-amz-grant-read: emailAddress=a@example.com                | 400 UnresolvableGrantByEmailAddress
            x-amz-server-side-encryption-context: e30=                  | 501 NotImplemented
            x-amz-website-redirect-location: /other                     | 501 NotImplemented
            """)
    void refusesAPutWith(String header, String expected) throws IOException {
        assertThat(outcome("PUT " + old, "abc", header)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"PUT,policy", "PUT,encryption", "PUT,notYetInvented", "PUT,partNumber=1", "PUT,acl&tagging",
            "DELETE,retention", "DELETE,notYetInvented", "POST,restore", "GET,torrent", "GET,annotation"})
    void subResourceNeverFallsThroughToTheObject(String method, String query) throws IOException {
        assertThat(outcome(method + " " + old + "?" + query, "")).isEqualTo("501 NotImplemented");
    }

    @Test
    void onlySomeOperationsTakeAVersion() throws IOException {
        assertThat(outcome("PUT " + old + "?versionId=null", "abc")).isEqualTo("400 InvalidArgument");
        assertThat(outcome("DELETE " + bucket + "?versionId=null", "")).isEqualTo("400 InvalidArgument");
        assertThat(outcome("GET " + old + "?versionId=null", "")).isEqualTo("200");
    }

    @Test
    void acceptsOptionsThatAreAlreadyTrue() throws IOException {
        assertThat(outcome("PUT " + bucket + "/new?x-id=PutObject", "abc", "x-amz-acl: private",
                "x-amz-storage-class: STANDARD", "x-amz-server-side-encryption: AES256",
                "x-amz-expected-bucket-owner: default")).isEqualTo("200");
    }

    @Test
    void checksTheSignedHashOfEveryBody() throws IOException {
        String hash = "x-amz-content-sha256: " + RawClient.sha256("abc");
        assertThat(outcome("PUT " + bucket + "/new", "abc", hash)).isEqualTo("200");
        assertThat(outcome("PUT " + old, "abd", hash)).isEqualTo("400 XAmzContentSHA256Mismatch");
        assertThat(outcome("PUT " + old, "", hash)).isEqualTo("400 XAmzContentSHA256Mismatch");
        String delete = "<Delete><Object><Key>old</Key></Object></Delete>";
        assertThat(outcome("POST " + bucket + "?delete", delete, hash)).isEqualTo("400 XAmzContentSHA256Mismatch");
        assertThat(outcome("POST " + bucket + "?delete", delete, "x-amz-checksum-crc32: AAAAAA=="))
                .isEqualTo("400 BadDigest");
    }

    @Test
    void verifiesTheTrailerBeforePublishing() throws IOException {
        assertThat(outcome("PUT " + old, "3\r\nabd\r\n" + ABC_TRAILER, UNSIGNED_CHUNKS)).isEqualTo("400 BadDigest");
        assertThat(outcome("PUT " + old, "3\r\nabc\r\n0\r\n\r\n", UNSIGNED_CHUNKS))
                .isEqualTo("400 MalformedTrailerError");
        assertThat(outcome("PUT " + old, "3\r\nabc\r\n", UNSIGNED_CHUNKS)).isEqualTo("400 IncompleteBody");
        assertThat(outcome("PUT " + old, "2\r\nab\r\n" + ABC_TRAILER, UNSIGNED_CHUNKS)).isEqualTo("400 IncompleteBody");
        assertThat(outcome("PUT " + old, "4\r\nabcd\r\n" + ABC_TRAILER, UNSIGNED_CHUNKS))
                .isEqualTo("400 IncompleteBody");
    }

    @Test
    void neverStoresFramingThatItDoesNotDecode() throws IOException {
        String framed = "3\r\nabc\r\n0\r\n\r\n";
        String encoding = "content-encoding: aws-chunked";
        String decodedLength = "x-amz-decoded-content-length: 3";
        assertThat(outcome("PUT " + bucket + "/new", "abc", decodedLength)).isEqualTo("200");
        assertThat(outcome("PUT " + old, framed, encoding, decodedLength)).isEqualTo("400 InvalidRequest");
        assertThat(outcome("PUT " + old, framed, encoding, decodedLength,
                "x-amz-content-sha256: " + RawClient.sha256(framed))).isEqualTo("400 InvalidRequest");
        assertThat(outcome("PUT " + old, Integer.toHexString(framed.length()) + "\r\n" + framed + "\r\n0\r\n\r\n",
                encoding, decodedLength, "content-length", "transfer-encoding: chunked"))
                .isEqualTo("400 IncompleteBody");
    }

    @Test
    void algorithmThatIsNamedMustBeThatOfTheChecksum() throws IOException {
        String checksum = "x-amz-checksum-crc32: NSRBwg==";
        String other = "x-amz-sdk-checksum-algorithm: SHA1";
        assertThat(outcome("PUT " + bucket + "/new", "abc", checksum, "x-amz-sdk-checksum-algorithm: crc32"))
                .isEqualTo("200");
        assertThat(outcome("PUT " + old, "abc", checksum, other)).isEqualTo("400 BadDigest");
        assertThat(outcome("PUT " + old, "3\r\nabc\r\n" + ABC_TRAILER, UNSIGNED_CHUNKS[0], UNSIGNED_CHUNKS[1], other))
                .isEqualTo("400 BadDigest");
        assertThat(outcome("POST " + bucket + "?delete", "<Delete><Object><Key>old</Key></Object></Delete>", other))
                .isEqualTo("400 InvalidRequest");
    }

    @Test
    void takesAwsChunksInsideHttpChunksWithNoLength() throws IOException {
        String framed = "3\r\nabc\r\n" + ABC_TRAILER;
        String body = Integer.toHexString(framed.length()) + "\r\n" + framed + "\r\n0\r\n\r\n";
        assertThat(outcome("PUT " + bucket + "/new", body, UNSIGNED_CHUNKS[0], UNSIGNED_CHUNKS[1], UNSIGNED_CHUNKS[2],
                "content-length", "transfer-encoding: chunked")).isEqualTo("200");
        Reply got = client.call("GET " + bucket + "/new", "", "x-amz-checksum-mode: ENABLED");
        assertThat(got.body()).isEqualTo("abc");
        assertThat(got.headers()).containsEntry("x-amz-checksum-crc32", "NSRBwg==")
                .doesNotContainKey("content-encoding");
    }

    @Test
    void continuesAfterTheStoreAcceptedEvenAnEmptyBody() throws IOException {
        for (String body : List.of("", "abc")) {
            client.sendHead("PUT " + bucket + "/new", body.length(), "expect: 100-continue");
            assertThat(client.reply().outcome()).isEqualTo("100");
            client.send(body);
            assertThat(client.reply().outcome()).isEqualTo("200");
        }
        client.sendHead("PUT /missing/new", 3, "expect: 100-continue");
        assertThat(client.reply().outcome()).isEqualTo("404 NoSuchBucket");
    }

    @Test
    void bodyThatEndsEarlyPublishesNothing() throws IOException {
        client.sendHead("PUT " + old, 6 * MIB);
        client.send("x".repeat(5 * MIB));
        client.stopSending();
        assertThat(client.reply().outcome()).isEqualTo("400 IncompleteBody");
    }

    @Test
    void clientThatVanishesInAnUploadLeavesNothingOpen() throws IOException {
        client.sendHead("PUT " + old, 6 * MIB);
        client.send("x".repeat(MIB));
        await(() -> endpoint.probe.open.get() == 1);
    }

    @Test
    void clientThatDoesNotReadHoldsBackTheStore() throws IOException {
        assertThat(outcome("PUT " + bucket + "/large", "x".repeat(32 * MIB))).isEqualTo("200");
        endpoint.probe.bytesRead.set(0);
        client.sendHead("GET " + bucket + "/large", 0);
        await(() -> {
            long before = endpoint.probe.bytesRead.get();
            LockSupport.parkNanos(200_000_000);
            return before > 0 && endpoint.probe.bytesRead.get() == before;
        });
        assertThat(endpoint.probe.bytesRead.get()).isLessThan(32 * MIB);
        assertThat(gauge("skerry.s3.buffered")).isLessThan(2 * MIB);
    }

    @Test
    void damageIsAnErrorBeforeTheFirstByteAndACutConnectionAfter() throws IOException {
        assertThat(outcome("PUT " + bucket + "/large", "x".repeat(2 * MIB))).isEqualTo("200");
        endpoint.probe.intactBytes = 0;
        assertThat(outcome("GET " + bucket + "/large", "")).isEqualTo("500 InternalError");
        endpoint.probe.intactBytes = MIB;
        Reply cut = client.call("GET " + bucket + "/large", "");
        assertThat(cut.headers()).containsEntry("content-length", "" + 2 * MIB);
        assertThat(cut.body().chars().distinct()).containsExactly((int) 'x');
        assertThat(cut.body().length()).isLessThanOrEqualTo(MIB);
    }

    @ParameterizedTest
    @CsvSource({"UNAVAILABLE,503 ServiceUnavailable", "BUSY,503 SlowDown"})
    void storeThatCannotAnswerIsNeverTakenForAbsence(Refusal refusal, String expected) throws IOException {
        String upload = startUpload(old);
        endpoint.probe.storeFailure = refusal;
        for (String request : List.of("GET /", "PUT " + bucket, "DELETE " + bucket, "GET " + bucket,
                "GET " + bucket + "?list-type=2", "GET " + bucket + "?uploads", "GET " + bucket + "?acl",
                "GET " + old, "GET " + bucket + "/missing", "GET " + old + "?tagging", "PUT " + old, "DELETE " + old,
                "POST " + old + "?uploads", "PUT " + upload + "&partNumber=1", "GET " + upload, "DELETE " + upload)) {
            assertThat(outcome(request, "")).as(request).isEqualTo(expected);
        }
        assertThat(List.of(outcome("HEAD " + bucket, ""), outcome("HEAD " + old, ""))).containsOnly("503");
        assertThat(outcome("PUT " + bucket + "/copy", "", "x-amz-copy-source: " + old)).isEqualTo(expected);
        assertThat(outcome("POST " + bucket + "?delete", "<Delete><Object><Key>old</Key></Object></Delete>"))
                .isEqualTo(expected);
        assertThat(outcome("POST " + upload, completion("0", 1))).isEqualTo(expected);

        endpoint.probe.heal();
        endpoint.probe.keyringFailure = refusal;
        assertThat(outcome("GET " + old, "")).isEqualTo(expected);
    }

    @Test
    void bodiesThatDoNotArriveHoldUpNoListing() throws IOException {
        List<RawClient> slow = new ArrayList<>();
        try {
            while (slow.size() < 16) {
                slow.add(endpoint.raw());
                slow.getLast().sendHead("POST " + bucket + "?delete", 100, "expect: 100-continue");
                assertThat(slow.getLast().reply().outcome()).as("its turn has begun").isEqualTo("100");
            }
            assertThat(client.call("GET " + bucket, "").all("Key")).containsExactly("old");
        } finally {
            for (RawClient each : slow) {
                each.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&list-type=2", "&versions", "&uploads"})
    void listingIsUrlEncodedOnlyOnRequest(String kind) throws IOException {
        for (String key : List.of("/a%01", "/a%20%2B")) {
            assertThat(outcome("PUT " + bucket + key, "")).isEqualTo("200");
            startUpload(bucket + key);
        }
        String list = "GET " + bucket + "?prefix=a" + kind;
        Reply plain = client.call(list, "");
        assertThat(plain.all("Key")).containsExactly("a&#x1;", "a +");
        assertThat(plain.all("EncodingType")).isEmpty();
        assertThat(client.call(list + "&encoding-type=url", "").all("Key")).containsExactly("a%01", "a%20%2B");
    }

    @Test
    void emptyLastPartHasNoContentRange() throws IOException {
        String key = bucket + "/new";
        String upload = startUpload(key);
        String first = client.call("PUT " + upload + "&partNumber=1", "x".repeat(5 * MIB)).headers().get("etag");
        String last = client.call("PUT " + upload + "&partNumber=2", "").headers().get("etag");
        assertThat(outcome("POST " + upload,
                "<CompleteMultipartUpload>" + part(1, first) + part(2, last) + "</CompleteMultipartUpload>"))
                .isEqualTo("200");

        assertThat(client.call("HEAD " + key + "?partNumber=1", "").headers()).containsEntry("content-range",
                "bytes 0-5242879/5242880");
        Reply empty = client.call("GET " + key + "?partNumber=2", "");
        assertThat(empty.status()).isEqualTo(200);
        assertThat(empty.headers()).containsEntry("content-length", "0").containsEntry("x-amz-mp-parts-count", "2")
                .doesNotContainKey("content-range");
    }

    @Test
    void answersPipelinedRequestsInOrder() throws IOException {
        client.sendHead("PUT " + bucket + "/new", 1);
        client.send("1");
        client.sendHead("PUT /missing/new", 1);
        client.send("2");
        client.sendHead("HEAD " + bucket + "/missing", 0);
        client.sendHead("GET " + bucket + "/new", 0);
        assertThat(List.of(client.reply().outcome(), client.reply().outcome(), client.reply(false).outcome(),
                client.reply().body())).containsExactly("200", "404 NoSuchBucket", "404", "1");
    }

    @Test
    void findsTheBucketInTheHostAsItWasSigned() throws IOException {
        for (String domain : List.of(".s3.test", ".s3.test:80", ".localhost:443")) {
            assertThat(client.call("GET /old", "", "host: " + bucket.substring(1) + domain).body()).isEqualTo(OLD);
        }
    }

    @Test
    void plusInACopySourceIsASpace() throws IOException {
        assertThat(outcome("PUT " + bucket + "/a%20b%2Bc", "abc")).isEqualTo("200");
        assertThat(outcome("PUT " + bucket + "/copy", "", "x-amz-copy-source: " + bucket + "/a+b%2Bc"))
                .isEqualTo("200");
        assertThat(client.call("GET " + bucket + "/copy", "").body()).isEqualTo("abc");
    }

    @Test
    void judgesTheConditionsOfARead() throws IOException {
        Map<String, String> headers = client.call("HEAD " + old, "").headers();
        String etag = headers.get("etag");
        String modified = headers.get("last-modified");
        String past = "Mon, 01 Jan 2001 00:00:00 GMT";
        String get = "GET " + old;
        assertThat(outcome(get, "", "if-none-match: \"0\", W/" + etag)).isEqualTo("304");
        assertThat(outcome(get, "", "if-modified-since: " + modified)).isEqualTo("304");
        assertThat(outcome(get, "", "if-modified-since: " + modified, "if-none-match: \"0\"")).isEqualTo("200");
        assertThat(outcome(get, "", "if-match: \"0\"")).isEqualTo("412 PreconditionFailed");
        assertThat(outcome(get, "", "if-unmodified-since: " + past)).isEqualTo("412 PreconditionFailed");
        assertThat(outcome(get, "", "if-unmodified-since: " + past, "if-match: " + etag)).isEqualTo("200");
        assertThat(outcome(get, "", "range: bytes=1-", "if-range: " + etag)).isEqualTo("206");
        assertThat(outcome(get, "", "range: bytes=1-", "if-range: \"0\"")).isEqualTo("200");
    }

    @Test
    void textStaysTextInHeaders() throws IOException {
        assertThat(outcome("GET " + old + "?response-content-type=a%0D%0Ab%3Ac", "")).isEqualTo("400 InvalidArgument");
        assertThat(outcome("PUT " + old + "?x-amz-meta-a=b%0D%0Ac", "")).isEqualTo("400 InvalidArgument");
        assertThat(outcome("PUT " + bucket + "/new?x-amz-meta-b=%C3%A5", "", "x-amz-meta-a: é")).isEqualTo("200");
        assertThat(client.call("HEAD " + bucket + "/new", "").headers()).containsEntry("x-amz-meta-a", "é")
                .containsEntry("x-amz-meta-b", "å");

        var metadata = new ObjectMetadata(Map.of(), Map.of("a", "b\r\nc", "no name", "d"));
        try (Writer<ObjectInfo> writer = endpoint.node.root().objects().put(bucket.substring(1), "native", metadata,
                Precondition.NONE, new BodyOptions(0, true, null))) {
            writer.commit(Expected.NOTHING);
        }
        assertThat(client.call("HEAD " + bucket + "/native", "").headers())
                .containsEntry("x-amz-meta-a", "=?UTF-8?B?Yg0KYw==?=").containsEntry("x-amz-missing-meta", "1");
    }

    @Test
    void refusesWhatIsPastALimit() throws IOException {
        assertThat(outcome("PUT " + bucket + "/" + "k".repeat(1024), "")).isEqualTo("200");
        assertThat(outcome("PUT " + bucket + "/" + "k".repeat(1025), "")).isEqualTo("400 KeyTooLongError");
        assertThat(outcome("PUT " + old, "", "x-amz-meta-a: " + "v".repeat(2048))).isEqualTo("400 MetadataTooLarge");
        assertThat(outcome("PUT /Not_A_Bucket", "")).isEqualTo("400 InvalidBucketName");
        assertThat(outcome("GET " + bucket + "?max-keys=-1", "")).isEqualTo("400 InvalidArgument");
        assertThat(outcome("GET " + bucket + "?list-type=2&continuation-token=%21", ""))
                .isEqualTo("400 InvalidArgument");
        assertThat(outcome("PUT " + old, "", "x-filler: " + "v".repeat(17_000)))
                .isEqualTo("400 RequestHeaderSectionTooLarge");
    }

    @Test
    void refusesABadBatchDeleteAsAWhole() throws IOException {
        String entry = "<Object><Key>old</Key></Object>";
        for (String document : List.of("", "<Delete>" + entry, "<Delete>" + entry + "<Object/></Delete>",
                "<Delete>" + entry.repeat(1001) + "</Delete>",
                "<!DOCTYPE Delete [<!ENTITY k 'old'>]><Delete><Object><Key>&k;</Key></Object></Delete>")) {
            assertThat(outcome("POST " + bucket + "?delete", document)).isEqualTo("400 MalformedXML");
        }
        assertThat(
                outcome("POST " + bucket + "?delete", "<Delete><Object><Key>old</Key><Size>1</Size></Object></Delete>"))
                .isEqualTo("501 NotImplemented");
        assertThat(outcome("POST " + bucket + "?delete", "<Delete>" + entry + " ".repeat(4 * MIB) + "</Delete>"))
                .isEqualTo("400 MaxMessageLengthExceeded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <Key>%s</Key>                           | 9216 | 400 KeyTooLongError
            <Key>a</Key><VersionId>%s</VersionId>   | 128  | 400 InvalidArgument
            <Key>a</Key><ETag>%s</ETag>             | 128  | 400 InvalidArgument
            """)
    void oversizedFieldRefusesTheWholeBatchDelete(String fields, int limit, String expected) throws IOException {
        String request = "POST " + bucket + "?delete";
        String longest = "é".repeat(limit / 2);
        assertThat(client.call(request, "<Delete><Object>" + fields.formatted(longest) + "</Object></Delete>").status())
                .isEqualTo(200);
        for (String text : List.of(longest + "a", "\"".repeat(3 * MIB))) {
            Reply reply = client.call(request,
                    "<Delete><Object><Key>old</Key></Object><Object>" + fields.formatted(text) + "</Object></Delete>");
            assertThat(reply.outcome()).isEqualTo(expected);
            assertThat(reply.body().length()).isLessThan(1024);
        }
    }

    @Test
    void errorQuotesOnlyTheStartOfWhatItRefuses() throws IOException {
        Reply reply = client.call("POST " + bucket + "?delete", "<?xml version='" + "9".repeat(MIB) + "'?><Delete/>");
        assertThat(reply.outcome()).isEqualTo("400 MalformedXML");
        assertThat(reply.body().length()).isBetween(1024, 2048);
    }

    @Test
    void completionMayNameOnlyTheChecksumTypeOfItsUpload() throws IOException {
        String fullObject = "x-amz-checksum-type: FULL_OBJECT";
        String upload = startUpload(bucket + "/new", "x-amz-checksum-algorithm: CRC32", fullObject);
        String parts = completion(client.call("PUT " + upload + "&partNumber=1", "abc").headers().get("etag"), 1);
        assertThat(outcome("POST " + upload, parts, "x-amz-checksum-type: nonsense")).isEqualTo("400 InvalidRequest");
        assertThat(outcome("POST " + upload, parts, "x-amz-checksum-type: COMPOSITE")).isEqualTo("400 BadDigest");
        Reply first = client.call("POST " + upload, parts, fullObject);
        assertThat(first.all("ChecksumCRC32")).containsExactly("NSRBwg==");
        assertThat(client.call("POST " + upload, parts, fullObject).body()).isEqualTo(first.body());

        assertThat(outcome("POST " + startUpload(old), parts, fullObject)).isEqualTo("400 BadDigest");
        assertThat(outcome("POST " + old + "?uploadId=unknown", parts, fullObject)).isEqualTo("404 NoSuchUpload");
    }

    @Test
    void refusesABadCompletion() throws IOException {
        String upload = startUpload(old);
        String etag = client.call("PUT " + upload + "&partNumber=1", "abc").headers().get("etag");
        assertThat(outcome("PUT " + upload + "&partNumber=2", "abc")).isEqualTo("200");
        assertThat(outcome("PUT " + upload + "&partNumber=10001", "abc")).isEqualTo("400 InvalidArgument");

        assertThat(outcome("POST " + upload, completion(etag))).isEqualTo("400 MalformedXML");
        assertThat(outcome("POST " + upload, completion(etag, 1, 2))).isEqualTo("400 EntityTooSmall");
        assertThat(outcome("POST " + upload, completion(etag, 2, 1))).isEqualTo("400 InvalidPartOrder");
        assertThat(outcome("POST " + upload, completion(etag, 3))).isEqualTo("400 InvalidPart");
        assertThat(outcome("POST " + upload, completion("0", 1))).isEqualTo("400 InvalidPart");
        assertThat(outcome("POST " + upload, completion(etag, 1), "if-none-match: *"))
                .isEqualTo("412 PreconditionFailed");
        assertThat(outcome("POST " + old + "?uploadId=unknown", completion(etag, 1))).isEqualTo("404 NoSuchUpload");
    }

    /** Returns the path and query that name the upload. */
    private String startUpload(String path, String... headers) throws IOException {
        return path + "?uploadId=" + client.call("POST " + path + "?uploads", "", headers).all("UploadId").getFirst();
    }

    private static String part(int number, String etag) {
        return "<Part><PartNumber>" + number + "</PartNumber><ETag>" + etag + "</ETag></Part>";
    }

    private static String completion(String etag, int... numbers) {
        return IntStream.of(numbers).mapToObj(number -> part(number, etag))
                .collect(Collectors.joining("", "<CompleteMultipartUpload>", "</CompleteMultipartUpload>"));
    }

    @Test
    void countsRequestsAndErrors() throws IOException {
        assertThat(outcome("GET " + bucket + "?website", "")).isEqualTo("404 NoSuchWebsiteConfiguration");
        // The connection's next reply comes after the request above has been counted.
        assertThat(outcome("HEAD " + bucket, "")).isEqualTo("200");
        assertThat(
                endpoint.metrics.get("skerry.s3.requests").tag("operation", "GetBucketWebsite").timer().count())
                .isOne();
        assertThat(endpoint.metrics.get("skerry.s3.errors").tag("code", "NoSuchWebsiteConfiguration").counter().count())
                .isOne();
    }
}
