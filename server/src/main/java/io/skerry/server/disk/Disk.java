package io.skerry.server.disk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files and directories. A change to a file is durable after {@link DiskFile#sync}, and a create, rename or delete
 * after {@link #syncDirectory}. Calls are safe from any thread, and ignore interrupts.
 */
public interface Disk {
    @SuppressWarnings("ClassInitializationDeadlock") // Only this line ever initializes LocalDisk.
    Disk LOCAL = new LocalDisk();

    /** Makes an empty file that only its owner can read, and fails if the name is taken. */
    DiskFile create(Path file) throws IOException;

    DiskFile openForReading(Path file) throws IOException;

    DiskFile openForWriting(Path file) throws IOException;

    /** The names in a directory, in no order. */
    List<String> list(Path directory) throws IOException;

    /** Renames within one directory, atomically replacing any file at {@code to}. */
    void rename(Path from, Path to) throws IOException;

    /** Removes a file if it exists. A power cut may undo this until its directory is synced. */
    void unlink(Path file) throws IOException;

    void syncDirectory(Path directory) throws IOException;

    /** Durably makes a directory and any missing parents, for their owner alone. */
    void createDirectories(Path directory) throws IOException;

    /** What this process could still write to the file system that holds the path. */
    long freeBytes(Path path) throws IOException;

    /** Durably removes a file if it exists. */
    default void delete(Path file) throws IOException {
        unlink(file);
        syncDirectory(directoryOf(file));
    }

    /** Durably replaces a file's content. A failure leaves the old content or the new. One caller per file. */
    default void writeAtomically(Path file, byte[] content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".tmp");
        unlink(draft);
        try (DiskFile out = create(draft)) {
            out.write(ByteBuffer.wrap(content), 0);
            out.sync();
        }
        rename(draft, file);
        syncDirectory(directoryOf(file));
    }

    default byte @Nullable [] readIfExists(Path file) throws IOException {
        try (DiskFile in = openForReading(file)) {
            byte[] content = new byte[Math.toIntExact(in.size())];
            in.read(ByteBuffer.wrap(content), 0);
            return content;
        } catch (NoSuchFileException _) {
            return null;
        } catch (IOException e) {
            // The error of a read does not name its file.
            throw e instanceof FileSystemException ? e : new FileSystemException(file.toString(), null, e.getMessage());
        }
    }

    private static Path directoryOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }
}
