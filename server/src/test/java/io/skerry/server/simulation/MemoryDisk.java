package io.skerry.server.simulation;

import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.kv.MemoryDb;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A node's files and indexes. Other threads run during each call that would wait for a disk. */
final class MemoryDisk implements Disk {
    private final World world;
    private final Map<Path, File> files = new LinkedHashMap<>();
    private final Map<Path, MemoryDb> databases = new LinkedHashMap<>();

    MemoryDisk(World world) {
        this.world = world;
    }

    MemoryDb database(Path dir) {
        return databases.computeIfAbsent(dir, _ -> new MemoryDb(this::delay));
    }

    /** Loses what the indexes had not flushed, and any end of what the files had not synced. */
    void crash() {
        databases.values().forEach(MemoryDb::close);
        files.values()
                .forEach(file -> file.truncate(world.scheduler.random.nextInt(file.synced, file.bytes.length + 1)));
    }

    long segmentBytes() {
        return files.entrySet().stream().filter(file -> isSegment(file.getKey()))
                .mapToLong(file -> file.getValue().size()).sum();
    }

    @Override
    public DiskFile create(Path path) throws IOException {
        File file = new File();
        if (files.putIfAbsent(path, file) != null) {
            throw new FileAlreadyExistsException(path.toString());
        }
        return file;
    }

    @Override
    public DiskFile openForReading(Path path) throws IOException {
        File file = files.get(path);
        if (file == null) {
            throw new NoSuchFileException(path.toString());
        }
        return file;
    }

    @Override
    public DiskFile openForWriting(Path path) throws IOException {
        return openForReading(path);
    }

    @Override
    public byte[] readIfExists(Path path) {
        return files.containsKey(path) ? files.get(path).bytes.clone() : null;
    }

    @Override
    public List<String> list(Path directory) {
        return files.keySet().stream().filter(path -> directory.equals(path.getParent()))
                .map(path -> path.getFileName().toString()).toList();
    }

    @Override
    public void rename(Path from, Path to) {
        files.put(to, files.remove(from));
    }

    @Override
    public void unlink(Path path) {
        if (files.remove(path) != null && isSegment(path)) {
            world.count(Event.SEGMENTS_DELETED);
            world.note(() -> "deletes " + path);
        }
    }

    @Override
    public void syncDirectory(Path directory) {
        delay();
    }

    @Override
    public void createDirectories(Path directory) {
        // A directory is only a prefix of names.
    }

    @Override
    public long freeBytes(Path path) {
        return 1L << 40;
    }

    private static boolean isSegment(Path path) {
        return path.toString().endsWith(".seg");
    }

    private void delay() {
        world.scheduler.sleep(world.network.delayNanos());
    }

    private final class File implements DiskFile {
        private byte[] bytes = {};
        private int synced;

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            if (world.scheduler.chance(0.1)) {
                delay();
            }
            if (position + into.remaining() > bytes.length) {
                throw new EOFException();
            }
            into.put(bytes, (int) position, into.remaining());
        }

        @Override
        public void write(ByteBuffer from, long position) {
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length, (int) position + from.remaining()));
            from.get(bytes, (int) position, from.remaining());
        }

        @Override
        public void sync() {
            int covered = bytes.length;
            delay();
            synced = Math.min(covered, bytes.length);
        }

        @Override
        public long size() {
            return bytes.length;
        }

        @Override
        public void truncate(long size) {
            bytes = Arrays.copyOf(bytes, (int) size);
            synced = Math.min(synced, bytes.length);
        }

        @Override
        public void close() {}
    }
}
