package io.skerry.benchmarks.driver;

import io.skerry.benchmarks.load.Payload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** System calls on a mounted folder. Reads use {@code O_DIRECT}, or the kernel's page cache would answer them all. */
public final class MountClient implements FileClient<FileChannel> {
    private static final int PIECE_BYTES = 1 << 20;
    private static final OpenOption DIRECT = directOption();

    private final Path root;
    private final int folders;
    private final int blockBytes;
    private final ByteBuffer buffer;
    private final Set<FileChannel> opened = new HashSet<>();

    /** Each worker puts into a folder of its own, since Linux makes one file at a time in any folder. */
    public MountClient(Path root, int worker, int workers) throws IOException {
        this.root = root;
        this.folders = workers;
        this.blockBytes = Math.toIntExact(Files.getFileStore(root).getBlockSize());
        this.buffer = ByteBuffer.allocateDirect(PIECE_BYTES + blockBytes).alignedSlice(blockBytes);
        Files.createDirectory(root.resolve(Integer.toString(worker)));
    }

    @Override
    public void put(Payload payload) throws IOException {
        try (FileChannel file = FileChannel.open(pathOf(payload), StandardOpenOption.CREATE_NEW,
                StandardOpenOption.WRITE)) {
            for (int offset = 0; offset < payload.size(); offset += PIECE_BYTES) {
                payload.fill(offset, Math.min(PIECE_BYTES, payload.size() - offset), buffer.clear());
                buffer.flip();
                while (buffer.hasRemaining()) {
                    file.write(buffer);
                }
            }
            file.force(true);
        }
    }

    @Override
    public FileChannel open(Payload payload) throws IOException {
        FileChannel file = FileChannel.open(pathOf(payload), StandardOpenOption.READ, DIRECT);
        opened.add(file);
        return file;
    }

    @Override
    public void read(FileChannel file, Payload payload) throws IOException {
        for (int offset = 0; offset < payload.size();) {
            int wanted = Math.min(PIECE_BYTES, Math.ceilDiv(payload.size() - offset, blockBytes) * blockBytes);
            int length = file.read(buffer.clear().limit(wanted), offset);
            if (length <= 0) {
                payload.checkSize(offset);
            }
            payload.check(offset, length, buffer.flip());
            offset += length;
        }
    }

    @Override
    public void release(FileChannel file) throws IOException {
        opened.remove(file);
        file.close();
    }

    @Override
    public void close() throws IOException {
        for (FileChannel file : opened) {
            file.close();
        }
    }

    private Path pathOf(Payload payload) {
        return root.resolve(payload.id() % folders + "/" + payload.name());
    }

    /** Naming it in the source draws a warning from javac that cannot be suppressed. */
    private static OpenOption directOption() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption").getField("DIRECT").get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This Java runtime has no O_DIRECT", e);
        }
    }
}
