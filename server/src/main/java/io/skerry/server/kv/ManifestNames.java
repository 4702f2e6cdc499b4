package io.skerry.server.kv;

import static java.nio.file.StandardOpenOption.READ;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import org.rocksdb.AbstractEventListener;
import org.rocksdb.FileOperationInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the name of a new manifest durable as soon as its content is. RocksDB syncs the directory only after it has
 * pointed the file CURRENT at that name, so a power cut could keep the pointer and lose the manifest.
 */
final class ManifestNames extends AbstractEventListener {
    private static final Logger LOG = LoggerFactory.getLogger(ManifestNames.class);

    ManifestNames() {
        super(EnabledEventCallback.SHOULD_BE_NOTIFIED_ON_FILE_IO, EnabledEventCallback.ON_FILE_SYNC_FINISH);
    }

    @Override
    public boolean shouldBeNotifiedOnFileIO() {
        return true;
    }

    @Override
    public void onFileSyncFinish(FileOperationInfo synced) {
        Path file = Path.of(synced.getPath()).toAbsolutePath();
        if (String.valueOf(file.getFileName()).startsWith("MANIFEST-")) {
            // Unlike a FileChannel, this takes no notice of an interrupt.
            try (AsynchronousFileChannel dir = AsynchronousFileChannel.open(requireNonNull(file.getParent()), READ)) {
                dir.force(true);
            } catch (IOException e) {
                // A listener cannot fail the step, but RocksDB's own sync of the directory follows.
                LOG.warn("Cannot sync the directory of {}: {}", file, e.toString());
            }
        }
    }
}
