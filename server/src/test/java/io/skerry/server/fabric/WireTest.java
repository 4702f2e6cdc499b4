package io.skerry.server.fabric;

import static io.skerry.server.fabric.PlainCaller.header;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.server.codec.Id;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WireTest {
    private final Nodes nodes = new Nodes();
    private Fabric listener;

    @BeforeEach
    void start() throws IOException {
        listener = nodes.start();
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    @Test
    void framesAreAsDocumentedHoweverTheyAreCut() throws Exception {
        byte[] body = {'h', 0, 0, 0, 2, 'a', 'b', 0, 0, 0, 0};
        try (PlainCaller caller = connect()) {
            assertThat(caller.greet(1, caller.node)).startsWith(1).containsSequence(listener.self().toBytes());
            assertThat(listener.contacts()).contains(new Contact(caller.node, 5, "h", 99));
            for (byte next : ByteBuffer.allocate(31).put(header(2, 41, 2, 1L << 40, 3, 1)).put(body).array()) {
                caller.send(new byte[]{next});
            }
            assertThat(caller.receive()).hasSize(31).startsWith(header(3, 0, 2, 1L << 40, 3, 1)).endsWith(body);
        }
    }

    @Test
    void aNewerCallerIsToldBothVersions() throws Exception {
        try (PlainCaller caller = connect()) {
            assertThat(caller.greet(2, caller.node)).startsWith(4).asString(ISO_8859_1)
                    .contains("version 2, and this build reads up to 1");
            assertThatThrownBy(caller::receive).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aCallerThatOffersNewerVersionsIsAnsweredInThisOne() throws Exception {
        try (PlainCaller caller = connect()) {
            assertThat(caller.greet(1, caller.node, (byte) 2)).startsWith(1)
                    .containsSequence(listener.self().toBytes());
            caller.send(header(2, 41, 0, 7, 0, 0));
            assertThat(caller.receive()).isEqualTo(header(3, 0, 0, 7, 0, 0));
        }
    }

    @Test
    void aHelloCannotNameAnotherNodeThanTheCertificate() throws Exception {
        try (PlainCaller caller = connect()) {
            assertThatThrownBy(() -> caller.greet(1, Id.random())).isInstanceOf(IOException.class);
        }
        assertThat(listener.contacts()).containsExactly(listener.contact());
    }

    @Test
    void aMalformedFrameEndsOnlyItsConnection() throws Exception {
        Fabric other = nodes.start();
        Nodes.assertAnswered(Nodes.ping(other, listener));
        for (byte[] header : List.of(header(2, 41, 0, 1, Peers.MAX_MESSAGE_BYTES + 1, 0), header(2, 41, 0, 1, 0, -1),
                header(2, 41, 0, 1, 1, 2), header(2, 41, 1, 1, 2, 0), header(2, 41, 1, 1, 4, 0),
                header(9, 41, 0, 1, 0, 0))) {
            try (PlainCaller caller = connect()) {
                caller.greet(1, caller.node);
                caller.send(ByteBuffer.allocate(27).put(header).putInt(3).array());
                assertThatThrownBy(caller::receive).isInstanceOf(IOException.class);
            }
        }
        Nodes.assertAnswered(Nodes.ping(other, listener));
    }

    private PlainCaller connect() throws Exception {
        return new PlainCaller(nodes, listener, nodes.authority);
    }
}
