package io.skerry.server.node;

import static io.skerry.server.node.TestNode.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.GroupStatus;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.NativeEndpoint;
import io.skerry.server.upkeep.Pace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Nodes in this process, each with a native endpoint on loopback through which others can join. */
final class TestCluster implements AutoCloseable {
    private static final Pace BRISK = new Pace(Duration.ofMillis(50), Duration.ofMillis(50), Duration.ofSeconds(15),
            Duration.ofDays(1), Duration.ofDays(1), Duration.ofDays(1));

    private final Path root;
    private final EndpointLoop loop = new EndpointLoop();
    private final Map<Integer, Node> running = new ConcurrentHashMap<>();
    private final Map<Integer, MeterRegistry> meters = new ConcurrentHashMap<>();
    private final Map<Integer, NativeEndpoint> doors = new HashMap<>();

    TestCluster(Path root) {
        this.root = root;
    }

    Path data(int node) {
        return root.resolve("node" + node);
    }

    /** The port for peers is a new one at each start. */
    NodeConfig config(int node, String secret) throws IOException {
        return TestNode.config(data(node)).withPace(BRISK).withClusterSecret(secret)
                .withAddress("127.0.0.1:" + portOf(node));
    }

    NodeConfig joining(int node, String secret, int seed) throws IOException {
        return config(node, secret).withJoin("127.0.0.1", portOf(seed));
    }

    Node start(int node, NodeConfig config) throws StartException {
        meters.put(node, config.metrics());
        running.put(node, Node.start(config));
        return node(node);
    }

    /** Founds a cluster on node 0, and waits until all groups have three voters. */
    void startThree(String firstSecret) throws IOException, StartException, InterruptedException {
        String secret = start(0, config(0, firstSecret)).clusterSecret();
        start(1, joining(1, secret, 0));
        start(2, joining(2, secret, 0));
        await("three voters", () -> {
            List<GroupStatus> groups = node(0).root().admin().status().groups();
            return groups.size() == 7 && groups.stream().allMatch(group -> group.survives() == 1);
        });
    }

    Node node(int node) {
        Node found = running.get(node);
        if (found == null) {
            throw new StoreException(Refusal.UNAVAILABLE, "The node is not running");
        }
        return found;
    }

    MeterRegistry metrics(int node) {
        return meters.get(node);
    }

    void stop(int node) {
        running.remove(node).close();
    }

    @Override
    public void close() {
        doors.values().forEach(NativeEndpoint::close);
        running.values().forEach(Node::close);
        loop.close();
    }

    private int portOf(int node) throws IOException {
        if (!doors.containsKey(node)) {
            doors.put(node, NativeEndpoint.start(loop, new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                    null, () -> node(node)));
        }
        return doors.get(node).address().getPort();
    }
}
