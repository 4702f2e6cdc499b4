package io.skerry.system.nfs;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.BucketSettings;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.nfs.NfsGateway;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;

/** A node and its NFS gateway in this JVM. */
final class NfsNode implements AutoCloseable {
    static final Subnet LOOPBACK = Subnet.parse("127.0.0.0/8");
    private static final AtomicInteger BUCKETS = new AtomicInteger();

    final Node node;
    final MeterRegistry metrics = new SimpleMeterRegistry();
    private final NfsGateway gateway;

    /** How far the node's clock is behind. */
    volatile Duration lag = Duration.ZERO;

    NfsNode(Path data, Duration lease) throws IOException, StartException {
        node = Node.start(NodeConfig.of(data).withClock(() -> Instant.now().minus(lag)));
        gateway = NfsGateway.start(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), node.fileHost(), lease,
                metrics);
        node.announceNfs(address().getPort());
    }

    InetSocketAddress address() {
        return gateway.address();
    }

    String newBucket() {
        return node.root().buckets().create("bucket-" + BUCKETS.incrementAndGet(), BucketSettings.DEFAULT).name();
    }

    /** A bucket that any loopback caller may write, as root too. */
    String newExport() {
        String bucket = newBucket();
        node.root().admin().addExport(new Export(bucket, LOOPBACK, false, false, true));
        return bucket;
    }

    @Override
    public void close() {
        gateway.close();
        node.close();
    }
}
