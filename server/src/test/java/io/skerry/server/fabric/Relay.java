package io.skerry.server.fabric;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes connections on to a port on loopback, until it is told to lose their bytes as a partition does. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicInteger connections = new AtomicInteger();
    private volatile int lostConnections;

    Relay(int targetPort) throws IOException {
        inBackground(() -> {
            while (true) {
                Socket near = listener.accept();
                Socket far = new Socket(listener.getInetAddress(), targetPort);
                sockets.addAll(List.of(near, far));
                int number = connections.incrementAndGet();
                inBackground(() -> pass(near, far, number));
                inBackground(() -> pass(far, near, number));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Later connections work. */
    void silenceOpenConnections() {
        lostConnections = connections.get();
    }

    private long pass(Socket from, Socket to, int number) throws IOException {
        byte[] buffer = new byte[1 << 16];
        long bytes = 0;
        for (int length; (length = from.getInputStream().read(buffer)) > 0; bytes += length) {
            if (number > lostConnections) {
                to.getOutputStream().write(buffer, 0, length);
            }
        }
        return bytes;
    }

    /** It ends when its socket is closed. */
    private static void inBackground(Callable<?> work) {
        Thread.startVirtualThread(new FutureTask<>(work));
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
