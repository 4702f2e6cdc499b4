package io.skerry.server.node;

import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.Services;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.pieces.Devices;
import io.skerry.server.raft.Leadership;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.store.DataPlane;
import io.skerry.server.upkeep.Upkeep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reports on this node, and gathers the reports of the others. */
final class Reports {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final RaftHost raft;
    private final Devices devices;
    private final DataPlane data;
    private final Upkeep upkeep;

    Reports(Cluster cluster, RaftHost raft, Devices devices, DataPlane data, Upkeep upkeep) {
        this.cluster = cluster;
        this.raft = raft;
        this.devices = devices;
        this.data = data;
        this.upkeep = upkeep;
        cluster.peers().serve(Services.REPORT, (_, _) -> own().encode());
    }

    /** By node, for those that answer. */
    Map<Id, Report> gather() {
        Map<Id, Report> reports = new HashMap<>();
        cluster.askOthers(Services.REPORT, Message.EMPTY, PATIENCE)
                .forEach((node, reply) -> reports.put(node, Report.decode(reply.decoder())));
        reports.put(cluster.self(), own());
        return reports;
    }

    private Report own() {
        devices.check();
        List<String> problems = new ArrayList<>(raft.problems());
        problems.addAll(devices.problems(true));
        problems.addAll(data.problems());
        problems.addAll(upkeep.problems());
        Map<Integer, Leadership> led = new HashMap<>();
        raft.replicas().forEach(group -> raft.leadership(group).ifPresent(leadership -> led.put(group, leadership)));
        return new Report(problems, devices.problems(false), devices.usage(), led);
    }
}
