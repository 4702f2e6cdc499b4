package io.skerry.server.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A small file that a start cannot do without, and that is therefore kept twice. */
public record DoubledFile(Disk disk, Path path) {
    private static final Logger LOG = LoggerFactory.getLogger(DoubledFile.class);

    public static boolean exists(Path path) {
        return Files.exists(path) || Files.exists(copyOf(path));
    }

    /** The copy goes second, so it is never the newer one. */
    public void write(byte[] content) throws IOException {
        disk.writeAtomically(path, content);
        disk.writeAtomically(copyOf(path), content);
    }

    /** The content of the first that is sound. If neither is, whatever there is, for the caller to refuse. */
    public byte @Nullable [] read(Predicate<byte[]> isSound) throws IOException {
        byte[] first = readQuietly(path);
        if (first != null && isSound.test(first)) {
            return first;
        }
        byte[] copy = readQuietly(copyOf(path));
        if (copy != null && isSound.test(copy)) {
            LOG.warn("{} is missing or damaged, so its copy is used", path);
            return copy;
        }
        byte[] unsound = disk.readIfExists(path);
        return unsound != null ? unsound : disk.readIfExists(copyOf(path));
    }

    /** Writes again whichever of the two does not hold this. */
    public void mend(byte[] content) throws IOException {
        for (Path file : List.of(path, copyOf(path))) {
            if (!Arrays.equals(content, readQuietly(file))) {
                disk.writeAtomically(file, content);
            }
        }
    }

    private byte @Nullable [] readQuietly(Path file) {
        try {
            return disk.readIfExists(file);
        } catch (IOException _) {
            return null;
        }
    }

    private static Path copyOf(Path path) {
        return path.resolveSibling(path.getFileName() + ".copy");
    }
}
