package io.skerry.system.fault;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.skerry.server.disk.Disk;
import io.skerry.server.kv.Database;
import io.skerry.system.fault.FaultFs.Op;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That the faults reach a program through the kernel, whatever that has cached. */
@Tag("slow")
class FaultFsIT {
    @Test
    void aCutLosesOnlyWhatWasNotSynced(@TempDir Path folder) throws Exception {
        try (FaultFs disk = FaultFs.mount(folder.resolve("disk"))) {
            Path file = Files.createDirectory(disk.root().resolve("folder")).resolve("file");
            Set<String> left = new HashSet<>();
            for (int seed = 0; seed < 40; seed++) {
                Files.writeString(file, "old");
                disk.sync();
                Path next = Files.writeString(file.resolveSibling("next"), "newer");
                disk.arm(1, 0, "/file$", Op.RENAME);
                assertThatIOException().isThrownBy(() -> Disk.LOCAL.rename(next, file));
                assertThat(disk.awaitCut(Duration.ZERO)).contains("rename /folder/file");
                assertThatIOException().isThrownBy(() -> Files.readString(file));
                disk.powerOn(seed);
                left.add(Files.readString(file));
            }
            assertThat(left).containsExactlyInAnyOrder("old", "newer", "", "\0".repeat(5));
        }
    }

    @Test
    void aFolderThatAKilledProcessMadeBecomesDurableWhenItIsMadeAgain(@TempDir Path folder) throws Exception {
        try (FaultFs disk = FaultFs.mount(folder.resolve("disk"))) {
            for (int seed = 0; seed < 20; seed++) {
                Path inner = Files.createDirectory(disk.root().resolve("outer" + seed)).resolve("inner");
                Disk.LOCAL.createDirectories(inner);
                disk.cut();
                disk.powerOn(seed);
                assertThat(inner).isDirectory();
            }
        }
    }

    @Test
    void aDatabaseOpensAfterACutWhileItTakesOnANewManifest(@TempDir Path folder) throws Exception {
        try (FaultFs disk = FaultFs.mount(folder.resolve("disk"))) {
            Path dir = disk.root().resolve("database");
            Disk.LOCAL.createDirectories(dir);
            for (int seed = 0; seed < 30; seed++) {
                disk.arm(1, 0, "/CURRENT$", Op.RENAME);
                assertThatIOException().isThrownBy(() -> Database.open(dir));
                disk.powerOn(seed);
                Database.open(dir).close();
            }
        }
    }

    @Test
    void failsAndFillsUp(@TempDir Path folder) throws Exception {
        try (FaultFs disk = FaultFs.mount(folder.resolve("disk"))) {
            Path file = disk.root().resolve("file");
            try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
                channel.write(ByteBuffer.wrap(new byte[]{7}));
                disk.fail(1, "file", Op.FSYNC);
                assertThatIOException().isThrownBy(() -> channel.force(false));
                channel.force(false);
            }
            Disk.LOCAL.syncDirectory(disk.root());
            assertThat(Files.readAllBytes(file)).containsExactly(7);
            disk.cut();
            disk.powerOn(0);
            assertThat(Files.readAllBytes(file)).containsExactly(0);

            disk.fail(FaultFs.ALWAYS, "file", Op.READ);
            assertThatIOException().isThrownBy(() -> Files.readAllBytes(file));
            disk.heal();
            disk.delay(Duration.ofMillis(1), "file", Op.OPEN);
            assertThat(Files.readAllBytes(file)).hasSize(1);
            assertThat(disk.injected()).isEqualTo(3);
            assertThat(disk.count("file", Op.FSYNC)).isEqualTo(2);
            fillAndEmpty(disk, file);
        }
    }

    private static void fillAndEmpty(FaultFs disk, Path file) throws IOException {
        disk.capacity(1 << 20);
        assertThatIOException().isThrownBy(() -> Files.write(file, new byte[2 << 20])).withMessageContaining("space");
        assertThat(Disk.LOCAL.freeBytes(disk.root())).isZero();
        Files.write(file, new byte[0]);
        assertThat(disk.usedBytes()).isZero();
    }
}
