package io.skerry.system.contract;

import io.skerry.api.Credentials;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.NativeEndpoint;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Nodes in this process, which find and call each other over loopback sockets as separate processes do. */
public final class LocalCluster implements AutoCloseable {
    private static final String SECRET = "the secret of a cluster in one process";

    private final EndpointLoop loop = new EndpointLoop();
    private final List<Door> doors = new ArrayList<>();
    private final List<SkerryClient> clients = new ArrayList<>();
    private final Function<Path, NodeConfig> configs;

    public LocalCluster() {
        this(NodeConfig::of);
    }

    /** {@code configs} gives the settings for a data folder. */
    public LocalCluster(Function<Path, NodeConfig> configs) {
        this.configs = configs;
    }

    /** The first node founds the cluster, and the others join through it. */
    public void add(Path data) throws IOException, StartException {
        add(data, UnaryOperator.identity());
    }

    /** {@code advertised} turns the address at which the node listens into the one that it tells others. */
    void add(Path data, UnaryOperator<Endpoint> advertised) throws IOException, StartException {
        Door door = new Door(loop);
        doors.add(door);
        NodeConfig config = configs.apply(data).withClusterSecret(SECRET)
                .withAddress(advertised.apply(door.address()).toString());
        Endpoint seed = doors.getFirst().address();
        door.config = config;
        door.node = Node.start(doors.size() == 1 ? config : config.withJoin(seed.host(), seed.port()));
    }

    /** Stops a node without handing its leaderships over. */
    public void stop(int node) {
        Door door = doors.get(node);
        Node running = door.started();
        door.node = null;
        running.close();
        door.endpoint.close();
    }

    /** It listens at another address, and advertises the same. */
    public void restart(int node) throws IOException, StartException {
        Door door = new Door(loop);
        door.config = doors.set(node, door).config;
        door.node = Node.start(door.config);
    }

    public Store root(int node) {
        return doors.get(node).started().root();
    }

    public Node node(int node) {
        return doors.get(node).started();
    }

    public Endpoint endpoint(int node) {
        return doors.get(node).address();
    }

    /** A client that is given this node alone, and is closed with the cluster. */
    public SkerryClient client(int node, Credentials key) {
        clients.add(new SkerryClient(List.of(doors.get(node).address()), key));
        return clients.getLast();
    }

    @Override
    public void close() {
        clients.forEach(SkerryClient::close);
        doors.forEach(door -> door.endpoint.close());
        doors.stream().map(door -> door.node).filter(Objects::nonNull).forEach(Node::close);
        loop.close();
    }

    /** A node's native endpoint. It is bound first, since the node must know its address to start. */
    private static final class Door {
        private final NativeEndpoint endpoint;
        private volatile Node node;
        private NodeConfig config;

        Door(EndpointLoop loop) throws IOException {
            endpoint = NativeEndpoint.start(loop, new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                    null, this::started);
        }

        Endpoint address() {
            return new Endpoint("127.0.0.1", endpoint.address().getPort());
        }

        Node started() {
            if (node == null) {
                throw new StoreException(Refusal.UNAVAILABLE, "The node is still starting");
            }
            return node;
        }

    }
}
