package io.skerry.system.process;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.skerry.api.Credentials;
import io.skerry.system.cluster.Ports;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Moves in from a real MinIO. */
@Tag("slow")
class ImportIT extends SandboxedTest {
    private static final String PEER = Sandbox.CHECKOUT.resolve("tools/peer").toString();
    private static final String BUCKET = "photos";
    private static final int SMALL_OBJECTS = 150;

    private final Random random = seeded();

    @Test
    void aMinioBucketThatIsImportedInTwoGoesComparesEqual() throws Exception {
        assertThat(System.getenv("PEER_HOME")).as("PEER_HOME, which .ci/install sets").isNotNull();
        Sandbox peers = user.with("PEER_HOME", System.getenv("PEER_HOME"));
        Properties minio = new Properties();
        minio.load(new StringReader(peers.run(PEER, "start", "minio", "minio", Integer.toString(Ports.free())).ok()));
        try {
            importFrom(minio.getProperty("S3_ENDPOINT"),
                    new Credentials(minio.getProperty("S3_ACCESS"), minio.getProperty("S3_SECRET")));
        } finally {
            peers.run(PEER, "stop", "minio").ok();
        }
    }

    private void importFrom(String url, Credentials key) throws Exception {
        RunningNode node = user.server();
        Sandbox operator = user.with("SKERRY_S3_ENDPOINT", url).with("AWS_ACCESS_KEY_ID", key.accessKey())
                .with("AWS_SECRET_ACCESS_KEY", key.secretKey());
        try (S3Client source = Sdk.withoutRetries(url, key); S3Client target = node.s3(node.generatedKey())) {
            fill(source);
            operator.with("AWS_SECRET_ACCESS_KEY", "wrong").skerry("import", "s3://" + BUCKET)
                    .assertOneLineFailure(4, "SignatureDoesNotMatch");

            Child first = operator.start(Sandbox.LAUNCHER, "import", "s3://" + BUCKET, "--parallel=1", "--verbose");
            while (!first.err().contains("verified")) {
                assertThat(first.process().waitFor(5, TimeUnit.MILLISECONDS)).as(first.err()).isFalse();
            }
            first.kill();

            JsonObject second = operator.skerry("import", "--all-buckets", "--json").json().getAsJsonObject();
            assertThat(second.get("unchanged").getAsInt()).isPositive();
            assertThat(second.get("copied").getAsInt()).isPositive();
            assertThat(second.get("checkedOnlyBySize").getAsInt()).isZero();
            assertThat(keys(target)).hasSize(SMALL_OBJECTS + 3).containsExactlyInAnyOrderElementsOf(keys(source));
            for (String name : keys(source)) {
                assertThat(describe(target, name)).as(name).isEqualTo(describe(source, name));
            }
            assertThat(target.listMultipartUploads(request -> request.bucket(BUCKET)).uploads()).isEmpty();
            assertThat(operator.skerry("import", "s3://" + BUCKET + "/small").ok())
                    .contains("Copied 0 objects", SMALL_OBJECTS + " were there already", "Not imported: old versions");
        }
    }

    private void fill(S3Client source) {
        source.createBucket(request -> request.bucket(BUCKET));
        source.putObject(request -> request.bucket(BUCKET).key("empty/"), RequestBody.empty());
        putInParts(source, "a film", null);
        putInParts(source, "z film", ChecksumAlgorithm.SHA256);
        for (int number = 0; number < SMALL_OBJECTS; number++) {
            String key = "small/é + %20 & " + number;
            source.putObject(
                    request -> request.bucket(BUCKET).key(key).contentType("image/png").cacheControl("max-age=9")
                            .contentDisposition("inline").metadata(Map.of("camera", "pin hole")).tagging("year=1999"),
                    RequestBody.fromBytes(noise(random, random.nextInt(20_000))));
        }
    }

    private void putInParts(S3Client source, String key, ChecksumAlgorithm checksum) {
        String id = source.createMultipartUpload(request -> request.bucket(BUCKET).key(key).checksumAlgorithm(checksum)
                .contentType("video/mp4").metadata(Map.of("reel", "2")).tagging("cut=final")).uploadId();
        List<CompletedPart> parts = new ArrayList<>();
        for (int size : new int[]{(6 << 20) + 1, 5 << 20, 1000}) {
            int number = parts.size() + 1;
            UploadPartResponse part = source.uploadPart(
                    request -> request.bucket(BUCKET).key(key).uploadId(id).partNumber(number)
                            .checksumAlgorithm(checksum),
                    RequestBody.fromBytes(noise(random, size)));
            parts.add(CompletedPart.builder().partNumber(number).eTag(part.eTag()).checksumSHA256(part.checksumSHA256())
                    .build());
        }
        source.completeMultipartUpload(
                request -> request.bucket(BUCKET).key(key).uploadId(id).multipartUpload(upload -> upload.parts(parts)));
    }

    private static List<String> keys(S3Client store) {
        return store.listObjectsV2(request -> request.bucket(BUCKET)).contents().stream().map(S3Object::key).toList();
    }

    private static List<Object> describe(S3Client store, String key) {
        ResponseBytes<GetObjectResponse> object = store.getObjectAsBytes(request -> request.bucket(BUCKET).key(key));
        GetObjectResponse head = object.response();
        return Arrays.asList(object.asByteBuffer(), head.eTag(), head.contentType(), head.cacheControl(),
                head.contentDisposition(), head.metadata(),
                store.getObjectTagging(request -> request.bucket(BUCKET).key(key)).tagSet());
    }
}
