package io.skerry.server.cluster;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Asks every other node twice a second how it is, and answers the same of this one. */
public final class Heartbeats implements Reach {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeats.class);
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(450);
    private static final Duration PATIENCE = Duration.ofMillis(1500);

    private final Peers peers;
    private final long boot;
    private final Supplier<Map<Integer, Usage>> ownUsage;
    private final Map<Id, Peer> others = new ConcurrentHashMap<>();
    private final AtomicLong changes = new AtomicLong();
    private final ClientMeter clients = new ClientMeter(System.nanoTime());
    private volatile Consumer<Id> onInterruption = _ -> {};
    private volatile boolean stopping;
    private volatile int nfsPort;

    private record Pulse(long boot, boolean stopping, ClientLoad load, int nfsPort, Map<Integer, Usage> devices) {
        Message encode() {
            return Message.of(new Encoder().number(boot).flag(stopping).position(load).number(nfsPort)
                    .with(devices, Usage::writeAll));
        }

        static Pulse decode(Decoder in) {
            return new Pulse(in.number(), in.flag(), in.among(ClientLoad.values()), in.count(), Usage.readAll(in));
        }
    }

    /** Taken to be up until it has failed to answer. */
    private static final class Peer {
        volatile @Nullable Pulse pulse;
        volatile boolean up = true;
        volatile long sinceNanos = System.nanoTime();
        volatile boolean asking;
        long askAtNanos = System.nanoTime();
    }

    /** {@code ownUsage} is by device number, and must not block. */
    public Heartbeats(Peers peers, long boot, Supplier<Map<Integer, Usage>> ownUsage) {
        this.peers = peers;
        this.boot = boot;
        this.ownUsage = ownUsage;
        peers.serveInline(Services.HEARTBEAT, (_, _) -> CompletableFuture.completedFuture(ownPulse().encode()));
    }

    /** Tells of each node that goes down or turns out to have restarted. The listener must not block. */
    public void onInterruption(Consumer<Id> listener) {
        onInterruption = listener;
    }

    /** Asks those who are due. One caller at a time. */
    public void beat(Topology topology) {
        long now = System.nanoTime();
        clients.count(now);
        List<NodeRecord> nodes = topology.nodes();
        others.keySet().retainAll(nodes.stream().map(NodeRecord::id).collect(Collectors.toSet()));
        for (NodeRecord node : nodes) {
            Peer peer = node.id().equals(peers.self()) ? null : others.computeIfAbsent(node.id(), _ -> new Peer());
            if (peer != null && !peer.asking && now - peer.askAtNanos >= 0) {
                peer.asking = true;
                peer.askAtNanos = now + INTERVAL_NANOS;
                var _ = peers.call(node.id(), Services.HEARTBEAT, Message.EMPTY, PATIENCE)
                        .whenComplete((reply, failure) -> heard(node, peer, failure == null ? reply : null));
            }
        }
    }

    /** Has the others place nothing more here. */
    public void announceStop() {
        stopping = true;
    }

    /** Tells the others that this node serves NFS on a port, or with 0 that it does not. */
    public void announceNfs(int port) {
        nfsPort = port;
    }

    /** The port on which a node serves NFS. It is 0 if it does not, or is another that is down or stopping. */
    public int nfsPortOf(Id node) {
        if (node.equals(peers.self())) {
            return nfsPort;
        }
        Pulse pulse = pulseOf(node);
        return pulse != null && isUp(node) && !pulse.stopping() ? pulse.nfsPort() : 0;
    }

    /** Cheap enough for every request. */
    public void noteClient() {
        clients.note(0);
    }

    /** The same for a part of a request that moves so many bytes. */
    public void noteTransfer(int bytes) {
        clients.note(bytes);
    }

    /** That of the busiest node. */
    public ClientLoad clientLoad() {
        ClientLoad most = clients.load();
        for (Peer peer : others.values()) {
            Pulse pulse = peer.pulse;
            if (peer.up && pulse != null && pulse.load().compareTo(most) > 0) {
                most = pulse.load();
            }
        }
        return most;
    }

    @Override
    public boolean isUp(Id node) {
        Peer peer = others.get(node);
        return peer == null || peer.up;
    }

    /** Stricter than being up, which a node is taken to be until it has been asked. */
    public boolean answers(Id node) {
        return node.equals(peers.self()) || (isUp(node) && pulseOf(node) != null);
    }

    /** Whether a node answers, and has not been seen to restart since that boot. */
    public boolean stillRuns(Id node, long sinceBoot) {
        if (node.equals(peers.self())) {
            return boot == sinceBoot;
        }
        Pulse pulse = pulseOf(node);
        return pulse != null && isUp(node) && pulse.boot() <= sinceBoot;
    }

    @Override
    public boolean takesWrites(Id node) {
        if (node.equals(peers.self())) {
            return !stopping;
        }
        Pulse pulse = pulseOf(node);
        return isUp(node) && (pulse == null || !pulse.stopping());
    }

    @Override
    public boolean hasRoom(Site site, long bytes) {
        Usage usage = devicesOf(site.node()).get(site.device());
        return usage == null || usage.freeBytes() >= bytes;
    }

    public boolean isSlow(Site site) {
        Usage usage = devicesOf(site.node()).get(site.device());
        return usage != null && usage.slow();
    }

    /** For how long a node has been up, or down, as far as this one has seen. */
    public Duration steadyFor(Id node) {
        Peer peer = others.get(node);
        return peer == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - peer.sinceNanos);
    }

    /** Grows whenever a node goes down or comes up. */
    public long changes() {
        return changes.get();
    }

    public Map<Integer, Usage> devicesOf(Id node) {
        if (node.equals(peers.self())) {
            return ownUsage.get();
        }
        Pulse pulse = pulseOf(node);
        return pulse == null ? Map.of() : pulse.devices();
    }

    private @Nullable Pulse pulseOf(Id node) {
        Peer peer = others.get(node);
        return peer == null ? null : peer.pulse;
    }

    private Pulse ownPulse() {
        return new Pulse(boot, stopping, clients.load(), nfsPort, ownUsage.get());
    }

    private void heard(NodeRecord node, Peer peer, @Nullable Message reply) {
        peer.asking = false;
        Pulse before = peer.pulse;
        Pulse pulse = reply == null ? before : Pulse.decode(reply.decoder());
        boolean up = reply != null;
        boolean restarted = before != null && pulse != null && pulse.boot() != before.boot();
        peer.pulse = pulse;
        if (up == peer.up && !restarted) {
            return;
        }
        peer.sinceNanos = System.nanoTime();
        peer.up = up;
        changes.incrementAndGet();
        if (!up || restarted) {
            onInterruption.accept(node.id());
        }
        if (before != null && !stopping) {
            LOG.atLevel(up || before.stopping() ? Level.INFO : Level.WARN).log("Node {} is {}", node.label(),
                    up ? "up" : "down");
        }
    }
}
