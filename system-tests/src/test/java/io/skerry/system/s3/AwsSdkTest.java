package io.skerry.system.s3;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Admin;
import io.skerry.api.Credentials;
import io.skerry.api.internal.Digests;
import java.io.IOException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.Bucket;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.ChecksumMode;
import software.amazon.awssdk.services.s3.model.ChecksumType;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.MetadataDirective;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.Part;
import software.amazon.awssdk.services.s3.model.Permission;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** The AWS SDK for Java on its default settings: signed aws-chunked bodies with trailers, and checked downloads. */
class AwsSdkTest {
    private static final int MIB = 1 << 20;
    /** In the order of their UTF-8 bytes. */
    private static final List<String> AWKWARD_KEYS = List.of(" ", "%2F", "/a", "<&>\"'", "a", "a b+c%20", "a.txt", "a/",
            "a/../b", "a//b", "a/b", "a0", "line\r\nbreak", "obj+", "obj/", "obj1", "what?#", "\uFF5E", "\uD83D\uDE00");

    private static Endpoint endpoint;
    private static S3Client s3;
    private String bucket;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        endpoint = new Endpoint(data);
        s3 = endpoint.sdk(endpoint.node.rootCredentials());
    }

    @AfterAll
    static void stop() {
        s3.close();
        endpoint.close();
    }

    @BeforeEach
    void createBucket() {
        bucket = endpoint.newBucket();
    }

    private String put(String key, String body) {
        return s3.putObject(r -> r.bucket(bucket).key(key), RequestBody.fromString(body)).eTag();
    }

    private String get(String key) {
        return s3.getObjectAsBytes(r -> r.bucket(bucket).key(key)).asUtf8String();
    }

    private static void assertFails(String code, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(S3Exception.class,
                e -> assertThat(e.awsErrorDetails().errorCode()).isEqualTo(code));
    }

    private static String base64(String algorithm, byte[] bytes) {
        return Base64.getEncoder().encodeToString(digest(algorithm, bytes));
    }

    private static byte[] digest(String algorithm, byte[] bytes) {
        return io.skerry.api.ChecksumAlgorithm.valueOf(algorithm).newDigest().digest(bytes);
    }

    @Test
    void createsListsAndDeletesBuckets() {
        for (String name : List.of("paged-b", "paged-a", "paged-c", "paged-a")) {
            s3.createBucket(r -> r.bucket(name));
        }
        assertThat(s3.listBucketsPaginator(r -> r.prefix("paged-").maxBuckets(2)).buckets()).extracting(Bucket::name)
                .containsExactly("paged-a", "paged-b", "paged-c");
        assertThat(s3.headBucket(r -> r.bucket("paged-a")).bucketRegion()).isEqualTo("us-east-1");
        assertThat(s3.getBucketLocation(r -> r.bucket("paged-a")).locationConstraintAsString()).isEmpty();
        s3.deleteBucket(r -> r.bucket("paged-a"));
        assertFails("NoSuchBucket", () -> s3.listObjectsV2(r -> r.bucket("paged-a")));
        put("key", "body");
        assertFails("BucketNotEmpty", () -> s3.deleteBucket(r -> r.bucket(bucket)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4097, 131_072, 9 * MIB + 1})
    void returnsWhatWasPut(int size) {
        byte[] body = noise(size);
        s3.putObject(r -> r.bucket(bucket).key("key").contentType("text/x-test").contentEncoding("br")
                .cacheControl("no-cache").metadata(Map.of("Colour", "dark  red", "empty", "")),
                RequestBody.fromBytes(body));

        var got = s3.getObjectAsBytes(r -> r.bucket(bucket).key("key").checksumMode(ChecksumMode.ENABLED)
                .responseContentDisposition("attachment"));
        assertThat(got.asByteArray()).isEqualTo(body);
        assertThat(got.response().eTag()).isEqualTo('"' + HexFormat.of().formatHex(Digests.md5().digest(body)) + '"');
        assertThat(got.response().checksumCRC32()).isEqualTo(base64("CRC32", body));
        assertThat(got.response().metadata()).isEqualTo(Map.of("colour", "dark  red", "empty", ""));
        assertThat(
                List.of(got.response().contentType(), got.response().contentEncoding(), got.response().cacheControl(),
                        got.response().contentDisposition()))
                .containsExactly("text/x-test", "br", "no-cache", "attachment");
        assertThat(s3.headObject(r -> r.bucket(bucket).key("key")).contentLength()).isEqualTo(size);
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket)).contents().getFirst().lastModified())
                .isEqualTo(got.response().lastModified());
    }

    @Test
    void partialReadCarriesNoChecksumOfTheWhole() {
        put("key", "0123456789");
        var got = s3.getObjectAsBytes(
                r -> r.bucket(bucket).key("key").range("bytes=2-4").checksumMode(ChecksumMode.ENABLED));
        assertThat(got.asUtf8String()).isEqualTo("234");
        assertThat(got.response().contentRange()).isEqualTo("bytes 2-4/10");
        assertThat(got.response().checksumCRC32()).isNull();
        assertFails("InvalidRange", () -> s3.getObjectAsBytes(r -> r.bucket(bucket).key("key").range("bytes=10-")));
    }

    @Test
    void keysAreNotPathsAndListInByteOrder() {
        AWKWARD_KEYS.reversed().forEach(key -> put(key, key));
        AWKWARD_KEYS.forEach(key -> assertThat(get(key)).isEqualTo(key));
        assertFails("NoSuchKey", () -> get("obj"));

        for (EncodingType encoding : Arrays.asList(null, EncodingType.URL)) {
            assertThat(s3.listObjectsV2Paginator(r -> r.bucket(bucket).maxKeys(2).encodingType(encoding)).contents())
                    .extracting(S3Object::key).isEqualTo(AWKWARD_KEYS);
            assertThat(
                    s3.listObjectVersionsPaginator(r -> r.bucket(bucket).maxKeys(2).encodingType(encoding)).versions())
                    .extracting(ObjectVersion::key).isEqualTo(AWKWARD_KEYS);
            var first = s3
                    .listObjects(r -> r.bucket(bucket).prefix("a").delimiter("/").maxKeys(4).encodingType(encoding));
            assertThat(first.contents()).extracting(S3Object::key).containsExactly("a", "a b+c%20", "a.txt");
            assertThat(first.commonPrefixes()).extracting(CommonPrefix::prefix).containsExactly("a/");
            var rest = s3.listObjects(r -> r.bucket(bucket).prefix("a").delimiter("/").marker(first.nextMarker()));
            assertThat(rest.contents()).extracting(S3Object::key).containsExactly("a0");
            assertThat(rest.commonPrefixes()).isEmpty();
        }

        var all = AWKWARD_KEYS.stream().map(key -> ObjectIdentifier.builder().key(key).build()).toList();
        assertThat(s3.deleteObjects(r -> r.bucket(bucket).delete(d -> d.objects(all))).deleted()).hasSameSizeAs(all);
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket)).keyCount()).isZero();
    }

    @Test
    void urlEncodingListsKeysThatXmlCannotExpress() {
        put("a\u0001 +", "");
        put("b +", "");
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket).encodingType(EncodingType.URL)).contents())
                .extracting(S3Object::key)
                .containsExactly("a\u0001 +", "b +");
    }

    @Test
    void exactlyOneOfRacingCreatorsWins() throws Exception {
        List<Callable<String>> racers = IntStream.range(0, 8).mapToObj(Integer::toString)
                .<Callable<String>>map(body -> () -> {
                    try {
                        s3.putObject(r -> r.bucket(bucket).key("key").ifNoneMatch("*"), RequestBody.fromString(body));
                        return body;
                    } catch (S3Exception e) {
                        return e.awsErrorDetails().errorCode();
                    }
                }).toList();
        try (var threads = Executors.newFixedThreadPool(racers.size())) {
            assertThat(threads.invokeAll(racers)).extracting(Future::get)
                    .filteredOn(outcome -> !outcome.equals("PreconditionFailed")).containsExactly(get("key"));
        }
    }

    @Test
    void writesAndDeletesOnlyWhatMatches() {
        String old = put("key", "old");
        String current = s3.putObject(r -> r.bucket(bucket).key("key").ifMatch(old), RequestBody.fromString("new"))
                .eTag();
        assertFails("PreconditionFailed",
                () -> s3.putObject(r -> r.bucket(bucket).key("key").ifMatch(old), RequestBody.fromString("lost")));
        assertFails("PreconditionFailed", () -> s3.deleteObject(r -> r.bucket(bucket).key("key").ifMatch(old)));
        assertThat(s3.deleteObjects(r -> r.bucket(bucket)
                .delete(d -> d.objects(ObjectIdentifier.builder().key("key").eTag(old).build(),
                        ObjectIdentifier.builder().key("key").versionId("7").build())))
                .errors()).extracting(S3Error::code)
                .containsExactly("PreconditionFailed", "InvalidArgument");
        assertThat(get("key")).isEqualTo("new");
        s3.deleteObject(r -> r.bucket(bucket).key("key").ifMatch(current));
        assertFails("NoSuchKey", () -> get("key"));
    }

    @Test
    void copiesWithinAndBetweenBuckets() {
        String source = "a b+c?%";
        String body = "x".repeat(100_000);
        String etag = s3.putObject(r -> r.bucket(bucket).key(source).metadata(Map.of("a", "1")),
                RequestBody.fromString(body)).eTag();
        String other = endpoint.newBucket();
        s3.copyObject(r -> r.sourceBucket(bucket).sourceKey(source).destinationBucket(other).destinationKey("copy")
                .copySourceIfMatch(etag));
        assertFails("PreconditionFailed", () -> s3.copyObject(r -> r.sourceBucket(bucket).sourceKey(source)
                .destinationBucket(other).destinationKey("copy").copySourceIfNoneMatch(etag)));
        assertFails("InvalidRequest", () -> s3.copyObject(
                r -> r.sourceBucket(bucket).sourceKey(source).destinationBucket(bucket).destinationKey(source)));
        s3.copyObject(r -> r.sourceBucket(bucket).sourceKey(source).destinationBucket(bucket).destinationKey(source)
                .metadataDirective(MetadataDirective.REPLACE).metadata(Map.of("b", "2")));

        var copy = s3.getObjectAsBytes(r -> r.bucket(other).key("copy"));
        assertThat(List.of(copy.asUtf8String(), get(source))).containsOnly(body);
        assertThat(copy.response().metadata()).isEqualTo(Map.of("a", "1"));
        assertThat(s3.headObject(r -> r.bucket(bucket).key(source)).metadata()).isEqualTo(Map.of("b", "2"));
    }

    @ParameterizedTest
    @CsvSource({"CRC32,COMPOSITE", "CRC32,FULL_OBJECT", "CRC32C,FULL_OBJECT", "CRC64NVME,FULL_OBJECT", "SHA1,COMPOSITE",
            "SHA256,COMPOSITE"})
    void assemblesPartsAndTheirChecksums(String algorithm, ChecksumType type) {
        byte[] whole = noise(5 * MIB + 1000);
        byte[] head = Arrays.copyOf(whole, 5 * MIB);
        byte[] tail = Arrays.copyOfRange(whole, 5 * MIB, whole.length);
        String header = "x-amz-checksum-" + algorithm.toLowerCase(Locale.ROOT);
        s3.putObject(r -> r.bucket(bucket).key("source"), RequestBody.fromBytes(whole));
        String id = s3.createMultipartUpload(r -> r.bucket(bucket).key("key").checksumAlgorithm(algorithm)
                .checksumType(type)).uploadId();
        s3.uploadPartCopy(
                r -> r.sourceBucket(bucket).sourceKey("source").copySourceRange("bytes=0-" + (head.length - 1))
                        .destinationBucket(bucket).destinationKey("key").uploadId(id).partNumber(1));
        s3.uploadPart(r -> r.bucket(bucket).key("key").uploadId(id).partNumber(2)
                .overrideConfiguration(o -> o.putHeader(header, base64(algorithm, tail))), RequestBody.fromBytes(tail));
        List<CompletedPart> parts = s3.listPartsPaginator(r -> r.bucket(bucket).key("key").uploadId(id).maxParts(1))
                .parts().stream().map(AwsSdkTest::completed).toList();

        Supplier<String> complete = () -> s3.completeMultipartUpload(
                r -> r.bucket(bucket).key("key").uploadId(id).checksumType(type).multipartUpload(m -> m.parts(parts)))
                .eTag();
        assertThat(complete.get()).endsWith("-2\"").as("a repeat of the request").isEqualTo(complete.get());

        byte[] digests = ByteBuffer.allocate(2 * digest(algorithm, head).length).put(digest(algorithm, head))
                .put(digest(algorithm, tail)).array();
        var described = s3.headObject(r -> r.bucket(bucket).key("key").checksumMode(ChecksumMode.ENABLED));
        assertThat(described.checksumType()).isEqualTo(type);
        assertThat(described.sdkHttpResponse().firstMatchingHeader(header))
                .hasValue(
                        type == ChecksumType.COMPOSITE ? base64(algorithm, digests) + "-2" : base64(algorithm, whole));
        assertThat(s3.getObjectAsBytes(r -> r.bucket(bucket).key("key")).asByteArray()).isEqualTo(whole);
        var second = s3
                .getObjectAsBytes(r -> r.bucket(bucket).key("key").partNumber(2).checksumMode(ChecksumMode.ENABLED));
        assertThat(second.asByteArray()).isEqualTo(tail);
        assertThat(second.response().partsCount()).isEqualTo(2);
    }

    private static CompletedPart completed(Part part) {
        return CompletedPart.builder().partNumber(part.partNumber()).eTag(part.eTag())
                .checksumCRC32(part.checksumCRC32())
                .checksumCRC32C(part.checksumCRC32C()).checksumCRC64NVME(part.checksumCRC64NVME())
                .checksumSHA1(part.checksumSHA1()).checksumSHA256(part.checksumSHA256()).build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"CRC32C", "SHA1", "SHA256"})
    void storesTheChecksumInATrailer(String algorithm) {
        byte[] body = noise(200_000);
        s3.putObject(r -> r.bucket(bucket).key("key").checksumAlgorithm(ChecksumAlgorithm.fromValue(algorithm)),
                RequestBody.fromBytes(body));
        assertThat(s3.headObject(r -> r.bucket(bucket).key("key").checksumMode(ChecksumMode.ENABLED)).sdkHttpResponse()
                .firstMatchingHeader("x-amz-checksum-" + algorithm)).hasValue(base64(algorithm, body));
    }

    @Test
    void pagesThroughUploadsAndAbortsThem() {
        List<String> ids = Stream.of("a", "a", "a", "b/c", "d")
                .map(key -> s3.createMultipartUpload(r -> r.bucket(bucket).key(key)).uploadId()).toList();
        var pages = s3.listMultipartUploadsPaginator(r -> r.bucket(bucket).delimiter("/").maxUploads(2));
        assertThat(pages.uploads()).extracting(MultipartUpload::uploadId)
                .containsExactlyInAnyOrder(ids.get(0), ids.get(1), ids.get(2), ids.get(4));
        assertThat(pages.commonPrefixes()).extracting(CommonPrefix::prefix).containsExactly("b/");
        s3.abortMultipartUpload(r -> r.bucket(bucket).key("d").uploadId(ids.getLast()));
        assertFails("NoSuchUpload", () -> s3.listParts(r -> r.bucket(bucket).key("d").uploadId(ids.getLast())));
    }

    @Test
    void presignedUrlsDoWhatWasSignedAndNoMore() throws IOException {
        try (S3Presigner presigner = endpoint.presigner(); RawClient browser = endpoint.raw()) {
            Duration hour = Duration.ofHours(1);
            URL upload = presigner.presignPutObject(
                    p -> p.signatureDuration(hour).putObjectRequest(r -> r.bucket(bucket).key("a b"))).url();
            URL download = presigner.presignGetObject(
                    p -> p.signatureDuration(hour).getObjectRequest(r -> r.bucket(bucket).key("a b"))).url();
            String rest = " HTTP/1.1\r\nHost: " + upload.getAuthority() + "\r\n";

            browser.send("PUT " + upload.getFile() + rest + "Content-Length: 2\r\n\r\nhi");
            assertThat(browser.reply().outcome()).isEqualTo("200");
            browser.send("PUT " + upload.getFile() + rest + "x-amz-copy-source: other/secret\r\n\r\n");
            assertThat(browser.reply().outcome()).isEqualTo("403 AccessDenied");
            browser.send("DELETE " + download.getFile() + rest + "\r\n");
            assertThat(browser.reply().outcome()).isEqualTo("403 SignatureDoesNotMatch");
            browser.send("GET " + download.getFile() + rest + "\r\n");
            assertThat(browser.reply().body()).isEqualTo("hi");
        }
    }

    @Test
    void presignedUrlMayNameAnAlgorithmWithoutAChecksum() throws IOException {
        try (S3Presigner presigner = endpoint.presigner(); RawClient browser = endpoint.raw()) {
            URL upload = presigner.presignPutObject(p -> p.signatureDuration(Duration.ofHours(1))
                    .putObjectRequest(r -> r.bucket(bucket).key("key").overrideConfiguration(
                            o -> o.putRawQueryParameter("x-amz-sdk-checksum-algorithm", "SHA256"))))
                    .url();
            browser.send("PUT " + upload.getFile() + " HTTP/1.1\r\nHost: " + upload.getAuthority()
                    + "\r\nContent-Length: 1\r\n\r\na");
            assertThat(browser.reply().headers()).containsEntry("x-amz-checksum-sha256",
                    base64("SHA256", new byte[]{'a'}));
        }
    }

    @Test
    void keyStopsWorkingWhenItIsRevoked() {
        Credentials key = endpoint.node.root().admin().createKey(Admin.DEFAULT_TENANT);
        try (S3Client holder = endpoint.sdk(key);
                S3Client guesser = endpoint.sdk(new Credentials(key.accessKey(), "wrong"))) {
            assertThat(holder.listBuckets().owner().id()).isEqualTo(Admin.DEFAULT_TENANT);
            assertFails("SignatureDoesNotMatch", guesser::listBuckets);
            endpoint.node.root().admin().deleteKey(key.accessKey());
            assertFails("InvalidAccessKeyId", holder::listBuckets);
        }
    }

    @Test
    void tellsTheTruthAboutSettingsThatCannotChange() {
        put("key", "body");
        assertThat(s3.getBucketVersioning(r -> r.bucket(bucket)).status()).isNull();
        assertThat(s3.getObjectTagging(r -> r.bucket(bucket).key("key")).tagSet()).isEmpty();
        assertThat(s3.getObjectAcl(r -> r.bucket(bucket).key("key")).grants()).singleElement()
                .returns(Permission.FULL_CONTROL, grant -> grant.permission())
                .returns(Admin.DEFAULT_TENANT, grant -> grant.grantee().id());
        assertThat(s3.getObjectAsBytes(r -> r.bucket(bucket).key("key").versionId("null")).asUtf8String())
                .isEqualTo("body");
        assertFails("NoSuchBucketPolicy", () -> s3.getBucketPolicy(r -> r.bucket(bucket)));
        assertFails("NoSuchBucket", () -> s3.getBucketPolicy(r -> r.bucket("missing")));
        assertFails("NoSuchKey", () -> s3.getObjectTagging(r -> r.bucket(bucket).key("missing")));
    }
}
