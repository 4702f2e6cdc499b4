package io.skerry.nfs.v4;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.gateway.FileHost;
import io.skerry.nfs.common.Gate;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.common.NfsMetrics;
import io.skerry.nfs.rpc.RpcCall;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.attribute.AttributeWriter;
import io.skerry.nfs.v4.operation.Dispatcher;
import io.skerry.nfs.v4.operation.Services;
import io.skerry.nfs.v4.state.Clients;
import io.skerry.nfs.v4.state.Devices;
import io.skerry.nfs.v4.state.Expiry;
import io.skerry.nfs.v4.state.Recalls;
import java.time.Duration;

/** Version 4 of the NFS program. Closing it ends no lease, so that clients can reclaim after a restart. */
public final class Nfs4Program implements RpcProgram, AutoCloseable {
    private static final int NFS = 100_003;

    private final Dispatcher dispatcher;
    private final Expiry expiry;
    private final Recalls recalls;

    /** @param lease how long a client may be silent before it loses its opens and locks */
    public Nfs4Program(FileHost host, Handles handles, Gate gate, Duration lease, MeterRegistry registry) {
        Clients clients = new Clients(host.leases(), lease);
        Devices devices = new Devices(host);
        dispatcher = new Dispatcher(new Services(host, handles, gate, lease, clients, devices,
                new AttributeWriter(handles, lease, devices::areWorthUsing), new NfsMetrics(registry, "4")));
        Gauge.builder("skerry.nfs.clients", clients, Clients::count)
                .description("Version 4 clients").register(registry);
        Gauge.builder("skerry.nfs.sessions", clients, Clients::sessionCount)
                .description("Version 4 sessions").register(registry);
        Gauge.builder("skerry.nfs.stateids", clients, Clients::stateidCount)
                .description("Opens, lock owners and layouts").register(registry);
        expiry = new Expiry(clients, lease);
        recalls = new Recalls(clients, devices, handles);
    }

    @Override
    public int program() {
        return NFS;
    }

    @Override
    public int version() {
        return 4;
    }

    /** NULL and COMPOUND. */
    @Override
    public int procedures() {
        return 2;
    }

    @Override
    public void execute(RpcCall call, XdrReader arguments, XdrWriter results) {
        dispatcher.run(call, arguments, results);
    }

    @Override
    public void close() {
        expiry.close();
        recalls.close();
    }
}
