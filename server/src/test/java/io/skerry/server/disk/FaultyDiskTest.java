package io.skerry.server.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The faults that other tests count on do happen, and no others. */
class FaultyDiskTest {
    private static final int SEEDS = 200;

    @TempDir
    Path dir;

    @Test
    void aPowerCutLosesTearsOrReordersOnlyUnsyncedWrites() throws IOException {
        Set<String> outcomes = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            FaultyDisk disk = new FaultyDisk(seed);
            Path path = dir.resolve("file" + seed);
            DiskFile file = disk.create(path);
            disk.syncDirectory(dir);
            file.write(sectors("a"), 0);
            file.sync();
            file.write(sectors("bc"), 512);
            file.write(sectors("d"), 1536);
            disk.cutPower();
            assertThatThrownBy(file::sync).hasMessage("The power is cut");
            outcomes.add(Files.readString(path).replace('\0', '_').replaceAll("(.)\\1{511}", "$1"));
        }
        assertThat(outcomes).contains("a", "ab", "abcd", "a__d").allMatch(left -> left.matches("a[b_]?[c_]?[d_]?"));
    }

    @Test
    void aPowerCutMayUndoUnsyncedCreatesRenamesAndDeletes() throws IOException {
        Set<String> outcomes = new HashSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            FaultyDisk disk = new FaultyDisk(seed);
            Path own = Files.createDirectory(dir.resolve("dir" + seed));
            Files.writeString(own.resolve("deleted"), "1");
            Files.writeString(own.resolve("from"), "2");
            disk.unlink(own.resolve("deleted"));
            disk.rename(own.resolve("from"), own.resolve("to"));
            disk.create(own.resolve("made")).close();
            disk.cutPower();
            StringBuilder left = new StringBuilder();
            for (String name : new TreeSet<>(Disk.LOCAL.list(own))) {
                left.append(name).append(Files.readString(own.resolve(name)));
            }
            outcomes.add(left.toString());
        }
        assertThat(outcomes).hasSize(8).contains("deleted1from2", "madeto2");
    }

    @Test
    void anAtomicWriteIsOldOrNewWhereverThePowerFails() throws IOException {
        Path file = dir.resolve("file");
        for (int seed = 0; seed < SEEDS; seed++) {
            Files.writeString(file, "old");
            FaultyDisk disk = new FaultyDisk(seed);
            disk.cutPowerAfter(seed % 8);
            try {
                disk.writeAtomically(file, "newer".getBytes(UTF_8));
                disk.cutPower();
                assertThat(file).hasContent("newer");
            } catch (IOException _) {
                assertThat(Files.readString(file)).isIn("old", "newer");
            }
        }
    }

    private static ByteBuffer sectors(String letters) {
        return ByteBuffer.wrap(letters.replaceAll("[a-z]", "$0".repeat(512)).getBytes(UTF_8));
    }
}
