package io.skerry.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Handshake;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.SessionKeys;
import io.skerry.server.codec.Decoder;
import io.skerry.server.fabric.Service;
import io.skerry.server.node.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Decodes the commands and messages that the builds of every feature level have sent, and has a node answer them. */
@ParameterizedClass
@MethodSource("io.skerry.system.formats.Fixtures#all")
class MessageFormatsTest {
    /** Fields of results that are random, or depend on the machine, the real time or upkeep. */
    private static final Set<String> VARYING_FIELDS = Set.of("verifier", "millis", "row");
    private static final Set<String> VARYING_RESULTS = Set.of("STATUS", "SPACE", "CREATE_KEY", "APPEND_OBJECT");

    private final Fixtures fixtures;
    @TempDir
    Path data;

    MessageFormatsTest(Fixtures fixtures) {
        this.fixtures = fixtures;
    }

    @Test
    void commandsAndLookupsMeanWhatTheyMeant() throws Exception {
        for (List<String> line : fixtures.table("commands")) {
            assertThat(Values.describe(Commands.decode(line))).isEqualTo(line.getLast());
        }
    }

    @Test
    void theHandshakeGivesTheSameKeys() throws IOException {
        List<byte[]> sent = fixtures.table("handshake").stream().flatMap(List::stream).map(Values.HEX::parseHex)
                .toList();
        assertThat(Handshake.readHello(sent.get(0))).isEqualTo(Fixtures.ROOT.accessKey());
        Handshake.readChallenge(sent.get(1));

        SessionKeys keys = new SessionKeys(Fixtures.ROOT.secretKey(), sent.get(0), sent.get(1));
        assertThat(keys.clientProof()).isEqualTo(sent.get(2));
        assertThat(Handshake.welcome(keys.nodeProof())).isEqualTo(sent.get(3));
        try (Frame call = keys.nodeSealing().open(sent.get(4), 0, sent.get(4).length);
                Frame result = keys.clientSealing().open(sent.get(5), 0, sent.get(5).length)) {
            assertThat(Line.frame(call)).isEqualTo(fixtures.table("native").getFirst().get(2));
            assertThat(result).extracting(Frame::kind, Frame::call).containsExactly(Frame.Kind.RESULT, call.call());
        }
    }

    @Test
    void aNodeAnswersEachNativeCallAsItDid() throws Exception {
        byte[] hello = Values.HEX.parseHex(fixtures.table("handshake").getFirst().getFirst());
        try (Node node = Node.start(Fixtures.config(fixtures.unpack("node", data)));
                Line line = new Line(node).greet(hello)) {
            SoftAssertions softly = new SoftAssertions();
            for (List<String> call : fixtures.table("native")) {
                String name = call.getFirst();
                Operation<?> operation = Line.operationOf(call.get(2));
                List<Object> recorded = Line.decode(operation, call.get(3));
                softly.assertThat(Values.describe(recorded)).as("recorded " + name).isEqualTo(call.getLast());

                List<Object> given = Line.decode(operation, line.call(Long.parseLong(call.get(1)), call.get(2)));
                if (VARYING_RESULTS.contains(name)) {
                    softly.assertThat(given.getLast()).as(name).hasSameClassAs(recorded.getLast());
                } else {
                    softly.assertThat(Values.describe(given, VARYING_FIELDS)).as(name)
                            .isEqualTo(Values.describe(recorded, VARYING_FIELDS));
                }
            }
            softly.assertAll();
        }
    }

    @Test
    void aNodeAnswersEachCallOfAPeerAsItDid() throws Exception {
        try (Node node = Node.start(Fixtures.config(fixtures.unpack("node", data))); Peer peer = new Peer(node)) {
            SoftAssertions softly = new SoftAssertions();
            for (List<String> call : fixtures.table("peers")) {
                Service service = Peer.service(call.getFirst());
                softly.assertThat(service.code()).as(service.name()).isEqualTo(Integer.parseInt(call.get(1)));
                softly.assertThat(steadyPartOf(peer.call(service, call.get(2)), service)).as(service.name())
                        .isEqualTo(steadyPartOf(call.getLast(), service));
            }
            softly.assertAll();
        }
    }

    /** Leaves out what tells of the machine, or of how far a log has got. */
    private static String steadyPartOf(String reply, Service service) {
        if (reply.isEmpty() || reply.startsWith("!")) {
            return reply;
        }
        return switch (service.name()) {
            case "heartbeat", "report", "hold-bucket", "raft.append", "raft.vote", "raft.read.index" -> "an answer";
            case "raft.standing" -> afterNumber(Values.HEX.parseHex(reply));
            case "raft.propose" -> afterNumber(new Decoder(Values.HEX.parseHex(reply), 1).bytes());
            default -> reply;
        };
    }

    private static String afterNumber(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        in.number();
        return Values.HEX.formatHex(in.rest());
    }
}
