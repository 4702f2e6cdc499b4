package io.skerry.cli;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.Endpoint;
import io.skerry.console.Console;
import io.skerry.nfs.NfsGateway;
import io.skerry.s3.S3Gateway;
import io.skerry.server.endpoint.AdminEndpoint;
import io.skerry.server.endpoint.Certified;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.Metrics;
import io.skerry.server.endpoint.NativeEndpoint;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node with its listeners. The health routes open first and close last; the store outlives what calls it. */
final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    /** The time that a balancer gets to notice that the node is no longer ready. */
    private static final Duration NOTICE = Duration.ofSeconds(3);
    private static final int NFS_PORT = 2049;
    private static final Path RPCBIND = Path.of("/run/rpcbind.sock");

    private final ServerOptions options;
    /** What has been started, latest first. */
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final AdminEndpoint admin;
    private final NativeEndpoint rpc;
    private final Node node;
    private final S3Gateway s3;
    private final @Nullable NfsGateway nfs;
    private volatile @Nullable Node serving;
    private volatile boolean stopping;

    private interface Binding<T> {
        T bind(InetSocketAddress address) throws IOException;
    }

    /** Starts everything, or leaves nothing running and throws a {@link Failure}. */
    Server(ServerOptions options, Environment environment) {
        this.options = options;
        NodeConfig config = options.nodeConfig(environment);
        Certified tls = options.tls();
        try {
            if (tls != null) {
                started(tls.watch());
            }
            Metrics metrics = started(new Metrics());
            watch(tls, metrics.registry());
            EndpointLoop loop = started(new EndpointLoop());
            admin = started(listen("--admin-port", options.adminPort,
                    address -> AdminEndpoint.start(loop, address, tls, this::ready, metrics)));
            // Bound before the node starts, which needs to know the port.
            rpc = started(listen("--rpc-port", options.rpcPort,
                    address -> NativeEndpoint.start(loop, address, tls, options.tlsRequired, metrics.registry(),
                            this::servingNode)));
            node = started(startNode(
                    config.withMetrics(metrics.registry()).withAddress(advertisedEndpoint().toString())));
            started(rpc); // again, so that it drains before the node closes
            s3 = started(listen("--s3-port", options.s3Port,
                    address -> S3Gateway.start(address, tls == null ? null : tls::context, node.keyring(),
                            options.s3Domains, options.behindTlsProxy, metrics.registry())));
            nfs = startNfs(metrics);
            admin.serveConsole(started(new Console(node.keyring(), metrics.registry(),
                    new Console.S3Address(s3.address().getPort(), tls != null), InstantSource.system()))::newHandler);
        } catch (RuntimeException e) {
            closeParts();
            throw e;
        }
    }

    /** Reports readiness and answers native calls from now on. */
    void open() {
        serving = node;
    }

    Node node() {
        return node;
    }

    Endpoint s3Endpoint() {
        return local(s3.address());
    }

    Optional<Endpoint> nfsEndpoint() {
        return Optional.ofNullable(nfs).map(gateway -> local(gateway.address()));
    }

    Endpoint adminEndpoint() {
        return local(admin.address());
    }

    Endpoint rpcEndpoint() {
        return local(rpc.address());
    }

    /** The native endpoint as other machines know it. */
    Endpoint advertisedEndpoint() {
        return new Endpoint(options.advertisedHost(), rpc.address().getPort());
    }

    /** Sends clients and leaderships to the other nodes, and serves on meanwhile. {@link #close} follows. */
    void withdraw() {
        long noticedNanos = System.nanoTime() + NOTICE.toNanos();
        stopping = true;
        s3.endKeepAlive();
        node.prepareToStop();
        if (node.members() > 1) {
            for (long left; (left = noticedNanos - System.nanoTime()) > 0;) {
                LockSupport.parkNanos(left);
            }
        }
    }

    @Override
    public void close() {
        stopping = true;
        if (!closeParts()) {
            throw new Failure(Exit.FAILED, "The node did not stop cleanly, and will recover at its next start");
        }
    }

    private void watch(@Nullable Certified tls, MeterRegistry registry) {
        Gauge.builder("skerry.node.ready", () -> ready() ? 1 : 0).register(registry);
        if (tls != null) {
            Gauge.builder("skerry.tls.expiry.timestamp.seconds", () -> tls.expiry().getEpochSecond())
                    .register(registry);
            Gauge.builder("skerry.tls.stale", () -> tls.isStale() ? 1 : 0).register(registry);
        }
    }

    private boolean ready() {
        Node current = serving;
        return current != null && !stopping && current.ready();
    }

    private Node servingNode() {
        Node current = serving;
        if (current == null) {
            throw new StoreException(Refusal.UNAVAILABLE, "The node is still starting");
        }
        return current;
    }

    private <T extends AutoCloseable> T started(T part) {
        parts.push(part);
        return part;
    }

    private <T> T listen(String flag, int port, Binding<T> binding) {
        try {
            return binding.bind(new InetSocketAddress(options.bind, port));
        } catch (IOException e) {
            throw cannotListen(flag, port, Failure.reasonOf(e));
        }
    }

    /** Whoever asked for nothing of NFS may not want it, so another server on its port does not stop the node. */
    private @Nullable NfsGateway startNfs(Metrics metrics) {
        NfsGateway gateway;
        try {
            gateway = started(listen("--nfs-port", Objects.requireNonNullElse(options.nfsPort, NFS_PORT),
                    address -> NfsGateway.start(address, node.fileHost(), options.nfsLease, metrics.registry())));
        } catch (Failure e) {
            if (options.nfsPort != null || options.nfsPortmap) {
                throw e;
            }
            LOG.warn("This node serves no NFS. {}", e.getMessage());
            return null;
        }
        if (options.nfsPortmap) {
            register(gateway);
        }
        node.announceNfs(gateway.address().getPort());
        return gateway;
    }

    private void register(NfsGateway gateway) {
        try {
            started(gateway.register(RPCBIND));
        } catch (IOException e) {
            throw new Failure(Exit.FAILED,
                    "Cannot register with rpcbind at " + RPCBIND + " (--nfs-portmap): " + Failure.reasonOf(e));
        }
    }

    private Node startNode(NodeConfig config) {
        try {
            return Node.start(config);
        } catch (StartException e) {
            String message = String.valueOf(e.getMessage());
            throw message.startsWith("Cannot listen on")
                    ? cannotListen("--raft-port", options.raftPort, message.replaceFirst(".*: ", ""))
                    : new Failure(Exit.FAILED, message);
        }
    }

    private Failure cannotListen(String flag, int port, String reason) {
        return new Failure(Exit.FAILED,
                "Cannot listen on " + new Endpoint(options.bind.getHostAddress(), port) + " (" + flag + "): " + reason);
    }

    private Endpoint local(InetSocketAddress address) {
        return new Endpoint(options.localHost(), address.getPort());
    }

    private boolean closeParts() {
        boolean clean = true;
        while (!parts.isEmpty()) {
            AutoCloseable part = parts.pop();
            try {
                part.close();
            } catch (Exception e) {
                LOG.error("Could not close {}", part.getClass().getSimpleName(), e);
                clean = false;
            }
        }
        return clean;
    }

}
