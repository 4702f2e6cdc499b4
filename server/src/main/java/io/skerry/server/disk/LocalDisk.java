package io.skerry.server.disk;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The operating system's files. */
final class LocalDisk implements Disk {
    @Override
    public DiskFile create(Path file) throws IOException {
        return LocalFile.open(file, Set.of(CREATE_NEW, READ, WRITE), mode("rw-------"));
    }

    @Override
    public DiskFile openForReading(Path file) throws IOException {
        return LocalFile.open(file, Set.of(READ));
    }

    @Override
    public DiskFile openForWriting(Path file) throws IOException {
        return LocalFile.open(file, Set.of(READ, WRITE));
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(entry.getFileName().toString()));
        } catch (DirectoryIteratorException e) {
            throw new IOException("Cannot list " + directory, e);
        }
        return names;
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void unlink(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        try (DiskFile entries = openForReading(directory)) {
            entries.sync();
        }
    }

    @Override
    public void createDirectories(Path directory) throws IOException {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent == null) {
            return;
        }
        if (!Files.isDirectory(directory)) {
            createDirectories(parent);
            Files.createDirectories(directory, mode("rwx------"));
            syncDirectory(parent);
        } else if (Files.isWritable(parent) && Files.isReadable(parent)) {
            syncDirectory(parent); // a process may have been killed just after it made the directory
        }
    }

    @Override
    public long freeBytes(Path path) throws IOException {
        // One statvfs, where a FileStore would first search the mount table. It answers 0 for a missing path.
        long free = path.toFile().getUsableSpace();
        if (free == 0 && !Files.exists(path)) {
            throw new NoSuchFileException(path.toString());
        }
        return free;
    }

    private static FileAttribute<?> mode(String permissions) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
    }
}
