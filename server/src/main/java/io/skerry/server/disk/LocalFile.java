package io.skerry.server.disk;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A file that no interrupt can close. A {@code FileChannel} closes for everyone when one of its users is interrupted;
 * an asynchronous channel does not, and with an executor that runs on the caller it makes the same system calls.
 */
final class LocalFile implements DiskFile {
    /** The JDK passes heap bytes through a direct buffer of the same size, and each thread keeps its own. */
    private static final int HEAP_SLICE_BYTES = 128 << 10;

    private static final ExecutorService ON_CALLER = new CallerRuns();
    /** One for each file system, so that a slow or hung disk holds up no read of another. */
    private static final Map<Object, ColdReads> READS = new ConcurrentHashMap<>();

    private final Path path;
    private final AsynchronousFileChannel channel;
    private final boolean writable;
    private final ColdReads reads;

    private LocalFile(Path path, AsynchronousFileChannel channel, boolean writable) {
        this.path = path;
        this.channel = channel;
        this.writable = writable;
        this.reads = READS.computeIfAbsent(fileSystemOf(path), _ -> new ColdReads(System::nanoTime));
    }

    static LocalFile open(Path path, Set<StandardOpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return new LocalFile(path, AsynchronousFileChannel.open(path, options, ON_CALLER, attributes),
                options.contains(StandardOpenOption.WRITE));
    }

    @Override
    public void read(ByteBuffer into, long position) throws IOException {
        reads.run(into.remaining(), () -> readHere(into, position));
    }

    @Override
    public void write(ByteBuffer from, long position) throws IOException {
        int end = from.limit();
        for (long at = position; from.position() < end;) {
            at += outcome(channel.write(nextSlice(from, end), at));
        }
    }

    @Override
    public void sync() throws IOException {
        if (Thread.currentThread().isVirtual()) {
            Aside.run(this::sync);
            return;
        }
        // For what was written, fdatasync covers the bytes and the size, and only times are left out.
        channel.force(!writable);
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void readHere(ByteBuffer into, long position) throws IOException {
        int end = into.limit();
        for (long at = position; into.position() < end;) {
            int count = outcome(channel.read(nextSlice(into, end), at));
            if (count < 0) {
                throw new EOFException(path + " ends before byte " + at);
            }
            at += count;
        }
    }

    private static Object fileSystemOf(Path path) {
        try {
            return Files.getAttribute(path, "unix:dev");
        } catch (IOException _) {
            return "unknown"; // the open file may have lost its name already
        }
    }

    private static ByteBuffer nextSlice(ByteBuffer buffer, int end) {
        boolean whole = buffer.isDirect() || end - buffer.position() <= HEAP_SLICE_BYTES;
        return buffer.limit(whole ? end : buffer.position() + HEAP_SLICE_BYTES);
    }

    private static int outcome(Future<Integer> finished) throws IOException {
        try {
            return finished.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException("A file call did not run on its caller", e);
        }
    }

    private static final class CallerRuns extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
