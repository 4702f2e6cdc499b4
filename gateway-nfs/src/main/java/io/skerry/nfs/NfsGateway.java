package io.skerry.nfs;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.gateway.FileHost;
import io.skerry.nfs.common.Gate;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.rpc.Portmapper;
import io.skerry.nfs.rpc.RpcLimits;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.RpcServer;
import io.skerry.nfs.v3.MountProgram;
import io.skerry.nfs.v3.Nfs3Program;
import io.skerry.nfs.v4.Nfs4Program;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** MOUNT, NFSv3 and NFSv4 on one TCP port. */
public final class NfsGateway implements AutoCloseable {
    private final RpcServer server;
    private final List<RpcProgram> programs;
    private final Nfs4Program version4;

    private NfsGateway(RpcServer server, List<RpcProgram> programs, Nfs4Program version4) {
        this.server = server;
        this.programs = programs;
        this.version4 = version4;
    }

    /**
     * Starts listening.
     *
     * @param address with port 0, any free port
     * @param lease how long a silent NFSv4 client keeps its opens and locks
     * @throws java.net.BindException if the port is in use
     */
    public static NfsGateway start(InetSocketAddress address, FileHost host, Duration lease, MeterRegistry metrics)
            throws IOException {
        Handles handles = new Handles(host.handleKey());
        Gate gate = new Gate(host);
        Nfs4Program version4 = new Nfs4Program(host, handles, gate, lease, metrics);
        List<RpcProgram> programs = List.of(new Nfs3Program(handles, gate, metrics), version4,
                new MountProgram(handles, gate, metrics));
        RpcServer server;
        try {
            server = new RpcServer(address, programs, RpcLimits.DEFAULT);
        } catch (IOException e) {
            version4.close();
            throw e;
        }
        watch(server, metrics);
        return new NfsGateway(server, programs, version4);
    }

    public InetSocketAddress address() {
        return server.address();
    }

    /** Registers with the rpcbind that listens on a Unix socket, until the result is closed. */
    public Portmapper register(Path socket) throws IOException {
        return Portmapper.register(socket, address(), programs);
    }

    /** Stops accepting, gives running calls ten seconds to finish, and then closes their connections. */
    @Override
    public void close() {
        server.close();
        version4.close();
    }

    private static void watch(RpcServer server, MeterRegistry metrics) {
        Gauge.builder("skerry.nfs.connections", server, RpcServer::connections)
                .description("Open connections").register(metrics);
        Gauge.builder("skerry.nfs.calls", server, RpcServer::callsInFlight)
                .description("Calls that are arriving, running or being answered").register(metrics);
        Gauge.builder("skerry.nfs.buffered", server, RpcServer::bufferedBytes).baseUnit("bytes")
                .description("Direct memory set aside for large calls and replies").register(metrics);
    }
}
