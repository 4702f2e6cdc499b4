package io.skerry.system.formats;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.ControlUpdate;
import io.skerry.server.control.ControlView;
import io.skerry.server.fabric.Contact;
import io.skerry.server.fabric.Era;
import io.skerry.server.fabric.Fabric;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Service;
import io.skerry.server.kv.SortedRows;
import io.skerry.server.node.Node;
import io.skerry.server.store.KeyHierarchy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls a node as another node does. A message is written as its head and its parts in hexadecimal, between pluses. */
final class Peer implements AutoCloseable {
    static final Id SELF = new Id(0x9ee7, 1);
    static final List<Service> SERVICES = services();

    final Id node;
    private final Fabric fabric;

    Peer(Node to) throws IOException {
        Decoder welcome = new Decoder(to.welcome(), "SKERRYCL".length() + 1);
        ClusterRecord cluster = new ControlView(ControlUpdate.read(welcome).appliedTo(SortedRows.EMPTY)).cluster();
        Contact contact = welcome.list(Contact::read).stream().filter(each -> each.node().toString().equals(to.id()))
                .findAny().orElseThrow();
        node = contact.node();
        fabric = Fabric.listen(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), "127.0.0.1", SELF, 1,
                new SimpleMeterRegistry());
        fabric.certify(cluster.id(), KeyHierarchy.unlock(cluster, to.clusterSecret()).authority(cluster),
                new Era(cluster.era(), () -> {}));
        fabric.learn(contact);
    }

    static Service service(String name) {
        return SERVICES.stream().filter(service -> service.name().equals(name)).findAny().orElseThrow();
    }

    static String message(Encoder head, byte[]... parts) {
        return Stream.concat(Stream.of(head.toBytes()), Stream.of(parts)).map(Values.HEX::formatHex)
                .collect(Collectors.joining("+"));
    }

    /** The request that proposes a log entry of one command. */
    static String proposal(int group, long sequence, long scope, byte[] command) {
        return message(new Encoder().number(group), new Encoder().tag(1).number(0).id(SELF).number(1).number(sequence)
                .number(1).number(sequence).number(scope).bytes(command).toBytes());
    }

    /** Returns the reply, or a refusal after an exclamation mark. */
    String call(Service service, String request) {
        List<byte[]> pieces = Stream.of(request.split("\\+", -1)).map(Values.HEX::parseHex).toList();
        try {
            Message reply = fabric.ask(node, service,
                    new Message(pieces.getFirst(), pieces.stream().skip(1).map(ByteBuffer::wrap).toList()),
                    Duration.ofMinutes(1));
            return message(new Encoder().raw(reply.head()), reply.parts().stream().map(part -> {
                byte[] bytes = new byte[part.remaining()];
                part.get(bytes);
                return bytes;
            }).toArray(byte[][]::new));
        } catch (StoreException e) {
            return "!" + e.refusal() + " " + e.getMessage();
        }
    }

    @Override
    public void close() {
        fabric.close();
    }

    private static List<Service> services() {
        try {
            return Stream.of(Class.forName("io.skerry.server.raft.Calls"), io.skerry.server.cluster.Services.class)
                    .flatMap(holder -> Values.constantsOf(holder, Service.class).values().stream()).toList();
        } catch (ClassNotFoundException e) {
            throw new LinkageError("The groups' calls have moved", e);
        }
    }
}
