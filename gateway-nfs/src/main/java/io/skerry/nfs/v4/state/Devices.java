package io.skerry.nfs.v4.state;

import io.skerry.api.file.DataServer;
import io.skerry.api.gateway.FileHost;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Spreads files over the data servers that answer now. */
public final class Devices {
    private static final long RESOLVED_FOR_NANOS = TimeUnit.SECONDS.toNanos(30);

    private record Resolved(List<DataServer> servers, List<Device> devices, long atNanos) {}

    private final FileHost host;
    private volatile Resolved resolved = new Resolved(List.of(), List.of(), 0);

    public Devices(FileHost host) {
        this.host = host;
    }

    /** With a single node, a layout would only be a detour. */
    public boolean areWorthUsing() {
        return live().size() > 1;
    }

    public Optional<Device> find(Device.Id id) {
        return live().stream().filter(device -> device.id().equals(id)).findAny();
    }

    /**
     * Every gateway makes the same choice, so that the clients of a file share one write buffer and one cache.
     *
     * @param held stays the choice for as long as it is usable
     */
    public Optional<Device> choose(long volume, long inode, Suspects suspects, @Nullable Device held) {
        List<Device> live = live();
        if (live.size() < 2) {
            return Optional.empty();
        }
        return live.stream().filter(device -> !suspects.contains(device.id()))
                .max(Comparator.comparing((Device device) -> device.equals(held))
                        .thenComparingLong(device -> device.claimOn(volume, inode)));
    }

    List<Device> live() {
        List<DataServer> servers = host.dataServers();
        Resolved last = resolved;
        if (!last.servers().equals(servers) || System.nanoTime() - last.atNanos() > RESOLVED_FOR_NANOS) {
            last = new Resolved(servers, resolve(servers), System.nanoTime());
            resolved = last;
        }
        return last.devices();
    }

    private static List<Device> resolve(List<DataServer> servers) {
        List<Device> devices = new ArrayList<>();
        for (DataServer server : servers) {
            InetSocketAddress address = new InetSocketAddress(server.host(), server.port());
            if (!address.isUnresolved()) {
                devices.add(Device.of(server.node(), address));
            }
        }
        return devices;
    }
}
