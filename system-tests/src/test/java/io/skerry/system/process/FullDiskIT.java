package io.skerry.system.process;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A node on a small file system that really runs out. It takes the right to mount one. */
@Tag("slow")
class FullDiskIT extends SandboxedTest {
    /** The reserve, the ballast, and more than those two together for objects. */
    private static final int DISK_MIB = 768;
    private static final int OBJECT_BYTES = 3 << 20;

    private final byte[] noise = noise(seeded(), OBJECT_BYTES);

    /** The node's writes fill the disk, and then another program takes its last byte. */
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void aFullDiskRefusesWritesRestartsTwiceReadsDeletesAndTakesWritesAgain() throws Exception {
        Path disk = user.mountDisk(user.path("disk"), DISK_MIB);
        try {
            fillAndRecover(disk);
        } finally {
            user.close();
            user.run("umount", disk.toString()).ok();
        }
    }

    private void fillAndRecover(Path disk) throws Exception {
        String data = "--data=" + disk.resolve("data");
        RunningNode node = user.withKey(ROOT).server(data);
        int stored = 0;
        try (S3Client s3 = node.s3(ROOT)) {
            s3.createBucket(create -> create.bucket("full"));
            while (tryPut(s3, stored)) {
                stored++;
            }
            assertThat((long) stored * OBJECT_BYTES).as("bytes stored").isGreaterThan((long) DISK_MIB << 19);
            takeAllThatIsLeft(disk);
            assertRefusesAndReads(s3, stored);
        }
        node.child().kill();

        node = user.withKey(ROOT).server(data);
        try (S3Client s3 = node.s3(ROOT)) {
            assertRefusesAndReads(s3, stored);
        }
        node.child().terminate().ok();

        try (S3Client s3 = user.withKey(ROOT).server(data).s3(ROOT)) {
            assertRefusesAndReads(s3, stored);
            int kept = stored - 10;
            long startNanos = System.nanoTime();
            delete(s3, 0, kept);
            while (!tryPut(s3, stored)) { // space comes back in the background
                Thread.sleep(500);
            }
            System.out.println("FullDiskIT: took writes again "
                    + Duration.ofNanos(System.nanoTime() - startNanos).toSeconds() + " s after the first delete");
            assertReadable(s3, IntStream.rangeClosed(kept, stored));
        }
    }

    private void assertRefusesAndReads(S3Client s3, int stored) {
        assertThat(tryPut(s3, stored)).isFalse();
        assertThat(s3.listObjectsV2(list -> list.bucket("full")).keyCount()).isEqualTo(stored);
        assertReadable(s3, IntStream.iterate(stored - 1, number -> number >= 0, number -> number - 10));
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

    private void assertReadable(S3Client s3, IntStream numbers) {
        numbers.forEach(number -> assertThat(Arrays.mismatch(content(number),
                s3.getObjectAsBytes(get -> get.bucket("full").key("k" + number)).asByteArrayUnsafe())).isEqualTo(-1));
    }

    private static void delete(S3Client s3, int from, int to) {
        IntStream.range(from, to).forEach(number -> s3.deleteObject(delete -> delete.bucket("full").key("k" + number)));
    }

    private void takeAllThatIsLeft(Path disk) throws Exception {
        assertThat(user.run("dd", "if=/dev/zero", "of=" + disk.resolve("filler"), "bs=1M").err())
                .contains("No space left");
    }

    /** The same noise, from another place on. */
    private byte[] content(int number) {
        return ByteBuffer.allocate(OBJECT_BYTES).put(noise, number, OBJECT_BYTES - number).put(noise, 0, number)
                .array();
    }
}
