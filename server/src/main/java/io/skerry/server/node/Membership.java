package io.skerry.server.node;

import io.skerry.api.NodeState;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.control.Tally;
import io.skerry.server.fabric.Fabric;
import io.skerry.server.pieces.Devices;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps this node and the control state in agreement about it, and acts on each new copy of that state. */
final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final long SEED_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final Duration JOIN_PATIENCE = Duration.ofSeconds(60);
    private static final long JOIN_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final NodeConfig config;
    private final DataFolder folder;
    private final Fabric fabric;
    private final Cluster cluster;
    private final Devices devices;
    private final ClusterSecret secret;
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private final AtomicBoolean noticedRecovery = new AtomicBoolean();
    private boolean vouched;
    private List<Object> kept = List.of();
    private boolean sized;
    private long seedAskedAtNanos = System.nanoTime();

    Membership(NodeConfig config, DataFolder folder, Fabric fabric, Cluster cluster, Devices devices,
            ClusterSecret secret) {
        this.config = config;
        this.folder = folder;
        this.fabric = fabric;
        this.cluster = cluster;
        this.devices = devices;
        this.secret = secret;
        var _ = cluster.mirror().outgrown().thenAccept(ended::complete);
    }

    /** Completed with the reason if this node can take no further part. */
    CompletableFuture<String> ended() {
        return ended;
    }

    /** Runs before the state is used, and throws if this node must not use it. On one thread. */
    void accept(ControlState state) {
        NodeRecord own = state.topology().node(fabric.self());
        if (own != null && own.state() == NodeState.REMOVED) {
            throw end("This node was removed from its cluster: to join again, start it with an empty data folder");
        }
        // Its requests would be taken for repeats of that life's, and answered without being applied.
        if (own != null && own.contact().boot() > fabric.contact().boot() - (vouched ? 0 : 1)) {
            throw end(folder.root() + " is an old copy of a node's folder, or that node runs elsewhere too");
        }
        vouched = true;
        int levelBefore = cluster.mirror().lastKnown().view().level();
        if (levelBefore > 0 && state.view().level() > levelBefore) {
            LOG.info("The cluster is now at feature level {}, and refuses older builds", state.view().level());
        }
        remember(state);
        secret.follow(state, fabric);
        keep(state);
    }

    /** A peer has shown that the cluster was recovered without this node. Does not block. */
    void leftBehind() {
        if (noticedRecovery.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> {
                try {
                    folder.markLeftBehind();
                } catch (IOException e) {
                    LOG.warn("Cannot note that this node was left behind: {}", e.getMessage());
                }
                ended.complete(DataFolder.LEFT_BEHIND);
            });
        }
    }

    /** Takes the contacts and the devices' numbers from a state. */
    void remember(ControlState state) {
        for (NodeRecord node : state.view().nodes()) {
            if (node.id().equals(fabric.self())) {
                devices.number(node.devices());
            } else if (node.state() == NodeState.REMOVED) {
                fabric.forget(node.id());
            } else {
                fabric.learn(node.contact());
            }
        }
    }

    /** Registers this node if its record is not what it should be, and says whether it did. One caller at a time. */
    boolean register() {
        if (!cluster.mirror().isConfirmed()) {
            askSeedForContacts();
        }
        NodeRecord own = cluster.mirror().recent().topology().node(fabric.self());
        List<DeviceRecord> known = own == null ? List.of() : own.devices();
        ControlCommand.Register wanted = new ControlCommand.Register(fabric.contact(), config.network().address(),
                config.zone(), devices.describe().stream().map(device -> withSteadySize(device, known)).toList());
        boolean differs = own == null || !wanted.isRecordedIn(own);
        if (differs) {
            submit(wanted);
        }
        sized = true;
        return differs;
    }

    /** Registers a new node, and keeps trying while the others do not answer. */
    void join() throws StartException {
        for (long endNanos = System.nanoTime() + JOIN_PATIENCE.toNanos();; LockSupport.parkNanos(JOIN_RETRY_NANOS)) {
            try {
                register();
                return;
            } catch (StoreException e) {
                if (ended.isDone() || System.nanoTime() - endNanos > 0) {
                    throw new StartException("Cannot join the cluster: " + ended.getNow(e.getMessage()
                            + ". Are the nodes' --raft-port and --advertise addresses reachable?"), e);
                }
            }
        }
    }

    private void submit(ControlCommand.Register command) {
        try {
            cluster.submit(command);
        } catch (StoreException e) {
            throw e.refusal() == Refusal.INVALID_REQUEST ? end(String.valueOf(e.getMessage())) : e;
        }
    }

    /** A new size moves data, so it is taken only at a start, and only if it differs by more than a third. */
    private DeviceRecord withSteadySize(DeviceRecord device, List<DeviceRecord> known) {
        return known.stream().filter(old -> old.id().equals(device.id())).map(DeviceRecord::capacityBytes)
                .filter(old -> sized || Math.abs(old - device.capacityBytes()) <= old / 3).findAny()
                .map(device::withCapacity).orElse(device);
    }

    /** If several nodes have come back on new addresses, the seed is the only one who may know them. */
    private void askSeedForContacts() {
        Network.Seed seed = config.network().seed();
        if (seed == null || System.nanoTime() - seedAskedAtNanos < SEED_INTERVAL_NANOS) {
            return;
        }
        seedAskedAtNanos = System.nanoTime();
        try {
            Welcome welcome = Arrival.ask(seed, secret.current(), false);
            if (welcome != null) {
                welcome.contacts().forEach(fabric::learn);
            }
        } catch (StartException e) {
            LOG.debug("The seed refuses this node", e);
        }
    }

    private void keep(ControlState state) {
        List<Object> essence = List.of(state.view().nodes(), state.groups(), state.view().tally(Tally.KEY_CHANGES));
        if (!essence.equals(kept)) {
            try {
                folder.keep(new Welcome(state, fabric.contacts()));
                secret.settle();
                kept = essence;
            } catch (IOException e) {
                LOG.warn("Cannot note the cluster's members for the next start: {}", e.getMessage());
            }
        }
    }

    private StoreException end(String reason) {
        ended.complete(reason);
        return new StoreException(Refusal.UNAVAILABLE, reason);
    }
}
