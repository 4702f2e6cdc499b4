package io.skerry.system.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.sdk.Bucket;
import io.skerry.sdk.Skerry;
import io.skerry.system.cluster.Member;
import io.skerry.system.nfs.RpcClient;
import io.skerry.system.process.SandboxedTest;
import io.skerry.system.s3.RawClient;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A new client for each round, which leaves a stream and a file open. Now and then a key and a bucket come and go. */
final class SdkChurner extends Churner {
    private final String bucket;

    SdkChurner(List<Member> nodes, String bucket, long seed) {
        super("sdk", nodes, seed);
        this.bucket = bucket;
    }

    record Stored(Bucket bucket) implements Client {
        @Override
        public void write(String key, String content) {
            bucket.put(key, content.getBytes(UTF_8));
        }

        @Override
        public String read(String key) {
            return new String(bucket.get(key), UTF_8);
        }

        @Override
        public void delete(String key) {
            bucket.delete(key);
        }
    }

    static Skerry connect(Member node, Credentials key) {
        return Skerry.builder().endpoints(node.endpoint().toString()).key(key.accessKey(), key.secretKey()).connect();
    }

    @Override
    void round(Member node) throws Exception {
        try (Skerry skerry = connect(node, SandboxedTest.ROOT)) {
            Bucket files = skerry.bucket(bucket);
            turnOver(new Stored(files));
            assertThat(files.stream(anyName()).read()).isPositive();
            for (int look = 0; look < LOOKS; look++) {
                assertThat(files.find(anyName())).isPresent();
            }
            if (isEvery(2)) {
                String name = newName();
                files.channel(name, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                        .write(ByteBuffer.allocate(5000));
                files.delete(name);
            }
            if (isEvery(4)) {
                useNewKeyAndBucket(skerry);
            }
        }
    }

    private void useNewKeyAndBucket(Skerry root) throws IOException {
        Admin admin = root.store().admin();
        Credentials key = admin.createKey(Admin.DEFAULT_TENANT);
        String name = newName();
        root.createBucket(name, BucketSettings.DEFAULT.withDedup(random.nextBoolean()));
        admin.addExport(ChurnIT.exportOf(name));
        Member node = anyNode();
        try (RawClient s3 = S3Churner.connect(node, key); RpcClient rpc = new RpcClient(node.address(node.nfsPort()))) {
            String content = Text.of(20_000, random);
            S3Churner.Bucket objects = new S3Churner.Bucket(s3, name);
            objects.write("object", content);
            Text.assertSame(name, Nfs3Churner.Folder.mount(rpc, name).read("object"), content);
            objects.delete("object");
        }
        root.deleteBucket(name);
        admin.deleteKey(key.accessKey());
    }
}
