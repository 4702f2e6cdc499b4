package io.skerry.system.s3;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.internal.Digests;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;
import software.amazon.awssdk.services.s3.model.DeleteMarkerEntry;
import software.amazon.awssdk.services.s3.model.DeleteObjectRequest;
import software.amazon.awssdk.services.s3.model.DeletedObject;
import software.amazon.awssdk.services.s3.model.GetObjectAttributesResponse;
import software.amazon.awssdk.services.s3.model.Grant;
import software.amazon.awssdk.services.s3.model.LifecycleRule;
import software.amazon.awssdk.services.s3.model.ObjectLockRetention;
import software.amazon.awssdk.services.s3.model.ObjectPart;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.OwnershipControlsRule;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.services.s3.model.RenameObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.Tag;
import software.amazon.awssdk.services.s3.model.Tagging;

/** Each family of settings from the AWS SDK to the store and back, and documents that people write by hand. */
@SuppressWarnings("unchecked") // the SDK's builders take generic varargs
class FeaturesTest {
    private static Endpoint endpoint;
    private static S3Client s3;
    private String bucket;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        endpoint = new Endpoint(data);
        s3 = endpoint.sdk(endpoint.node.root().admin().createKey("default"));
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

    private PutObjectResponse put(String key, String body, Consumer<PutObjectRequest.Builder> options) {
        return s3.putObject(r -> options.accept(r.bucket(bucket).key(key)), RequestBody.fromString(body));
    }

    private PutObjectResponse put(String key, String body) {
        return put(key, body, _ -> {});
    }

    private String get(String key) {
        return s3.getObjectAsBytes(r -> r.bucket(bucket).key(key)).asUtf8String();
    }

    private static void assertFails(String code, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(S3Exception.class,
                e -> assertThat(e.awsErrorDetails().errorCode()).isEqualTo(code));
    }

    @Test
    void keepsListsCopiesAndDeletesVersions() throws IOException {
        s3.putBucketVersioning(r -> r.bucket(bucket).versioningConfiguration(c -> c.status("Enabled")));
        String first = put("a", "1").versionId();
        String second = put("a", "2").versionId();
        String marker = s3.deleteObject(r -> r.bucket(bucket).key("a")).versionId();
        var listing = s3.listObjectVersionsPaginator(r -> r.bucket(bucket).maxKeys(1));
        assertThat(listing.versions()).extracting(ObjectVersion::versionId).containsExactly(second, first);
        assertThat(listing.deleteMarkers()).extracting(DeleteMarkerEntry::versionId).containsExactly(marker);
        try (RawClient client = endpoint.raw()) {
            assertThat(client.call("GET /" + bucket + "/a", "").headers()).containsEntry("x-amz-delete-marker", "true")
                    .containsEntry("x-amz-version-id", marker);
            assertThat(client.call("GET /" + bucket + "/a?versionId=" + marker, "").status()).isEqualTo(405);
        }

        CopyObjectResponse restored = s3.copyObject(r -> r.sourceBucket(bucket).sourceKey("a").sourceVersionId(first)
                .destinationBucket(bucket).destinationKey("a"));
        assertThat(restored.copySourceVersionId()).isEqualTo(first);
        assertThat(get("a")).isEqualTo("1");
        assertThat(s3.deleteObjects(r -> r.bucket(bucket).delete(d -> d.objects(
                o -> o.key("a").versionId(restored.versionId()), o -> o.key("a").versionId(marker)))).deleted())
                .extracting(DeletedObject::deleteMarkerVersionId).containsExactly(null, marker);
        assertThat(get("a")).isEqualTo("2");
    }

    @Test
    void locksVersions() {
        bucket = "locked";
        s3.createBucket(r -> r.bucket(bucket).objectLockEnabledForBucket(true));
        s3.putObjectLockConfiguration(r -> r.bucket(bucket).objectLockConfiguration(
                c -> c.objectLockEnabled("Enabled")
                        .rule(rule -> rule.defaultRetention(d -> d.mode("GOVERNANCE").days(1)))));
        String version = put("a", "1", r -> r.objectLockLegalHoldStatus("ON")).versionId();
        assertThat(s3.headObject(r -> r.bucket(bucket).key("a")).objectLockModeAsString()).isEqualTo("GOVERNANCE");
        ObjectLockRetention retention = s3.getObjectRetention(r -> r.bucket(bucket).key("a")).retention();
        s3.putObjectRetention(r -> r.bucket(bucket).key("a").retention(retention));

        DeleteObjectRequest bypassing = DeleteObjectRequest.builder().bucket(bucket).key("a").versionId(version)
                .bypassGovernanceRetention(true).build();
        assertFails("AccessDenied", () -> s3.deleteObject(bypassing));
        s3.putObjectLegalHold(r -> r.bucket(bucket).key("a").legalHold(hold -> hold.status("OFF")));
        assertFails("AccessDenied", () -> s3.deleteObject(r -> r.bucket(bucket).key("a").versionId(version)));
        assertThat(s3.deleteObject(bypassing).versionId()).isEqualTo(version);
    }

    @Test
    void lifecycleRulesComeBackAsTheyWereSet() {
        List<LifecycleRule> rules = List.of(
                LifecycleRule.builder().id("old logs").status("Enabled")
                        .filter(f -> f.and(and -> and.prefix("logs ").objectSizeGreaterThan(1L).objectSizeLessThan(9L)
                                .tags(tag -> tag.key("k").value("v"))))
                        .expiration(e -> e.days(30)).transitions(t -> t.days(7).storageClass("STANDARD_IA")).build(),
                LifecycleRule.builder().id("history").status("Disabled").filter(f -> f.prefix(""))
                        .expiration(e -> e.expiredObjectDeleteMarker(true))
                        .noncurrentVersionExpiration(e -> e.noncurrentDays(9).newerNoncurrentVersions(2))
                        .noncurrentVersionTransitions(t -> t.noncurrentDays(3).storageClass("STANDARD_IA"))
                        .abortIncompleteMultipartUpload(a -> a.daysAfterInitiation(1)).build(),
                LifecycleRule.builder().id("dated").status("Enabled").filter(f -> f.tag(tag -> tag.key("a").value("")))
                        .expiration(e -> e.date(Instant.parse("2099-01-01T00:00:00Z"))).build());
        s3.putBucketLifecycleConfiguration(r -> r.bucket(bucket).lifecycleConfiguration(c -> c.rules(rules)));
        assertThat(s3.getBucketLifecycleConfiguration(r -> r.bucket(bucket)).rules()).isEqualTo(rules);
        assertThat(put("logs 1", "abc", r -> r.tagging("k=v")).expiration()).endsWith("GMT\", rule-id=\"old%20logs\"");
        assertThat(put("b", "abc", r -> r.tagging("a")).expiration()).contains("Thu, 01 Jan 2099");
        assertThat(put("logs 2", "abc").expiration()).isNull();
        s3.deleteBucketLifecycle(r -> r.bucket(bucket));
        assertFails("NoSuchLifecycleConfiguration", () -> s3.getBucketLifecycleConfiguration(r -> r.bucket(bucket)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <Filtr/>                                                    | MalformedXML        | Rule[2]/Filtr, line 2
            <Filter>logs/</Filter>                                      | MalformedXML        | and no text
            <Filter><Prefix/><Prefix/></Filter>                         | MalformedXML        | inside one And
            <Prefix>&#10;</Prefix>                                      | MalformedXML        | only a line break
            <Expiration><Days>ten</Days></Expiration>                   | MalformedXML        | whole number, not 'ten'
            <Expiration><Days>4294967297</Days></Expiration>            | MalformedXML        | out of range
            <Expiration/>                                               | MalformedXML        | either Days or a Date
            <Expiration><Days>0</Days></Expiration>                     | InvalidArgument     | rule 2: its days
            <Transition><StorageClass>X</StorageClass></Transition>     | InvalidStorageClass | only to STANDARD_IA
            <Expiration>                                                | MalformedXML        | not well-formed
            """)
    void aWrongRuleIsRefusedWithItsPlaceAndTheOldOnesStay(String wrong, String code, String cause) throws IOException {
        String saved = """
                \uFEFF<?xml version="1.0" encoding="UTF-8"?>
                <LifecycleConfiguration>
                  <Rule>
                    <Filter><Prefix>
                      logs/
                    </Prefix></Filter>
                    <Status> Enabled </Status>
                    <Expiration><Days> 3 </Days></Expiration>
                  </Rule>
                </LifecycleConfiguration>
                """.replace("\n", "\r\n");
        String rule = "<Rule><Status>Enabled</Status>";
        try (RawClient client = endpoint.raw()) {
            assertThat(client.call("PUT /" + bucket + "?lifecycle", saved).outcome()).isEqualTo("200");
            RawClient.Reply refusal = client.call("PUT /" + bucket + "?lifecycle", "<LifecycleConfiguration>" + rule
                    + "<Expiration><Days>1</Days></Expiration></Rule>\n" + rule + wrong
                    + "</Rule></LifecycleConfiguration>");
            assertThat(refusal.outcome()).isEqualTo("400 " + code);
            assertThat(refusal.body()).contains(cause);
            assertThat(client.call("GET /" + bucket + "?lifecycle", "").all("Prefix")).containsExactly("logs/");
        }
    }

    @Test
    void tagsBucketsAndObjects() {
        Tag tag = Tag.builder().key("a <b>").value(" é&= ").build();
        s3.putBucketTagging(r -> r.bucket(bucket).tagging(t -> t.tagSet(tag)));
        assertThat(s3.getBucketTagging(r -> r.bucket(bucket)).tagSet()).containsExactly(tag);
        put("a", "1", r -> r.tagging(Tagging.builder().tagSet(tag).build()));
        for (String directive : List.of("COPY", "REPLACE")) {
            s3.copyObject(r -> r.sourceBucket(bucket).sourceKey("a").destinationBucket(bucket).destinationKey(directive)
                    .taggingDirective(directive));
        }
        assertThat(s3.getObjectTagging(r -> r.bucket(bucket).key("COPY")).tagSet()).containsExactly(tag);
        assertThat(s3.headObject(r -> r.bucket(bucket).key("COPY")).tagCount()).isEqualTo(1);
        assertThat(s3.getObjectTagging(r -> r.bucket(bucket).key("REPLACE")).tagSet()).isEmpty();
    }

    @Test
    void describesAnObjectAndItsParts() {
        String id = s3.createMultipartUpload(r -> r.bucket(bucket).key("a").storageClass("STANDARD_IA")).uploadId();
        String etag = s3
                .uploadPart(r -> r.bucket(bucket).key("a").uploadId(id).partNumber(1), RequestBody.fromString("abc"))
                .eTag();
        s3.completeMultipartUpload(r -> r.bucket(bucket).key("a").uploadId(id)
                .multipartUpload(u -> u.parts(part -> part.partNumber(1).eTag(etag))));
        GetObjectAttributesResponse found = s3.getObjectAttributes(
                r -> r.bucket(bucket).key("a").objectAttributesWithStrings("ObjectParts", "StorageClass"));
        assertThat(found.storageClassAsString()).isEqualTo("STANDARD_IA");
        assertThat(found.objectParts().parts()).extracting(ObjectPart::size).containsExactly(3L);
        assertThat(found.eTag()).isNull();
    }

    @Test
    void sealsUnderNamedAndCustomerKeys() {
        endpoint.node.root().admin().createNamedKey("default", "team/ledger");
        s3.putBucketEncryption(r -> r.bucket(bucket).serverSideEncryptionConfiguration(
                c -> c.rules(rule -> rule.applyServerSideEncryptionByDefault(d -> d.sseAlgorithm("aws:kms")
                        .kmsMasterKeyID("arn:aws:kms:us-east-1:default:alias/team/ledger")))));
        assertThat(put("named", "1").ssekmsKeyId()).isEqualTo("team/ledger");
        assertFails("KMS.NotFoundException",
                () -> put("b", "1", r -> r.serverSideEncryption("aws:kms").ssekmsKeyId("no")));

        String key = Base64.getEncoder().encodeToString(noise(32));
        String md5 = Base64.getEncoder().encodeToString(Digests.md5().digest(noise(32)));
        assertThat(
                put("own", "secret", r -> r.sseCustomerAlgorithm("AES256").sseCustomerKey(key).sseCustomerKeyMD5(md5))
                        .sseCustomerKeyMD5())
                .isEqualTo(md5);
        assertFails("InvalidRequest", () -> get("own"));
        s3.copyObject(r -> r.sourceBucket(bucket).sourceKey("own").destinationBucket(bucket).destinationKey("own")
                .copySourceSSECustomerAlgorithm("AES256").copySourceSSECustomerKey(key)
                .copySourceSSECustomerKeyMD5(md5));
        assertThat(get("own")).isEqualTo("secret");
    }

    @Test
    void renamesUnderConditionsAndOnlyOnceForAToken() {
        String etag = put("a b+", "1").eTag();
        put("taken", "2");
        Instant past = Instant.parse("2001-01-01T00:00:00Z");
        RenameObjectRequest request = RenameObjectRequest.builder().bucket(bucket).renameSource("a%20b%2B").key("taken")
                .clientToken("once").build();
        for (Consumer<RenameObjectRequest.Builder> unmet : List.<Consumer<RenameObjectRequest.Builder>>of(
                r -> r.destinationIfNoneMatch("*"), r -> r.destinationIfMatch(etag), r -> r.sourceIfMatch("other"),
                r -> r.destinationIfUnmodifiedSince(past), r -> r.sourceIfNoneMatch(etag),
                r -> r.sourceIfNoneMatch("*"),
                r -> r.sourceIfUnmodifiedSince(past))) {
            assertFails("PreconditionFailed", () -> s3.renameObject(request.copy(unmet)));
        }
        s3.renameObject(request.copy(r -> r.sourceIfModifiedSince(past)));
        s3.renameObject(request.copy(r -> r.sourceIfModifiedSince(past)));
        assertFails("NoSuchKey", () -> s3.renameObject(request.copy(r -> r.clientToken("again"))));
        s3.renameObject(r -> r.bucket(bucket).renameSource("/" + bucket + "/taken").key("dir/b"));
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket)).contents()).extracting(S3Object::key)
                .containsExactly("dir/b");
        assertThat(get("dir/b")).isEqualTo("1");
    }

    @Test
    void appendsOnlyAtTheEnd() {
        assertFails("NoSuchKey", () -> put("log", "x", r -> r.writeOffsetBytes(1L)));
        put("log", "ab", r -> r.writeOffsetBytes(0L).metadata(Map.of("m", "1")));
        assertThat(put("log", "cd", r -> r.writeOffsetBytes(2L)).size()).isEqualTo(4);
        assertFails("InvalidWriteOffset", () -> put("log", "x", r -> r.writeOffsetBytes(0L)));
        assertFails("InvalidRequest", () -> put("log", "x", r -> r.writeOffsetBytes(4L).tagging("a=b")));
        assertThat(get("log")).isEqualTo("abcd");
        assertThat(s3.headObject(r -> r.bucket(bucket).key("log")).metadata()).isEqualTo(Map.of("m", "1"));
    }

    @Test
    void anAppendMayRequireAnETag() {
        assertFails("NoSuchKey", () -> put("log", "x", r -> r.writeOffsetBytes(0L).ifMatch("*")));
        String first = put("log", "ab", r -> r.writeOffsetBytes(0L)).eTag();
        String second = put("log", "cd", r -> r.writeOffsetBytes(2L).ifMatch(first)).eTag();
        assertFails("PreconditionFailed", () -> put("log", "x", r -> r.writeOffsetBytes(4L).ifMatch(first)));
        put("log", "ef", r -> r.writeOffsetBytes(4L).ifMatch(second));
        assertThat(get("log")).isEqualTo("abcdef");
    }

    @Test
    void aBucketIsCreatedWithAllThatWasAskedForOrNotAtAll() {
        assertFails("InvalidArgument", () -> s3.createBucket(r -> r.bucket("shared").grantRead("id=nobody")));
        assertFails("NoSuchBucket", () -> s3.getBucketAcl(r -> r.bucket("shared")));
        s3.createBucket(r -> r.bucket("shared").acl("public-read").objectOwnership("BucketOwnerPreferred"));
        assertFails("BucketAlreadyOwnedByYou", () -> s3.createBucket(r -> r.bucket("shared").acl("public-read-write")));
        assertThat(s3.getBucketAcl(r -> r.bucket("shared")).grants()).extracting(Grant::permissionAsString)
                .containsExactly("READ", "FULL_CONTROL");
        assertThat(s3.getBucketOwnershipControls(r -> r.bucket("shared")).ownershipControls().rules())
                .extracting(OwnershipControlsRule::objectOwnershipAsString).containsExactly("BucketOwnerPreferred");
    }
}
