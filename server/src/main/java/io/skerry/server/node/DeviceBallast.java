package io.skerry.server.node;

import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Space that lets a device's index open after something else has taken the last byte of its disk. */
record DeviceBallast(Disk disk, Path dir) {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceBallast.class);
    private static final int BYTES = 4 << 20;

    void releaseIfNeeded() throws IOException {
        if (Files.exists(file()) && disk.freeBytes(dir) < BYTES / 2) {
            disk.delete(file());
        }
    }

    void restore() {
        try {
            if (file().toFile().length() < BYTES && disk.freeBytes(dir) >= 4L * BYTES) {
                byte[] noise = new byte[BYTES];
                new SplittableRandom().nextBytes(noise); // zeros take no space on a file system that compresses
                disk.writeAtomically(file(), noise);
            }
        } catch (IOException e) {
            LOG.warn("Cannot set aside spare space in {}: {}", dir, e.toString());
        }
    }

    private Path file() {
        return dir.resolve("ballast");
    }
}
