package io.skerry.system.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A node on a small file system that really runs out. It takes the right to mount one. */
@Tag("slow")
class FullDiskIT extends SandboxedTest {
    private static final int DISK_MIB = 1024;
    private static final int OBJECT_BYTES = 3 << 20;

    private final long seed = seeded().nextLong();

    /** The node's writes fill the disk, and another program takes its last byte: while the node runs, or is down. */
    @ParameterizedTest(name = "while running: {0}")
    @ValueSource(booleans = {true, false})
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void aFullDiskRefusesWritesAndStillReadsDeletesAndRestarts(boolean whileRunning) throws Exception {
        Path disk = Files.createDirectory(user.path("disk"));
        Result mount = user.run("mount", "-t", "tmpfs", "-o", "size=" + DISK_MIB + "m", "skerry-test", disk.toString());
        assumeTrue(mount.exit() == 0, () -> "Skipped, since no file system can be mounted here: " + mount.err());
        try {
            fillAndRecover(disk, whileRunning);
        } finally {
            user.close();
            user.run("umount", disk.toString()).ok();
        }
    }

    private void fillAndRecover(Path disk, boolean whileRunning) throws Exception {
        String data = "--data=" + disk.resolve("data");
        RunningNode node = user.withKey(ROOT).server(data);
        int stored = 0;
        try (S3Client s3 = node.s3(ROOT)) {
            s3.createBucket(create -> create.bucket("full"));
            while (tryPut(s3, stored)) {
                stored++;
            }
            assertThat((long) stored * OBJECT_BYTES).as("bytes stored").isGreaterThan((long) DISK_MIB << 19);
            if (whileRunning) {
                takeAllThatIsLeft(disk);
            }
            assertThat(tryPut(s3, stored)).isFalse();
            assertReadable(s3, 0, stored);
            delete(s3, 0, 1);
        }

        node.child().kill();
        if (!whileRunning) {
            takeAllThatIsLeft(disk);
        }
        try (S3Client s3 = user.withKey(ROOT).server(data).s3(ROOT)) {
            assertThat(s3.listObjectsV2(list -> list.bucket("full")).keyCount()).isEqualTo(stored - 1);
            assertReadable(s3, 1, stored);
            int kept = stored - 10;
            delete(s3, 1, kept);
            while (!tryPut(s3, stored)) { // space comes back in the background
                Thread.sleep(500);
            }
            assertReadable(s3, kept, stored + 1);
        }
    }

    /** Whether the object was stored. The only failure allowed is a refusal for lack of space. */
    private boolean tryPut(S3Client s3, int number) {
        try {
            s3.putObject(put -> put.bucket("full").key("k" + number), RequestBody.fromBytes(content(number)));
            return true;
        } catch (S3Exception refused) {
            assertThat(refused.statusCode()).as("%s", refused).isEqualTo(507);
            return false;
        }
    }

    private void assertReadable(S3Client s3, int from, int to) {
        IntStream.range(from, to).forEach(number -> assertThat(Arrays.mismatch(content(number),
                s3.getObjectAsBytes(get -> get.bucket("full").key("k" + number)).asByteArrayUnsafe())).isEqualTo(-1));
    }

    private static void delete(S3Client s3, int from, int to) {
        IntStream.range(from, to).forEach(number -> s3.deleteObject(delete -> delete.bucket("full").key("k" + number)));
    }

    private void takeAllThatIsLeft(Path disk) throws Exception {
        assertThat(user.run("dd", "if=/dev/zero", "of=" + disk.resolve("filler"), "bs=1M").err())
                .contains("No space left");
    }

    private byte[] content(int number) {
        return noise(new Random(seed + number), OBJECT_BYTES);
    }
}
