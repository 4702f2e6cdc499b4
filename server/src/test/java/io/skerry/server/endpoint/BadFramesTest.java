package io.skerry.server.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Writer;
import io.skerry.client.ClientOptions;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.client.wire.Protocol;
import io.skerry.server.Seeds;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import java.io.EOFException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real node, and a client that breaks the protocol's rules. Another client must never notice. */
class BadFramesTest {
    private static final int TRANSFER = 34;
    private static final int OPEN = 33;
    private static final int WRITE = 81;
    private static final int OBJECT_BYTES = 6 << 20;

    private static final EndpointLoop LOOP = new EndpointLoop();
    private static Node node;
    private static NativeEndpoint endpoint;
    private static SkerryClient bystander;
    private static long bucket;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        endpoint = NativeEndpoint.start(LOOP, new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), null,
                () -> node);
        Endpoint address = new Endpoint("127.0.0.1", endpoint.address().getPort());
        node = Node.start(NodeConfig.of(data).withAddress(address.toString()));
        bystander = new SkerryClient(List.of(address), node.rootCredentials(),
                ClientOptions.DEFAULT.withPatience(Duration.ZERO));
        bystander.buckets().create("bucket", BucketSettings.DEFAULT);
        bucket = bystander.files("bucket").id();
        try (Writer<ObjectInfo> writer = bystander.objects().put("bucket", "large", ObjectMetadata.EMPTY,
                Precondition.NONE, new BodyOptions(OBJECT_BYTES, false, null))) {
            writer.write(ByteBuffer.allocate(OBJECT_BYTES));
            writer.commit(Expected.NOTHING);
        }
    }

    @AfterAll
    static void stop() {
        bystander.close();
        endpoint.close();
        node.close();
        LOOP.close();
    }

    @AfterEach
    void theBystanderIsUnharmed() {
        assertThat(bystander.objects().head("bucket", "large").size()).isEqualTo(OBJECT_BYTES);
        assertThat(bystander.routing().misses()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 6, 7, 8, 9, 11, 255})
    void aKindThatNoClientSendsEndsTheConnection(int kind) throws Exception {
        try (PlainClient plain = loggedIn()) {
            plain.send(plain.seal(kind, 1, new byte[0]));
            plain.assertClosedByNode();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, 24})
    void aFrameTooShortToBeSealedEndsTheConnection(int length) throws Exception {
        try (PlainClient plain = loggedIn()) {
            plain.send(new byte[length]);
            plain.assertClosedByNode();
        }
    }

    @Test
    void aChangedHeaderEndsTheConnection() throws Exception {
        try (PlainClient plain = loggedIn()) {
            byte[] ping = plain.seal(PlainClient.PING, 1, new byte[0]);
            ping[8] ^= 2;
            plain.send(ping);
            plain.assertClosedByNode();
        }
    }

    @Test
    void theNodeSendsNoMoreThanItsCreditAndStopsWhenDropped() throws Exception {
        try (PlainClient plain = loggedIn()) {
            startTransfer(plain);
            plain.send(plain.seal(PlainClient.CREDIT, 2, new byte[]{0, 3}));
            receiveData(plain, 3);
            plain.send(plain.seal(PlainClient.DROP, 2, new byte[0]));
            assertThat(plain.open(plain.receive())[0]).isEqualTo((byte) PlainClient.REFUSAL);
        }
    }

    @Test
    void dataBeyondItsCreditEndsTheConnection() throws Exception {
        try (PlainClient plain = loggedIn()) {
            startTransfer(plain);
            for (int i = 0; i <= Protocol.CLIENT_CREDIT; i++) {
                plain.send(plain.seal(PlainClient.DATA, 2, new byte[1]));
            }
            plain.assertClosedByNode();
        }
    }

    @Test
    void anIdThatIsInUseEndsTheConnection() throws Exception {
        try (PlainClient plain = loggedIn()) {
            startTransfer(plain);
            plain.send(plain.sealCall(2, 1, new byte[0]));
            plain.assertClosedByNode();
        }
    }

    @Test
    void moreDataThanAWriteAnnouncedEndsTheConnection() throws Exception {
        try (PlainClient plain = loggedIn()) {
            plain.send(plain.sealCall(1, WRITE, bucket, ByteBuffer.allocate(41).putInt(37, 1).array()));
            plain.send(plain.seal(PlainClient.DATA, 1, new byte[2]));
            plain.assertClosedByNode();
        }
    }

    /** Grows each argument a byte at a time, so that it gets past the parser with all manner of values. */
    @Test
    void noArgumentMakesTheNodeFail() throws Exception {
        long seed = Seeds.next("BadFramesTest");
        Random random = new Random(seed);
        int answered = 0;
        PlainClient plain = loggedIn();
        for (int operation = 24; operation <= 115; operation++) {
            for (int length = 0; length < 64; length++) {
                byte[] argument = new byte[length];
                for (int i = 0; i < length; i++) {
                    argument[i] = (byte) (random.nextInt(12) > 0 ? 0 : random.nextBoolean() ? 1 : random.nextInt());
                }
                String answer = answerTo(plain, operation, argument);
                if (answer == null) {
                    plain.close();
                    plain = loggedIn();
                } else if (answer.contains("does not know operation")) {
                    break;
                } else {
                    assertThat(answer).as("seed %d, operation %d", seed, operation).doesNotContain("The node failed");
                    answered++;
                }
            }
        }
        plain.close();
        assertThat(answered).as("seed %d", seed).isPositive();
    }

    /** Null if the node closes the connection. */
    private static String answerTo(PlainClient plain, int operation, byte[] argument) throws Exception {
        try {
            plain.write(PlainClient.join(PlainClient.counted(plain.sealCall(1, operation, bucket, argument)),
                    PlainClient.counted(plain.seal(PlainClient.END, 1, new byte[3]))));
            while (true) {
                byte[] frame = plain.open(plain.receive());
                if (frame[0] == PlainClient.RESULT || frame[0] == PlainClient.REFUSAL) {
                    return new String(frame, UTF_8);
                }
            }
        } catch (EOFException | SocketException _) {
            return null;
        }
    }

    /** Leaves call 2 waiting for credit. */
    private static void startTransfer(PlainClient plain) throws Exception {
        plain.send(plain.sealCall(1, OPEN, bucket, PlainClient.join(PlainClient.text("large"), new byte[3])));
        byte[] opened = plain.open(plain.receive());
        byte[] version = Arrays.copyOfRange(opened, opened.length - 32, opened.length);
        plain.send(plain.sealCall(2, TRANSFER, bucket, PlainClient.join(ByteBuffer.allocate(8).putLong(1).array(),
                PlainClient.text("large"), new byte[2], version,
                ByteBuffer.allocate(16).putLong(8, OBJECT_BYTES).array())));
        receiveData(plain, Protocol.NODE_CREDIT);
    }

    /** The answer to a ping shows that no more was on its way. */
    private static void receiveData(PlainClient plain, int frames) throws Exception {
        for (int i = 0; i < frames; i++) {
            assertThat(plain.open(plain.receive())[0]).isEqualTo((byte) PlainClient.DATA);
        }
        plain.send(plain.seal(PlainClient.PING, 0, new byte[0]));
        assertThat(plain.open(plain.receive())[0]).isEqualTo((byte) PlainClient.PING);
    }

    private static PlainClient loggedIn() throws Exception {
        PlainClient plain = new PlainClient(endpoint.address());
        plain.logIn(node.rootCredentials());
        return plain;
    }
}
