package io.skerry.server.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.server.blob.Device;
import io.skerry.server.codec.Crc;
import io.skerry.server.codec.FormatException;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DoubledFile;
import io.skerry.server.raft.RaftHost;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's folder, held against other processes. */
final class DataFolder implements AutoCloseable {
    static final String LEFT_BEHIND = "The cluster was recovered from a lost quorum without this node, whose metadata "
            + "must not be used again: to join, start it with an empty data folder";

    private static final Logger LOG = LoggerFactory.getLogger(DataFolder.class);

    /** Closing a second channel to a file drops this process's lock on it, so none may be opened. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    /** With less than this free, a failed write of a small file is put down to that. */
    private static final long NEXT_TO_NOTHING_BYTES = 1 << 20;

    private final Disk disk;
    private final Path root;
    private final FileChannel lock;

    private DataFolder(Disk disk, Path root, FileChannel lock) {
        this.disk = disk;
        this.root = root;
        this.lock = lock;
    }

    static DataFolder hold(Disk disk, Path path) throws IOException, StartException {
        disk.createDirectories(path.toAbsolutePath());
        Path root = path.toRealPath();
        if (!HELD.add(root)) {
            throw inUse(root);
        }
        FileChannel lock = null;
        try {
            lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                throw inUse(root);
            }
            return new DataFolder(disk, root, lock);
        } catch (IOException | StartException e) {
            if (lock != null) {
                lock.close();
            }
            HELD.remove(root);
            throw e;
        }
    }

    Path root() {
        return root;
    }

    Path metadata() {
        return root.resolve("metadata");
    }

    Path device() {
        return root.resolve("device");
    }

    Path secretFile() {
        return root.resolve("cluster-secret");
    }

    Path clusterFile() {
        return root.resolve("cluster");
    }

    /** Null if the folder is new. */
    @Nullable
    Identity identity() throws IOException, StartException {
        Path file = identityFile();
        byte[] stored = new DoubledFile(disk, file).read(Crc::isSound);
        if (stored == null && (Files.exists(metadata()) || Device.existsIn(device()))) {
            throw new StartException(file + " is missing, though the folder holds data: restore it");
        }
        return stored == null ? null : Identity.decode(stored, file);
    }

    void checkHasMetadata() throws StartException {
        if (!Files.isDirectory(metadata())) {
            throw new StartException(metadata() + " is missing: mount or restore it");
        }
    }

    /** Null if it is missing or damaged. It only repeats what the control group knows. */
    @Nullable
    Welcome keptWelcome() throws IOException {
        byte[] stored = new DoubledFile(disk, clusterFile()).read(Crc::isSound);
        try {
            return stored == null ? null : Welcome.decode(stored, clusterFile());
        } catch (FormatException e) {
            if (e.isNewer()) {
                throw e;
            }
            LOG.warn("{}", e.getMessage());
            return null;
        }
    }

    void keep(Welcome welcome) throws IOException {
        writeTwice(clusterFile(), welcome.encode());
    }

    void save(Identity identity) throws IOException {
        writeTwice(identityFile(), identity.encode());
    }

    @Nullable
    String keptSecret() throws IOException {
        byte[] stored = disk.readIfExists(secretFile());
        return stored == null ? null : new String(stored, UTF_8).strip();
    }

    void keepSecret(String secret) throws IOException {
        write(secretFile(), (secret + "\n").getBytes(UTF_8));
    }

    /** Empty unless the secret is one of those in a rotation that this node has not seen the end of. */
    List<String> secretsBridgedTo(String secret) throws IOException {
        byte[] stored = disk.readIfExists(bridgeFile());
        try {
            return stored == null ? List.of() : SecretBridge.cross(stored, bridgeFile(), secret);
        } catch (FormatException e) {
            LOG.warn("{}", e.getMessage());
            return List.of();
        }
    }

    /** Refuses a later build's, before the start has changed anything. Damage is reported when it is crossed. */
    void checkBridge() throws IOException {
        byte[] stored = disk.readIfExists(bridgeFile());
        try {
            if (stored != null) {
                SecretBridge.check(stored, bridgeFile());
            }
        } catch (FormatException e) {
            if (e.isNewer()) {
                throw e;
            }
        }
    }

    void keepBridge(Collection<String> secrets) throws IOException {
        write(bridgeFile(), SecretBridge.encode(secrets));
    }

    void dropBridge() throws IOException {
        disk.delete(bridgeFile());
    }

    /** Notes that the cluster has been recovered without this node, which must then never start again. */
    void markLeftBehind() throws IOException {
        write(leftBehindFile(), new byte[0]);
    }

    void checkNotLeftBehind() throws StartException {
        if (Files.exists(leftBehindFile())) {
            throw new StartException(LEFT_BEHIND);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
        HELD.remove(root);
    }

    private void write(Path file, byte[] content) throws IOException {
        try {
            disk.writeAtomically(file, content);
        } catch (IOException e) {
            throw failureToWrite(file, e);
        }
    }

    private void writeTwice(Path file, byte[] content) throws IOException {
        try {
            new DoubledFile(disk, file).write(content);
        } catch (IOException e) {
            throw failureToWrite(file, e);
        }
    }

    private IOException failureToWrite(Path file, IOException cause) throws IOException {
        // Java gives no error number, and the message may be translated, so the disk is asked.
        if (disk.freeBytes(root) < NEXT_TO_NOTHING_BYTES) {
            return new IOException(RaftHost.tooFullToStart(root), cause);
        }
        return cause instanceof FileSystemException
                ? cause
                : new IOException("Cannot write " + file + ": " + cause.getMessage(), cause);
    }

    private Path bridgeFile() {
        return root.resolve("rotation");
    }

    private Path leftBehindFile() {
        return root.resolve("left-behind");
    }

    private Path identityFile() {
        return root.resolve("node");
    }

    private static StartException inUse(Path root) {
        return new StartException("The data folder " + root + " is in use by another process");
    }
}
