package io.skerry.server.endpoint;

import static io.skerry.server.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JoiningTest {
    private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();

    private final FakeStore store = new FakeStore();
    private final EndpointLoop loop = new EndpointLoop();
    private NativeEndpoint endpoint;
    private int port;

    @BeforeEach
    void start() throws IOException {
        endpoint = NativeEndpoint.start(loop, new InetSocketAddress(HOST, 0), null, () -> store);
        port = endpoint.address().getPort();
    }

    @AfterEach
    void stop() {
        endpoint.close();
        loop.close();
    }

    @Test
    void theRightSecretGetsTheLargestWelcome() {
        byte[] largest = new byte[4 << 20];
        largest[largest.length - 1] = 1;
        store.welcome = () -> largest;
        assertThat(ByteBuffer.wrap(Joining.ask(HOST, port, FakeStore.CLUSTER_SECRET)))
                .isEqualTo(ByteBuffer.wrap(largest));
    }

    @Test
    void aWrongSecretAStartingNodeAndNoNodeAreToldApart() {
        store.welcome = () -> {
            throw new StoreException(Refusal.UNAVAILABLE, "The node is starting");
        };
        assertRefused(() -> Joining.ask(HOST, port, "a guess"), Refusal.DENIED, "cluster secret");
        assertRefused(() -> Joining.ask(HOST, port, FakeStore.CLUSTER_SECRET), Refusal.UNAVAILABLE, "starting");
        endpoint.close();
        assertRefused(() -> Joining.ask(HOST, port, FakeStore.CLUSTER_SECRET), Refusal.UNAVAILABLE, "Cannot talk to");
    }

    @Test
    void theWelcomeIsSealedAndEndsTheConnection() throws Exception {
        String secret = HexFormat.of().formatHex(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(
                new PBEKeySpec(FakeStore.CLUSTER_SECRET.toCharArray(), "skerry joining 1".getBytes(UTF_8), 25_000, 256))
                .getEncoded());
        try (PlainClient plain = new PlainClient(endpoint.address())) {
            plain.logIn(new Credentials("(joining node)", secret));
            byte[] sealed = plain.receive();
            assertThat(new String(sealed, ISO_8859_1)).doesNotContain("come in");
            assertThat(plain.openWelcome(sealed)).asString(UTF_8).isEqualTo("come in");
            plain.assertClosedByNode();
        }
    }

    @Test
    void noAccessKeyStandsInForTheClusterSecret() {
        assertRefused(() -> Joining.ask(HOST, port, FakeStore.ROOT.secretKey()), Refusal.DENIED, "cluster secret");
        Credentials namesake = new Credentials(JoiningKey.NAME, "its own secret");
        store.keys.put(namesake.accessKey(), namesake);
        try (SkerryClient client = new SkerryClient(List.of(new Endpoint(HOST, port)), namesake)) {
            assertRefused(() -> client.admin().status(), Refusal.DENIED, "cluster secret");
        }
    }

    @Test
    void aMemberThatCannotProveTheSecretIsNotBelieved() throws Exception {
        byte[] answer = PlainClient.counted(PlainClient.join("SKRY\1\0".getBytes(UTF_8), new byte[32]));
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<String> heard = threads.submit(() -> {
                try (Socket socket = other.accept()) {
                    socket.getOutputStream().write(PlainClient.join(answer, answer));
                    return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
                }
            });
            assertRefused(() -> Joining.ask(HOST, other.getLocalPort(), FakeStore.CLUSTER_SECRET), Refusal.DENIED,
                    "could not prove");
            assertThat(heard.get()).contains(JoiningKey.NAME).doesNotContain(FakeStore.CLUSTER_SECRET);
        }
    }
}
