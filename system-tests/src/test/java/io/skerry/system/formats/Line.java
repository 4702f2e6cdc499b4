package io.skerry.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.client.wire.Codec;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Handshake;
import io.skerry.client.wire.In;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Out;
import io.skerry.client.wire.Refusals;
import io.skerry.client.wire.Sealing;
import io.skerry.client.wire.SessionKeys;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.Host;
import io.skerry.server.endpoint.NativeEndpoint;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A native connection to a node in this process. Frames are written as their kind and their payload in hexadecimal,
 * with a colon between, and a space before the next.
 */
final class Line implements AutoCloseable {
    static final Map<String, Operation<?>> OPERATIONS = operations();

    private final EndpointLoop loop = new EndpointLoop();
    private final NativeEndpoint endpoint;
    private final Socket socket;

    private Sealing sealing;

    Line(Host host) throws IOException {
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        endpoint = NativeEndpoint.start(loop, new InetSocketAddress(loopback, 0), null, () -> host);
        socket = new Socket(loopback, endpoint.address().getPort());
        socket.setTcpNoDelay(true);
    }

    static String frame(Frame.Kind kind, byte[] payload) {
        return kind + ":" + Values.HEX.formatHex(payload);
    }

    static String frame(Frame frame) {
        return frame(frame.kind(), Arrays.copyOf(frame.bytes(), frame.length()));
    }

    static byte[] payloadOf(String frame) {
        return Values.HEX.parseHex(frame, frame.indexOf(':') + 1, frame.length());
    }

    static Operation<?> operationOf(String request) {
        int code = ByteBuffer.wrap(payloadOf(request.split(" ", -1)[0])).getShort();
        return OPERATIONS.values().stream().filter(each -> each.code() == code).findAny().orElseThrow();
    }

    /** The data of an answer, and then its result or refusal. Each must come out of its codec as it went in. */
    static List<Object> decode(Operation<?> operation, String answer) {
        return Stream.of(answer.split(" ", -1)).map(frame -> switch (kindOf(frame)) {
            case RESULT -> decode(operation.result(), payloadOf(frame));
            case REFUSAL -> decode(Refusals.CODEC, payloadOf(frame));
            default -> payloadOf(frame);
        }).toList();
    }

    static byte[] read(Socket from) throws IOException {
        DataInputStream in = new DataInputStream(from.getInputStream());
        return in.readNBytes(in.readInt());
    }

    static void write(Socket to, byte[] frame) throws IOException {
        to.getOutputStream().write(new Out().writeBytes(frame).toBytes());
    }

    Socket socket() {
        return socket;
    }

    /** Proves the root key. */
    Line greet(byte[] hello) throws IOException {
        write(socket, hello);
        byte[] challenge = read(socket);
        Handshake.readChallenge(challenge);
        SessionKeys keys = new SessionKeys(Fixtures.ROOT.secretKey(), hello, challenge);
        write(socket, keys.clientProof());
        assertThat(Handshake.readWelcome(read(socket))).isEqualTo(keys.nodeProof());
        sealing = keys.clientSealing();
        return this;
    }

    /** Sends the frames of a call, and returns those of its answer. */
    String call(long id, String request) throws IOException {
        for (String frame : request.split(" ", -1)) {
            byte[] payload = payloadOf(frame);
            byte[] sealed = new byte[payload.length + Sealing.OVERHEAD_BYTES];
            sealing.seal(kindOf(frame), id, payload, 0, payload.length, sealed, 0);
            socket.getOutputStream().write(sealed);
        }
        StringJoiner answer = new StringJoiner(" ");
        while (true) {
            byte[] sealed = read(socket);
            try (Frame frame = sealing.open(sealed, 0, sealed.length)) {
                if (frame.kind() == Frame.Kind.RESULT || frame.kind() == Frame.Kind.REFUSAL) {
                    return answer.add(frame(frame)).toString();
                } else if (frame.kind() == Frame.Kind.DATA) {
                    answer.add(frame(frame));
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
        endpoint.close();
        loop.close();
    }

    private static <T> Object decode(Codec<T> codec, byte[] bytes) {
        T value = codec.readAll(new In(bytes, bytes.length));
        assertThat(new Out().write(codec, value).toBytes()).isEqualTo(bytes);
        return value;
    }

    private static Frame.Kind kindOf(String frame) {
        return Frame.Kind.valueOf(frame.substring(0, frame.indexOf(':')));
    }

    private static Map<String, Operation<?>> operations() {
        Map<String, Operation<?>> all = new HashMap<>();
        Values.constantsOf(Operation.class, Operation.class).forEach(all::put);
        return all;
    }
}
