package io.skerry.server.disk;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Real files on a disk that misbehaves on request. It remembers what has not been synced, so that a power cut can lose
 * any of it. What existed before this disk first touched it counts as durable. After a cut, go on with a new disk.
 */
public final class FaultyDisk implements Disk {
    private static final int SECTOR_BYTES = 512;

    private final Random random;
    private final Map<Path, Inode> names = new HashMap<>();
    private final Set<Inode> inodes = new LinkedHashSet<>();
    private final List<NameChange> unsyncedNames = new ArrayList<>();

    private boolean powerCut;
    private long callsUntilCut = Long.MAX_VALUE;
    private boolean failNextSync;
    private boolean ignoreSyncs;
    private @Nullable String createFailure;
    private @Nullable HeldSync nextHold;
    private long capacityBytes = Long.MAX_VALUE;
    private boolean hideCapacity;
    private long syncs;
    private long writes;
    private long bytesWritten;
    private long bytesRead;
    private int openFiles;

    /** The seed decides what a power cut spares. */
    public FaultyDisk(long seed) {
        random = new Random(seed);
    }

    /** Loses, tears or keeps each unsynced change, and fails every later call. */
    public synchronized void cutPower() {
        if (powerCut) {
            return;
        }
        powerCut = true;
        try {
            for (Inode inode : inodes) {
                inode.loseUnsynced();
            }
            loseUnsyncedNames();
            for (Inode inode : inodes) {
                inode.content.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Lets this many more changes and syncs through, and cuts the power at the next. */
    public synchronized void cutPowerAfter(long calls) {
        callsUntilCut = calls;
    }

    public synchronized boolean isPowerCut() {
        return powerCut;
    }

    /** The next sync of a file fails. Like Linux, later ones then succeed without writing what that one held. */
    public synchronized void failNextSync() {
        failNextSync = true;
    }

    /** No file can be created, for this reason, until it is null again. */
    public synchronized void failCreates(@Nullable String reason) {
        createFailure = reason;
    }

    /** Syncs of files succeed and do nothing: a test of durability must then fail. */
    public synchronized void ignoreSyncs() {
        ignoreSyncs = true;
    }

    /** The next sync of a file waits until the result is closed. */
    public synchronized HeldSync holdNextSync() {
        nextHold = new HeldSync();
        return nextHold;
    }

    /** Limits the total size of the files that were opened through this disk. */
    public synchronized void setCapacity(long bytes) {
        capacityBytes = bytes;
    }

    /** Makes {@link #freeBytes} ignore the capacity, so that a full disk comes as a surprise. */
    public synchronized void hideCapacity() {
        hideCapacity = true;
    }

    /** Flips one bit of the byte at the offset, durably. */
    public static void flipBit(Path file, long offset) throws IOException {
        try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "rw")) {
            content.seek(offset);
            int old = content.readUnsignedByte();
            content.seek(offset);
            content.write(old ^ (1 << (offset % Byte.SIZE)));
        }
    }

    /** Syncs of files, not of directories. */
    public synchronized long syncs() {
        return syncs;
    }

    public synchronized long writes() {
        return writes;
    }

    public synchronized long bytesWritten() {
        return bytesWritten;
    }

    public synchronized long bytesRead() {
        return bytesRead;
    }

    public synchronized int openFiles() {
        return openFiles;
    }

    /** What counts against the capacity. */
    public synchronized long usedBytes() {
        return names.values().stream().mapToLong(inode -> inode.size).sum();
    }

    @Override
    public synchronized DiskFile create(Path file) throws IOException {
        beforeChange();
        if (createFailure != null) {
            throw new IOException(file + ": " + createFailure);
        }
        LOCAL.create(file).close();
        Inode inode = inodeAt(file);
        unsyncedNames.add(new NameChange(null, file.toAbsolutePath(), inode, null));
        return new Handle(inode);
    }

    @Override
    public synchronized DiskFile openForReading(Path file) throws IOException {
        checkPower();
        return new Handle(inodeAt(file));
    }

    @Override
    public DiskFile openForWriting(Path file) throws IOException {
        return openForReading(file);
    }

    @Override
    public synchronized List<String> list(Path directory) throws IOException {
        checkPower();
        return LOCAL.list(directory);
    }

    @Override
    public synchronized void rename(Path from, Path to) throws IOException {
        beforeChange();
        Inode replaced = Files.exists(to) ? inodeAt(to) : null;
        NameChange change = new NameChange(from.toAbsolutePath(), to.toAbsolutePath(), inodeAt(from), replaced);
        LOCAL.rename(from, to);
        change.apply(names);
        unsyncedNames.add(change);
    }

    @Override
    public synchronized void unlink(Path file) throws IOException {
        beforeChange();
        if (Files.isRegularFile(file)) {
            NameChange change = new NameChange(file.toAbsolutePath(), null, inodeAt(file), null);
            change.apply(names);
            unsyncedNames.add(change);
        }
        LOCAL.unlink(file);
    }

    @Override
    public synchronized void syncDirectory(Path directory) throws IOException {
        beforeChange();
        unsyncedNames.removeIf(change -> change.directory().equals(directory.toAbsolutePath()));
    }

    @Override
    public synchronized void createDirectories(Path directory) throws IOException {
        beforeChange();
        Files.createDirectories(directory);
    }

    @Override
    public synchronized long freeBytes(Path path) throws IOException {
        checkPower();
        long real = LOCAL.freeBytes(path);
        return hideCapacity ? real : Math.clamp(capacityBytes - usedBytes(), 0, real);
    }

    private void checkPower() throws IOException {
        if (powerCut) {
            throw new IOException("The power is cut");
        }
    }

    private void beforeChange() throws IOException {
        if (callsUntilCut-- == 0) {
            cutPower();
        }
        checkPower();
    }

    private Inode inodeAt(Path file) throws IOException {
        if (!Files.exists(file)) {
            throw new NoSuchFileException(file.toString());
        }
        Inode inode = names.get(file.toAbsolutePath());
        if (inode == null) {
            inode = new Inode(file);
            names.put(file.toAbsolutePath(), inode);
            inodes.add(inode);
        }
        return inode;
    }

    private void loseUnsyncedNames() throws IOException {
        Map<Path, Inode> surviving = new HashMap<>(names);
        unsyncedNames.reversed().forEach(change -> change.undo(surviving));
        for (NameChange change : unsyncedNames) {
            if (random.nextBoolean()) {
                change.apply(surviving);
            }
        }
        for (Map.Entry<Path, Inode> name : names.entrySet()) {
            if (!name.getValue().equals(surviving.get(name.getKey()))) {
                Files.deleteIfExists(name.getKey());
            }
        }
        for (Map.Entry<Path, Inode> name : surviving.entrySet()) {
            if (!name.getValue().equals(names.get(name.getKey()))) {
                Files.write(name.getKey(), name.getValue().read(0, name.getValue().size));
            }
        }
    }

    /** A sync that has been told to wait. */
    public static final class HeldSync implements AutoCloseable {
        private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
        private final CompletableFuture<Boolean> released = new CompletableFuture<>();

        /** Waits until some thread is inside the sync. */
        public void awaitReached() {
            reached.join();
        }

        @Override
        public void close() {
            released.complete(true);
        }
    }

    /** A create has no {@code from}, and a delete no {@code to}. */
    private record NameChange(@Nullable Path from, @Nullable Path to, Inode inode, @Nullable Inode replaced) {
        Path directory() {
            return (from != null ? from : to).getParent();
        }

        void apply(Map<Path, Inode> names) {
            names.remove(from);
            if (to != null) {
                names.put(to, inode);
            }
        }

        void undo(Map<Path, Inode> names) {
            names.remove(to);
            if (replaced != null) {
                names.put(to, replaced);
            }
            if (from != null) {
                names.put(from, inode);
            }
        }
    }

    /** A write, or without {@code written} a truncation to {@code position}. */
    private static final class Change {
        final long position;
        final byte @Nullable [] written;
        final byte[] overwritten;
        final long oldSize;

        Change(long position, byte @Nullable [] written, byte[] overwritten, long oldSize) {
            this.position = position;
            this.written = written;
            this.overwritten = overwritten;
            this.oldSize = oldSize;
        }
    }

    /** A file's content, under whatever name. It stays open, so that a delete can be undone. */
    private final class Inode {
        final RandomAccessFile content;
        final List<Change> unsynced = new ArrayList<>();
        /** Offsets of bytes that can be read, and that a failed sync kept from the disk. */
        final BitSet dropped = new BitSet();
        long size;

        Inode(Path file) throws IOException {
            content = new RandomAccessFile(file.toFile(), "rw");
            size = content.length();
        }

        byte[] read(long from, long until) throws IOException {
            byte[] bytes = new byte[Math.toIntExact(Math.max(0, Math.min(until, size) - from))];
            content.seek(from);
            content.readFully(bytes);
            return bytes;
        }

        void put(long position, byte[] bytes, int offset, int length) throws IOException {
            content.seek(position);
            content.write(bytes, offset, length);
            size = content.length();
        }

        void resize(long newSize) throws IOException {
            content.setLength(newSize);
            size = newSize;
        }

        void loseUnsynced() throws IOException {
            for (Change change : unsynced.reversed()) {
                put(change.position, change.overwritten, 0, change.overwritten.length);
                resize(change.oldSize);
            }
            for (int from = dropped.nextSetBit(0); from >= 0 && from < size;) {
                int length = (int) Math.min(dropped.nextClearBit(from), size) - from;
                put(from, new byte[length], 0, length);
                from = dropped.nextSetBit(from + length);
            }
            if (random.nextInt(4) > 0) {
                for (Change change : unsynced) {
                    redoPartOf(change);
                }
            }
        }

        private void redoPartOf(Change change) throws IOException {
            if (change.written == null) {
                resize(random.nextBoolean() ? Math.min(size, change.position) : size);
                return;
            }
            int length = change.written.length;
            int reach = random.nextBoolean() ? length : random.nextInt(length + 1);
            double sectorLoss = new double[]{0, 0, 0.02, 0.5, 1}[random.nextInt(5)];
            for (int done = 0; done < reach;) {
                int part = (int) Math.min(length - done, SECTOR_BYTES - (change.position + done) % SECTOR_BYTES);
                if (random.nextDouble() >= sectorLoss) {
                    put(change.position + done, change.written, done, part);
                }
                done += part;
            }
            if (random.nextInt(4) == 0) {
                resize(Math.max(size, change.position + length));
            }
        }
    }

    private final class Handle implements DiskFile {
        private final Inode inode;
        private boolean closed;

        Handle(Inode inode) {
            this.inode = inode;
            openFiles++;
        }

        @Override
        public void read(ByteBuffer into, long position) throws IOException {
            synchronized (FaultyDisk.this) {
                checkOpen();
                bytesRead += into.remaining();
                if (into.put(inode.read(position, position + into.remaining())).hasRemaining()) {
                    throw new EOFException("The file ends at byte " + inode.size);
                }
            }
        }

        @Override
        public void write(ByteBuffer from, long position) throws IOException {
            synchronized (FaultyDisk.this) {
                beforeChange();
                checkOpen();
                long room = Math.max(0, capacityBytes - usedBytes());
                long shortfall = Math.max(0, position + from.remaining() - inode.size - room);
                byte[] bytes = new byte[(int) Math.max(0, from.remaining() - shortfall)];
                from.get(bytes);
                inode.unsynced.add(
                        new Change(position, bytes, inode.read(position, position + bytes.length), inode.size));
                inode.put(position, bytes, 0, bytes.length);
                writes++;
                bytesWritten += bytes.length;
                if (from.hasRemaining()) {
                    throw new IOException("No space left on device");
                }
            }
        }

        @Override
        public void sync() throws IOException {
            List<Change> covered;
            HeldSync hold;
            synchronized (FaultyDisk.this) {
                checkOpen();
                syncs++;
                covered = List.copyOf(inode.unsynced);
                hold = nextHold;
                nextHold = null;
            }
            if (hold != null) {
                hold.reached.complete(true);
                hold.released.join();
            }
            synchronized (FaultyDisk.this) {
                beforeChange();
                if (!ignoreSyncs) {
                    inode.unsynced.removeAll(new HashSet<>(covered));
                }
                for (Change change : covered) {
                    if (change.written != null) {
                        int from = Math.toIntExact(change.position);
                        inode.dropped.set(from, from + change.written.length, failNextSync);
                    }
                }
                if (failNextSync) {
                    failNextSync = false;
                    throw new IOException("Input/output error");
                }
            }
        }

        @Override
        public long size() throws IOException {
            synchronized (FaultyDisk.this) {
                checkOpen();
                return inode.size;
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            synchronized (FaultyDisk.this) {
                beforeChange();
                checkOpen();
                if (size < inode.size) {
                    inode.unsynced.add(new Change(size, null, inode.read(size, inode.size), inode.size));
                    inode.resize(size);
                }
            }
        }

        @Override
        public void close() {
            synchronized (FaultyDisk.this) {
                openFiles -= closed ? 0 : 1;
                closed = true;
            }
        }

        private void checkOpen() throws IOException {
            checkPower();
            if (closed) {
                throw new ClosedChannelException();
            }
        }
    }
}
