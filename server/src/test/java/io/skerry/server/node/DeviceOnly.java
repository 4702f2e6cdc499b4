package io.skerry.server.node;

import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Sends the segment store's files to one disk, and the rest to the real one. */
record DeviceOnly(Disk device, Path data) implements Disk {
    @Override
    public DiskFile create(Path file) throws IOException {
        return of(file).create(file);
    }

    @Override
    public DiskFile openForReading(Path file) throws IOException {
        return of(file).openForReading(file);
    }

    @Override
    public DiskFile openForWriting(Path file) throws IOException {
        return of(file).openForWriting(file);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return of(directory).list(directory);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        of(from).rename(from, to);
    }

    @Override
    public void unlink(Path file) throws IOException {
        of(file).unlink(file);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        of(directory).syncDirectory(directory);
    }

    @Override
    public void createDirectories(Path directory) throws IOException {
        of(directory).createDirectories(directory);
    }

    @Override
    public long freeBytes(Path path) throws IOException {
        return of(path).freeBytes(path);
    }

    private Disk of(Path path) {
        return path.startsWith(data.resolve("device")) ? device : Disk.LOCAL;
    }
}
