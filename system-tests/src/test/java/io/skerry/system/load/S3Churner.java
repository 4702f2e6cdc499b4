package io.skerry.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import io.skerry.system.cluster.Member;
import io.skerry.system.process.SandboxedTest;
import io.skerry.system.s3.RawClient;
import java.io.IOException;
import java.util.List;

/** Puts, gets, listings, copies, uploads in parts that are completed or aborted, and connections that drop midway. */
final class S3Churner extends Churner {
    private static final int LEAST_PART_BYTES = 5 << 20;

    private final String bucket;

    S3Churner(List<Member> nodes, String bucket, long seed) {
        super("s3", nodes, seed);
        this.bucket = bucket;
    }

    record Bucket(RawClient s3, String name) implements Client {
        @Override
        public void write(String key, String content) throws IOException {
            call("PUT", key, content, 200);
        }

        @Override
        public String read(String key) throws IOException {
            return call("GET", key, "", 200).body();
        }

        @Override
        public void delete(String key) throws IOException {
            call("DELETE", key, "", 204);
        }

        RawClient.Reply call(String method, String key, String body, int status, String... headers) throws IOException {
            RawClient.Reply reply = s3.call(method + " /" + name + "/" + key, body, headers);
            assertThat(reply.status()).as(() -> method + " " + key + ": " + reply.outcome()).isEqualTo(status);
            return reply;
        }
    }

    static RawClient connect(Member node, Credentials key) throws IOException {
        return new RawClient(node.address(node.s3Address().port()), key);
    }

    @Override
    void round(Member node) throws Exception {
        try (RawClient s3 = connect(node, SandboxedTest.ROOT)) {
            Bucket files = new Bucket(s3, bucket);
            turnOver(files);
            files.call("GET", "?list-type=2&prefix=s3", "", 200);
            files.call("GET", newName(), "", 404);
            for (int look = 0; look < LOOKS; look++) {
                files.call("HEAD", anyName(), "", 200);
            }
            String copy = newName() + "/in/a/folder";
            files.call("PUT", copy, "", 200, "x-amz-copy-source: /" + bucket + "/" + anyName());
            files.delete(copy);
            if (isEvery(3)) {
                uploadInParts(files);
            }
            if (isEvery(2)) {
                s3.sendHead("PUT /" + bucket + "/" + newName(), 1 << 20);
                s3.send(Text.of(random.nextInt(200_000), random));
            } else {
                s3.sendHead("GET /" + bucket + "/" + anyName(), 0);
            }
        }
    }

    private void uploadInParts(Bucket files) throws IOException {
        String key = newName();
        String upload = key + "?uploadId=" + files.call("POST", key + "?uploads", "", 200).all("UploadId").getFirst();
        String last = Text.of(20_000, random);
        List<String> parts = isEvery(60) ? List.of(Text.of(LEAST_PART_BYTES, random), last) : List.of(last);
        StringBuilder listed = new StringBuilder();
        for (int number = 1; number <= parts.size(); number++) {
            listed.append("<Part><PartNumber>%d</PartNumber><ETag>%s</ETag></Part>".formatted(number,
                    files.call("PUT", upload + "&partNumber=" + number, parts.get(number - 1), 200).headers()
                            .get("etag")));
        }
        if (isEvery(2)) {
            files.call("POST", upload, "<CompleteMultipartUpload>" + listed + "</CompleteMultipartUpload>", 200);
            Text.assertSame(key, files.read(key), String.join("", parts));
            files.delete(key);
        } else {
            files.delete(upload);
        }
    }
}
