package io.skerry.server.blob;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.disk.Disk;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** Where the index lives, and the note beside it that has the next start throw it away. */
final class IndexDirectory {
    private final Disk disk;
    private final Path dir;
    private final Path condemned;

    IndexDirectory(Disk disk, Path device) {
        this.disk = disk;
        this.dir = device.resolve("index");
        this.condemned = device.resolve("index.damaged");
    }

    /** Throws DAMAGED only for damage: a full disk or a lock held elsewhere is no reason to lose an index. */
    Database open() throws IOException {
        if (disk.readIfExists(condemned) != null) {
            if (Files.isDirectory(dir)) {
                // These files are RocksDB's, and do not go through the device's disk.
                for (String name : Disk.LOCAL.list(dir)) {
                    Disk.LOCAL.unlink(dir.resolve(name));
                }
                Disk.LOCAL.syncDirectory(dir);
            }
            disk.delete(condemned);
        }
        disk.createDirectories(dir);
        try {
            return Database.open(dir);
        } catch (IOException e) {
            if (e.getCause() instanceof RocksDBException cause && isDamage(cause)) {
                throw new StoreException(Refusal.DAMAGED, String.valueOf(e.getMessage()), e);
            }
            throw e;
        }
    }

    void condemn() throws IOException {
        disk.writeAtomically(condemned, new byte[0]);
    }

    private static boolean isDamage(RocksDBException failure) {
        Status status = failure.getStatus();
        return (status != null && status.getCode() == Status.Code.Corruption)
                || String.valueOf(failure.getMessage())
                        .matches("(?s).*(No such file|does not exist|Input/output error).*");
    }
}
