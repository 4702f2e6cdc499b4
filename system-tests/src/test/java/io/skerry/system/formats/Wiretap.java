package io.skerry.system.formats;

import io.skerry.client.Endpoint;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Sealing;
import io.skerry.client.wire.SessionKeys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** Passes one client's connection on to a node, and notes what the client sends. */
final class Wiretap implements AutoCloseable {
    private static final int OPENING_FRAMES = 3;
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"));
    private final List<byte[]> fromClient = new CopyOnWriteArrayList<>();
    private final List<byte[]> fromNode = new CopyOnWriteArrayList<>();

    Wiretap() throws IOException {}

    Endpoint address() {
        return new Endpoint("127.0.0.1", listener.getLocalPort());
    }

    void leadTo(Socket node) {
        Thread.startVirtualThread(() -> {
            try (Socket client = listener.accept()) {
                client.setTcpNoDelay(true);
                Thread.startVirtualThread(() -> pass(node, client, fromNode));
                pass(client, node, fromClient);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** The handshake and the first sealed frames as they crossed the wire, a line for each exchange. */
    List<List<String>> opening() {
        return IntStream.range(0, OPENING_FRAMES)
                .mapToObj(n -> List.of(Values.HEX.formatHex(fromClient.get(n)), Values.HEX.formatHex(fromNode.get(n))))
                .toList();
    }

    /** The frames of each call, by its id. */
    SequencedMap<Long, String> requests() {
        Sealing sealing = new SessionKeys(Fixtures.ROOT.secretKey(), fromClient.getFirst(), fromNode.getFirst())
                .nodeSealing();
        SequencedMap<Long, String> requests = new LinkedHashMap<>();
        fromClient.stream().skip(2).forEach(sealed -> {
            try (Frame frame = sealing.open(sealed, 0, sealed.length)) {
                if (Set.of(Frame.Kind.CALL, Frame.Kind.DATA, Frame.Kind.END).contains(frame.kind())) {
                    requests.merge(frame.call(), Line.frame(frame), (earlier, next) -> earlier + " " + next);
                }
            }
        });
        return requests;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void pass(Socket from, Socket to, List<byte[]> notes) {
        try {
            while (true) {
                notes.add(Line.read(from));
                Line.write(to, notes.getLast());
            }
        } catch (IOException _) {
            // Either end has finished.
        }
    }
}
