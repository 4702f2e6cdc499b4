package io.skerry.server.node;

import static java.util.Objects.requireNonNull;

import io.skerry.api.BucketStatus;
import io.skerry.api.ClusterStatus;
import io.skerry.api.DeviceStatus;
import io.skerry.api.GroupStatus;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import io.skerry.api.ScrubStatus;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.BucketPlan;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Mirror;
import io.skerry.server.cluster.Topology;
import io.skerry.server.cluster.Usage;
import io.skerry.server.cluster.VoterPlan;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.control.ScrubRecord;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.Rescan;
import io.skerry.server.namespace.Scrub;
import io.skerry.server.namespace.Urgency;
import io.skerry.server.raft.Leadership;
import io.skerry.server.store.Catalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Works out the cluster's status from the nodes' reports and the buckets' rows. It needs no quorum. */
final class Survey {
    private final Catalog catalog;
    private final Map<Id, Report> reports;
    private final ControlState state;
    private final Topology topology;
    private final Map<Integer, GroupStatus> groups = new LinkedHashMap<>();
    private final Map<Long, BucketRow> rows = new HashMap<>();
    private final List<String> problems = new ArrayList<>();
    /** Down, with pieces that are still counted on. */
    private final int missed;

    Survey(Catalog catalog, Map<Id, Report> reports) {
        this.catalog = catalog;
        this.reports = reports;
        state = bestState();
        topology = state.topology();
        missed = (int) topology.nodes().stream().filter(node -> node.isReliedOn() && !isUp(node.id())).count();
    }

    ClusterStatus status() {
        List<NodeStatus> nodes = topology.nodes().stream().sorted(Comparator.comparing(NodeRecord::address))
                .map(this::statusOf).toList();
        surveyGroups();
        Catalog.byShard(state.buckets()).forEach(this::readRows);
        List<BucketStatus> buckets = state.buckets().stream().filter(this::mayExist).map(this::statusOf).toList();
        surveyBuckets(buckets);
        return new ClusterStatus(requireNonNull(state.view().cluster()).id().toString(), nodes,
                List.copyOf(groups.values()), buckets, scrub(), problems);
    }

    private ControlState bestState() {
        Mirror mirror = catalog.cluster().mirror();
        try {
            return leaderOf(GroupRecord.CONTROL) == null ? mirror.lastKnown() : mirror.latest();
        } catch (StoreException e) {
            problems.add(String.valueOf(e.getMessage()));
            return mirror.lastKnown();
        }
    }

    private NodeStatus statusOf(NodeRecord node) {
        Report report = reports.get(node.id());
        Map<Integer, Usage> usage = report == null ? Map.of() : report.usage();
        // Of the disks that have been at one path, only the one in service, or else the last, is of interest.
        Map<String, DeviceStatus> devices = new LinkedHashMap<>();
        for (DeviceRecord device : node.devices()) {
            Usage sizes = usage.getOrDefault(device.number(), Usage.UNKNOWN);
            devices.merge(device.path(), new DeviceStatus(device.path(), device.deviceClass(), device.inService(),
                    sizes.usedBytes(), sizes.freeBytes()), (old, later) -> old.inService() ? old : later);
        }
        NodeStatus status = new NodeStatus(node.id().toString(), node.address(), node.zone(), report != null,
                node.state(), devices.values().stream().mapToLong(DeviceStatus::usedBytes).sum(),
                devices.values().stream().filter(DeviceStatus::inService).mapToLong(DeviceStatus::freeBytes).sum(),
                List.copyOf(devices.values()));
        if (node.state() != NodeState.DRAINED) {
            noteProblemsOf(node, status, report);
        }
        return status;
    }

    private void noteProblemsOf(NodeRecord node, NodeStatus status, @Nullable Report report) {
        String name = "Node " + node.label();
        if (node.state() == NodeState.DRAINING) {
            boolean blocked = topology.members() >= 3
                    && topology.nodes().stream().filter(other -> other.state() == NodeState.ACTIVE).count() < 3;
            problems.add(name + " is draining"
                    + (blocked ? ", and keeps its votes until the dead nodes are started or removed" : ""));
        }
        if (report == null || node.state() == NodeState.DEAD) {
            problems.add(name + (node.state() == NodeState.DEAD
                    ? " is down and taken for dead: start it again, or remove it"
                    : " is down"));
            return;
        }
        List<String> own = new ArrayList<>(report.problems());
        long serving = status.devices().stream().filter(DeviceStatus::inService).count();
        boolean unregistered = node.devices().stream().filter(device -> !device.inService())
                .count() < report.failedDevices().size();
        if (serving == 0 || unregistered || topology.members() == 1) {
            own.addAll(report.failedDevices());
        }
        if (serving == 0) {
            own.add("No device is in service");
        } else if (status.freeBytes() == 0) {
            own.add("The disk is full: it takes no more data until objects are deleted or room is made");
        }
        own.forEach(problem -> problems.add(topology.nodes().size() == 1 ? problem : name + ": " + problem));
    }

    private void surveyGroups() {
        List<Integer> leaderless = new ArrayList<>();
        int unsettled = 0;
        for (GroupRecord group : state.groups()) {
            Id leader = leaderOf(group.number());
            Leadership led = leader == null ? null : requireNonNull(reports.get(leader)).led().get(group.number());
            List<Id> voters = led == null ? group.voters() : led.voters();
            long current = led == null ? 0 : led.current().stream().filter(this::isUp).count();
            if (group.founded()) {
                int survives = (int) Math.max(-1, current - (voters.size() / 2 + 1));
                groups.put(group.number(), new GroupStatus(group.number(), leader == null ? null : leader.toString(),
                        voters.stream().map(Id::toString).toList(), survives));
                if (survives < 0) {
                    leaderless.add(group.number());
                }
            }
            boolean settled = group.hasWantedVoters() && Set.copyOf(voters).equals(Set.copyOf(group.wanted()))
                    && current == voters.stream().filter(this::isUp).count()
                    && (group.wantedLeader().equals(leader) || !isUp(group.wantedLeader()));
            unsettled += settled || leaderless.contains(group.number()) ? 0 : 1;
        }
        if (!leaderless.isEmpty()) {
            problems.add("There is no leader with a quorum, so requests fail, in " + Wording.some(
                    leaderless.stream().map(number -> number == 0 ? "the control group" : "shard " + number).toList()));
        }
        VoterPlan plan = new VoterPlan(topology, state.groups(), this::isUp);
        if (unsettled > 0 || !plan.changes().isEmpty() || plan.founderOfNextShard().isPresent()) {
            problems.add("Metadata is being spread over the nodes, or a copy of it is catching up");
        }
    }

    private void readRows(int shard, List<BucketRecord> buckets) {
        GroupStatus group = groups.get(shard);
        try {
            if (group != null && group.survives() >= 0) {
                rows.putAll(catalog.rowsOf(shard, buckets));
            }
        } catch (StoreException e) {
            problems.add("Shard " + shard + " does not answer: " + e.getMessage());
            groups.put(shard, new GroupStatus(shard, null, requireNonNull(group).voters(), -1));
        }
    }

    private boolean mayExist(BucketRecord bucket) {
        BucketRow row = rows.get(bucket.id());
        return row == null ? survivesOf(bucket.home().shard()) < 0 : !row.state().isDeleted();
    }

    private BucketStatus statusOf(BucketRecord bucket) {
        BucketRow row = rows.get(bucket.id());
        int spares = topology.sparesFor(bucket.settings().protection());
        if (row != null) {
            Rescan rescan = row.rescan();
            spares = Math.min(spares, rescan.spares());
            if (!row.repairs().isEmpty()) {
                spares = Math.min(spares, row.repairs().firstKey().spares());
            }
            spares -= topology.lossesSince(rescan.finished());
        }
        return new BucketStatus(bucket.name(), bucket.settings(), bucket.home().shard(), bucket.home().movingTo(),
                Math.max(-1, spares - missed),
                Math.min(survivesOf(GroupRecord.CONTROL), survivesOf(bucket.home().shard())),
                row == null ? 1 : row.rescan().progress(state.generationOf(bucket)),
                row == null ? 0 : row.repairs().values().stream().mapToLong(Long::longValue).sum());
    }

    private void surveyBuckets(List<BucketStatus> buckets) {
        for (BucketRecord bucket : state.buckets()) {
            BucketRow row = rows.get(bucket.id());
            Long lost = row == null || row.state().isDeleted() ? null : row.repairs().get(Urgency.of(-1));
            if (lost != null) {
                problems.add("Bucket " + bucket.name() + " has " + Wording.count(lost, "chunk")
                        + " with too many pieces damaged or missing: objects that use them cannot be read whole");
            }
        }
        noteAny(buckets, bucket -> bucket.rescanned() < 1, "A change of nodes or settings is being checked for ");
        long queued = buckets.stream().mapToLong(BucketStatus::repairsQueued).sum();
        noteAny(buckets, bucket -> bucket.repairsQueued() > 0,
                "Repair has " + Wording.count(queued, "chunk") + " to rebuild, move or convert, in ");
        noteAny(buckets, bucket -> bucket.movingTo() != 0, "Metadata is moving to another shard for ");
        if (problems.isEmpty() && new BucketPlan(state.groups(), state.buckets()).nextMove().isPresent()) {
            problems.add("Buckets are being spread over the shards");
        }
    }

    private void noteAny(List<BucketStatus> buckets, Predicate<BucketStatus> test, String start) {
        List<String> names = buckets.stream().filter(test).map(BucketStatus::name).toList();
        if (!names.isEmpty()) {
            problems.add(start + (names.size() == 1 ? "bucket " : "buckets ") + Wording.some(names));
        }
    }

    private ScrubStatus scrub() {
        ScrubRecord latest = state.view().scrub();
        boolean finished = catalog.cluster().mirror().isConfirmed()
                && groups.values().stream().allMatch(group -> group.survives() >= 0);
        double total = 0;
        double done = 0;
        List<Scrub> scrubs = new ArrayList<>();
        for (BucketRow row : rows.values()) {
            if (!row.state().isDeleted()) {
                Scrub scrub = row.scrub().towards(latest.number());
                scrubs.add(scrub);
                finished &= scrub.next() == null;
                total += row.bytes() + 1.0;
                done += (row.bytes() + 1.0) * scrub.progress();
            }
        }
        return new ScrubStatus(latest.number(), Instant.ofEpochMilli(latest.startedMillis()),
                finished || latest.number() == 0, total == 0 ? 1 : done / total,
                scrubs.stream().mapToLong(Scrub::checkedBytes).sum(),
                scrubs.stream().mapToLong(Scrub::damagedPieces).sum(),
                scrubs.stream().mapToLong(Scrub::skippedPieces).sum());
    }

    /** A deposed leader may not know it yet, so of two the one with more followers is believed. */
    private @Nullable Id leaderOf(int group) {
        return reports.entrySet().stream().filter(each -> each.getValue().led().containsKey(group))
                .max(Comparator.comparingInt(each -> requireNonNull(each.getValue().led().get(group)).current().size()))
                .map(Map.Entry::getKey).orElse(null);
    }

    private int survivesOf(int group) {
        GroupStatus status = groups.get(group);
        return status == null ? -1 : status.survives();
    }

    private boolean isUp(Id node) {
        return reports.containsKey(node);
    }
}
