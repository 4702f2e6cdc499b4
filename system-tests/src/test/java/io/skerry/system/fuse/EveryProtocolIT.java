package io.skerry.system.fuse;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.sdk.Skerry;
import io.skerry.system.nfs.NfsFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** The same bytes through S3, NFS, FUSE and the SDK. */
class EveryProtocolIT extends FuseTest {
    private static final int[] LENGTHS = {100, 70_000, 5 * MIB + 1, 0};

    private interface Put {
        void to(String key, byte[] bytes) throws IOException;
    }

    private interface Get {
        byte[] from(String key) throws IOException;
    }

    private record Protocol(String name, Put put, Get get) {}

    /** All write to one name in turn, so each must also see through whatever it has cached of the last. */
    @Test
    void whatOneWritesAllRead() throws Exception {
        serve(1);
        cluster.skerry("export", "add", BUCKET, "--allow=127.0.0.1", "--no-root-squash", "--any-port").ok();
        Path folder = mount("mnt").folder();
        try (S3Client s3 = nodes.getFirst().s3();
                NfsFiles nfs = new NfsFiles(
                        new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), nodes.getFirst().nfsPort()), BUCKET);
                Skerry sdk = Skerry.builder().endpoints(nodes.getFirst().endpoint().toString())
                        .key(ROOT.accessKey(), ROOT.secretKey()).connect()) {
            List<Protocol> protocols = List.of(
                    new Protocol("S3",
                            (key, bytes) -> s3.putObject(put -> put.bucket(BUCKET).key(key),
                                    RequestBody.fromBytes(bytes)),
                            this::object),
                    new Protocol("NFS", nfs::write, nfs::read),
                    new Protocol("SDK", sdk.bucket(BUCKET)::put, sdk.bucket(BUCKET)::get),
                    new Protocol("FUSE", (key, bytes) -> Files.write(folder.resolve(key), bytes),
                            key -> Files.readAllBytes(folder.resolve(key))));
            for (int length : LENGTHS) {
                for (Protocol writer : protocols) {
                    for (String key : List.of("shared", "from " + writer.name() + " ü")) {
                        byte[] bytes = noise(random, length);
                        writer.put().to(key, bytes);
                        for (Protocol reader : protocols) {
                            assertThat(Arrays.mismatch(reader.get().from(key), bytes))
                                    .as("the first wrong byte of %s, from %s to %s", key, writer.name(), reader.name())
                                    .isEqualTo(-1);
                        }
                    }
                }
            }
        }
    }
}
