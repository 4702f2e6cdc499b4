package io.skerry.benchmarks;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

/** What the machine can do with 64 KiB when Skerry is not there. The gates are ratios to these. */
public class FloorBenchmark extends Defaults {
    private static final int BYTES = 64 << 10;

    @State(Scope.Thread)
    public static class Memory {
        final byte[] from = noise(BYTES);
        final byte[] to = new byte[BYTES];
    }

    @State(Scope.Thread)
    public static class Log {
        final ByteBuffer block = ByteBuffer.allocateDirect(BYTES).put(noise(BYTES));
        Path folder;
        FileChannel file;

        @Setup(Level.Iteration)
        public void open() throws IOException {
            folder = newFolder();
            file = FileChannel.open(folder.resolve("log"), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        }

        @TearDown(Level.Iteration)
        public void close() throws IOException {
            file.close();
            delete(folder);
        }
    }

    /** A connection over loopback, with a thread at its other end that sends back each block. */
    @State(Scope.Thread)
    public static class Echo {
        final ByteBuffer block = ByteBuffer.allocateDirect(BYTES);
        SocketChannel socket;

        @Setup
        public void connect() throws IOException {
            try (ServerSocketChannel listener = ServerSocketChannel.open()) {
                listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                socket = SocketChannel.open(listener.getLocalAddress())
                        .setOption(StandardSocketOptions.TCP_NODELAY, true);
                SocketChannel served = listener.accept().setOption(StandardSocketOptions.TCP_NODELAY, true);
                Thread.ofPlatform().daemon().start(() -> serve(served));
            }
        }

        @TearDown
        public void close() throws IOException {
            socket.close();
        }

        private static void serve(SocketChannel served) {
            ByteBuffer block = ByteBuffer.allocateDirect(BYTES);
            try (served) {
                while (receive(served, block)) {
                    send(served, block);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Benchmark
    public byte[] copy(Memory memory) {
        System.arraycopy(memory.from, 0, memory.to, 0, BYTES);
        return memory.to;
    }

    /** One writer, which appends and syncs. */
    @Benchmark
    public void fsync(Log log) throws IOException {
        send(log.file, log.block);
        log.file.force(false);
    }

    /** As many in flight as the matrix has. */
    @Benchmark
    @Threads(16)
    public void echo(Echo echo) throws IOException {
        send(echo.socket, echo.block);
        if (!receive(echo.socket, echo.block)) {
            throw new EOFException();
        }
    }

    private static void send(WritableByteChannel channel, ByteBuffer block) throws IOException {
        block.clear();
        while (block.hasRemaining()) {
            channel.write(block);
        }
    }

    private static boolean receive(SocketChannel socket, ByteBuffer block) throws IOException {
        block.clear();
        while (block.hasRemaining()) {
            if (socket.read(block) < 0) {
                return false;
            }
        }
        return true;
    }
}
