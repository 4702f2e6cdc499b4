package io.skerry.system.power;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.NativeEndpoint;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import io.skerry.server.upkeep.Pace;
import io.skerry.system.cluster.Ports;
import io.skerry.system.fault.FaultFs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** A node in this process, with small segments and brisk upkeep, on a disk of its own whose power can be cut. */
final class PoweredNode implements AutoCloseable {
    private static final Pace BRISK = new Pace(Duration.ofMillis(80), Duration.ofMillis(10), Duration.ofMillis(200),
            Duration.ofDays(1), Duration.ofDays(1), Duration.ofDays(1));
    private static final int SEGMENT_BYTES = 256 << 10;
    /** On a disk with this little room a node flushes and purges often, and writes no ballast. */
    private static final long TIGHT_BYTES = 110 << 20;

    final FaultFs disk;
    private final NativeEndpoint endpoint;
    private final NodeConfig config;
    private final AtomicReference<Node> running = new AtomicReference<>();
    /** Null until a start has succeeded. */
    private volatile String id;

    /** It founds a cluster, or joins that of the seed. */
    PoweredNode(Path mount, EndpointLoop loop, PoweredNode seed) throws IOException, InterruptedException {
        disk = FaultFs.mount(mount);
        endpoint = NativeEndpoint.start(loop, new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), null,
                this::node);
        NodeConfig own = NodeConfig.of(data()).withPace(BRISK)
                .withDevice(new DeviceOptions(Durability.SYNC, SEGMENT_BYTES, 0)).withAddress("127.0.0.1:" + port())
                .withPeerListener(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), Ports.free()), "127.0.0.1");
        config = seed == null
                ? own
                : own.withClusterSecret(seed.node().clusterSecret()).withJoin("127.0.0.1", seed.port());
        leaveLittleRoom();
    }

    Path data() {
        return disk.root().resolve("data");
    }

    void start() throws StartException {
        Node node = Node.start(config.withMetrics(new SimpleMeterRegistry()));
        id = node.id();
        running.set(node);
    }

    boolean everStarted() {
        return id != null;
    }

    Store store() {
        return node().root();
    }

    void stop() {
        Optional.ofNullable(running.getAndSet(null)).ifPresent(Node::close);
    }

    /** After a cut. Ratis's log writers would take up to 3 s to notice that they are being closed. */
    void hurryToStop() {
        Thread.getAllStackTraces().keySet().stream().filter(thread -> thread.getName().startsWith(id + "@")
                && thread.getName().endsWith("LogWorker")).forEach(Thread::interrupt);
    }

    void leaveLittleRoom() {
        disk.capacity(disk.usedBytes() + TIGHT_BYTES);
    }

    @Override
    public void close() throws IOException {
        disk.cut();
        endpoint.close();
        stop();
        disk.close();
    }

    private int port() {
        return endpoint.address().getPort();
    }

    private Node node() {
        Node node = running.get();
        if (node == null) {
            throw new StoreException(Refusal.UNAVAILABLE, "The node is not running");
        }
        return node;
    }
}
