package io.skerry.server.upkeep;

import io.skerry.server.blob.Device;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Heartbeats;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.pieces.Pieces;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.store.Catalog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Looks for decay in the files that a scrub does not read, and follows up what this node's devices find. */
final class Examiner {
    /** By then the others have seen this node too, so that a scrub does not skip it. */
    private static final Duration STEADY = Duration.ofSeconds(2);
    private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long NONE = -1;

    private final Catalog catalog;
    private final Cluster cluster;
    private final Pieces pieces;
    private final RaftHost raft;
    private final Queue<Runnable> checks = new ArrayDeque<>();
    private long checkedInScrub = NONE;
    /** What the scrub that this node has asked for covers. */
    private final Map<Device, Set<Object>> covered = new HashMap<>();
    private long lookAtNanos = System.nanoTime();

    Examiner(Catalog catalog, Pieces pieces, RaftHost raft) {
        this.catalog = catalog;
        this.cluster = catalog.cluster();
        this.pieces = pieces;
        this.raft = raft;
    }

    /** After a start and with each scrub, reads every database of this node's, one in a step. */
    boolean checkDatabases() {
        long scrub = cluster.mirror().lastKnown().view().scrub().number();
        if (checks.isEmpty() && scrub != checkedInScrub && cluster.mirror().isConfirmed()) {
            checkedInScrub = scrub;
            raft.replicas().forEach(group -> checks.add(() -> raft.verify(group)));
            pieces.devices().open().values().forEach(device -> checks.add(device::verify));
        }
        Runnable check = checks.poll();
        if (check != null) {
            check.run();
        }
        return check != null;
    }

    boolean reopenDevices() {
        boolean reopened = pieces.devices().reopenDamaged();
        if (reopened) {
            pieces.suspects().addAll();
        }
        return reopened;
    }

    /** Starts a scrub for damage that no reader has met, once the last has finished. A lone node could mend nothing. */
    boolean followUpDamage() {
        Collection<Device> devices = pieces.devices().open().values();
        if (System.nanoTime() - lookAtNanos < 0 || cluster.topology().members() == 1
                || (covered.isEmpty() && devices.stream().allMatch(device -> device.unscrubbedDamage().isEmpty()))) {
            return false;
        }
        lookAtNanos = System.nanoTime() + LOOK_NANOS;
        ControlState state = cluster.mirror().latest();
        if (!Scrubber.hasFinished(catalog, state)) {
            return false;
        }
        if (!covered.isEmpty()) {
            covered.forEach(Device::scrubbed);
            covered.clear();
        } else if (state.topology().nodes().stream().allMatch(this::isReadyForScrub)) {
            Map<Device, Set<Object>> found = devices.stream()
                    .collect(Collectors.toMap(device -> device, Device::unscrubbedDamage));
            cluster.submit(new ControlCommand.StartScrub(catalog.now().toEpochMilli()));
            covered.putAll(found);
        }
        return false;
    }

    private boolean isReadyForScrub(NodeRecord node) {
        Heartbeats heartbeats = cluster.heartbeats();
        if (node.id().equals(cluster.self())) {
            return node.isReliedOn();
        }
        return !node.isReliedOn()
                || (heartbeats.answers(node.id()) && heartbeats.steadyFor(node.id()).compareTo(STEADY) >= 0);
    }
}
