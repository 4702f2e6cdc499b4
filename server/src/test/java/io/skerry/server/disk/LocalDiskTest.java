package io.skerry.server.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalDiskTest {
    private final Disk disk = Disk.LOCAL;

    @TempDir
    Path dir;

    @Test
    void replacesFilesForTheirOwnerAlone() throws IOException {
        Path file = dir.resolve("a/b/secret");
        byte[] large = new byte[1_000_003];
        new Random(1).nextBytes(large);
        disk.createDirectories(file.getParent());
        assertThat(disk.readIfExists(file)).isNull();

        disk.writeAtomically(file, large);
        assertThat(disk.readIfExists(file)).isEqualTo(large);
        disk.writeAtomically(file, new byte[]{7});
        assertThat(disk.readIfExists(file)).containsExactly(7);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file))).isEqualTo("rw-------");
        assertThat(disk.list(file.getParent())).containsExactly("secret");

        disk.delete(file);
        disk.delete(file);
        assertThat(disk.list(file.getParent())).isEmpty();
    }

    @Test
    void anInterruptClosesNothingAndIsKept() throws IOException {
        try (DiskFile file = disk.create(dir.resolve("shared"))) {
            ByteBuffer read = ByteBuffer.allocate(2);
            Thread.currentThread().interrupt();
            try {
                file.write(ByteBuffer.wrap(new byte[]{1, 2, 3, 4}), 0);
                file.truncate(3);
                file.sync();
                disk.syncDirectory(dir);
                file.read(read, 1);
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(read.array()).containsExactly(2, 3);
            assertThat(file.size()).isEqualTo(3);
            assertThatThrownBy(() -> file.read(read.clear(), 2)).isInstanceOf(EOFException.class);
        }
    }
}
