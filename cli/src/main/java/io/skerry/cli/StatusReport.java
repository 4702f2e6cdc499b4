package io.skerry.cli;

import io.skerry.api.BucketStatus;
import io.skerry.api.ClusterStatus;
import io.skerry.api.DeviceStatus;
import io.skerry.api.GroupStatus;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import io.skerry.api.ScrubStatus;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster's status in plain words. Each list starts with what needs attention most, so that it can be cut short. */
final class StatusReport {
    private static final int ROWS = 20;
    private static final int NAMES = 5;

    private final ClusterStatus status;

    StatusReport(ClusterStatus status) {
        this.status = status;
    }

    /** With {@code all}, no table is cut short. */
    String format(boolean all) {
        int rows = all ? Integer.MAX_VALUE : ROWS;
        List<String> lines = new ArrayList<>();
        lines.add("Cluster " + status.clusterId() + (status.healthy() ? " is healthy." : " is not healthy:"));
        status.problems().stream().limit(rows).forEach(problem -> lines.add("  " + problem));
        omitted(status.problems(), rows, "problem").ifPresent(line -> lines.add("  " + line));
        lines.addAll(List.of("", "Nodes   " + nodes(), "Safety  " + safety(), "Repair  " + repair()));
        moves().ifPresent(line -> lines.add("Moves   " + line));
        lines.add("Scrub   " + scrub(status.scrub()));
        lines.replaceAll(Text::oneLine);

        lines.addAll(List.of("", nodeTable(rows)));
        omitted(status.nodes(), rows, "node").ifPresent(lines::add);
        if (!status.buckets().isEmpty()) {
            lines.addAll(List.of("", bucketTable(rows)));
            omitted(status.buckets(), rows, "bucket").ifPresent(lines::add);
        }
        return String.join("\n", lines);
    }

    String nodeTable(int rows) {
        Comparator<NodeStatus> order = Comparator.comparing(NodeStatus::up)
                .thenComparing(node -> node.state() == NodeState.ACTIVE)
                .thenComparing(node -> failedDevices(node).findAny().isEmpty())
                .thenComparing(NodeStatus::address);
        return Text.table(List.of("NODE", "ADDRESS", "ZONE", "STATE", "DEVICES", "USED", "FREE"),
                status.nodes().stream().sorted(order).limit(rows).map(node -> List.of(node.id(), node.address(),
                        node.zone(), stateOf(node), devicesOf(node), Text.size(node.usedBytes()),
                        Text.size(node.freeBytes()))));
    }

    String repair() {
        long queued = status.buckets().stream().mapToLong(BucketStatus::repairsQueued).sum();
        List<BucketStatus> rescanning = status.buckets().stream().filter(bucket -> bucket.rescanned() < 1).toList();
        if (rescanning.isEmpty()) {
            return queued == 0 ? "Nothing is queued." : Text.count(queued, "chunk") + " to rebuild, move or convert.";
        }
        double checked = rescanning.stream().mapToDouble(BucketStatus::rescanned).average().orElseThrow();
        return "Checking " + Text.count(rescanning.size(), "bucket") + ", " + Text.percent(checked) + " done. "
                + Text.count(queued, "chunk") + " to rebuild, move or convert so far.";
    }

    static String scrub(ScrubStatus scrub) {
        if (scrub.number() == 0) {
            return "None has run yet.";
        }
        return "Scrub " + scrub.number() + ", begun " + scrub.started().truncatedTo(ChronoUnit.SECONDS) + ", is "
                + (scrub.finished() ? "finished" : Text.percent(scrub.progress()) + " done") + ": "
                + Text.size(scrub.checkedBytes()) + " checked, "
                + (scrub.damagedPieces() == 0
                        ? "no damage found."
                        : Text.count(scrub.damagedPieces(), "damaged piece") + " found and queued for repair.")
                + (scrub.skippedPieces() == 0
                        ? ""
                        : " It skipped " + Text.count(scrub.skippedPieces(), "piece") + " out of reach.");
    }

    private String nodes() {
        List<NodeStatus> members = status.nodes().stream().filter(node -> node.state() != NodeState.REMOVED).toList();
        List<String> down = members.stream().filter(node -> !node.up()).map(NodeStatus::address).toList();
        List<String> failed = members.stream()
                .flatMap(node -> failedDevices(node).map(device -> device.path() + " on " + node.address())).toList();
        return (members.size() - down.size()) + " of " + members.size() + " up."
                + (down.isEmpty() ? "" : " Down: " + some(down) + ".")
                + (failed.isEmpty() ? "" : " Devices out of service: " + some(failed) + ".");
    }

    private String safety() {
        if (status.buckets().isEmpty()) {
            int survives = status.groups().stream().mapToInt(GroupStatus::survives).min().orElse(-1);
            return "The cluster's metadata " + outlook(survives) + ".";
        }
        int least = status.buckets().stream().mapToInt(BucketStatus::survives).min().orElseThrow();
        List<String> weakest = status.buckets().stream().filter(bucket -> bucket.survives() == least)
                .map(BucketStatus::name).toList();
        return weakest.size() == status.buckets().size()
                ? "Each bucket, metadata included, " + outlook(least) + "."
                : "The least safe bucket, metadata included, " + outlook(least) + ": " + some(weakest) + ".";
    }

    private Optional<String> moves() {
        List<String> moves = status.buckets().stream().filter(bucket -> bucket.movingTo() != 0)
                .map(bucket -> bucket.name() + " from shard " + bucket.shard() + " to " + bucket.movingTo()).toList();
        return moves.isEmpty() ? Optional.empty() : Optional.of("Moving " + some(moves) + ".");
    }

    private String bucketTable(int rows) {
        Comparator<BucketStatus> order = Comparator.comparingInt(BucketStatus::survives)
                .thenComparing(bucket -> workOn(bucket).isEmpty()).thenComparing(BucketStatus::name);
        return Text.table(List.of("BUCKET", "PROTECTION", "CLASS", "SHARD", "SURVIVES LOSING", "UNDER WAY"),
                status.buckets().stream().sorted(order).limit(rows).map(bucket -> List.of(bucket.name(),
                        bucket.settings().protection().toString(), bucket.settings().deviceClass().toString(),
                        Integer.toString(bucket.shard()), lossesOf(bucket), workOn(bucket))));
    }

    private static String outlook(int survives) {
        if (survives < 0) {
            return "may be partly out of reach now";
        }
        return survives == 0 ? "cannot spare a node" : "survives the loss of " + Text.count(survives, "node");
    }

    private static String lossesOf(BucketStatus bucket) {
        if (bucket.survives() < 0) {
            return bucket.metadataSurvives() < 0 ? "no quorum now" : "data may be out of reach";
        }
        String nodes = Text.count(bucket.survives(), "node");
        return bucket.dataSurvives() == bucket.metadataSurvives()
                ? nodes
                : nodes + " (data " + bucket.dataSurvives() + ", metadata " + bucket.metadataSurvives() + ")";
    }

    private static String workOn(BucketStatus bucket) {
        List<String> work = new ArrayList<>();
        if (bucket.movingTo() != 0) {
            work.add("moving to shard " + bucket.movingTo());
        }
        if (bucket.rescanned() < 1) {
            work.add(Text.percent(bucket.rescanned()) + " checked");
        }
        if (bucket.repairsQueued() > 0) {
            work.add(Text.count(bucket.repairsQueued(), "chunk") + " queued");
        }
        return String.join(", ", work);
    }

    private static String stateOf(NodeStatus node) {
        String answers = node.up() ? "up" : "down";
        return node.state() == NodeState.ACTIVE ? answers : answers + ", " + Text.word(node.state());
    }

    private static String devicesOf(NodeStatus node) {
        long failed = failedDevices(node).count();
        return node.devices().size() + (failed == 0 ? "" : " (" + failed + " out)");
    }

    private static Stream<DeviceStatus> failedDevices(NodeStatus node) {
        return node.devices().stream().filter(device -> !device.inService());
    }

    private static String some(List<String> names) {
        return names.size() <= NAMES
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, NAMES)) + " and " + (names.size() - NAMES) + " more";
    }

    private static Optional<String> omitted(List<?> items, int shown, String noun) {
        return items.size() <= shown
                ? Optional.empty()
                : Optional.of("... and " + Text.count(items.size() - shown, "more " + noun) + ": see --all");
    }
}
