package io.skerry.server.upkeep;

import io.skerry.server.cluster.Reach;
import io.skerry.server.cluster.RepairPlan;
import io.skerry.server.cluster.Topology;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.namespace.Chunk;
import io.skerry.server.namespace.Rescan;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.store.Catalog;
import io.skerry.server.upkeep.Agenda.Item;
import io.skerry.server.upkeep.Agenda.Outcome;
import java.util.ArrayList;
import java.util.List;

/** After a change of members or settings, checks every chunk against where its pieces now belong, and queues the rest. */
final class Rescanner {
    private static final int BATCH = 2048;

    private final Reach reach;
    private final Share share;
    private final Agenda<Boolean> agenda;

    Rescanner(Catalog catalog, Share share) {
        this.reach = catalog.cluster().heartbeats();
        this.share = share;
        this.agenda = new Agenda<>(catalog, () -> true);
    }

    boolean step() {
        return agenda.visit(this::step);
    }

    private Outcome step(Item<Boolean> bucket) {
        BucketRecord record = bucket.record();
        Topology topology = bucket.state().topology();
        if (record == null || topology.servingSites().isEmpty()) {
            return Outcome.FINISHED;
        }
        long generation = bucket.state().generationOf(record);
        Rescan rescan = bucket.row().rescan();
        Id from = rescan.next();
        if (rescan.generation() < generation) {
            bucket.submit(new ShardCommand.BeginRescan(generation));
            return Outcome.WORKED;
        }
        if (rescan.generation() > generation || from == null) {
            return Outcome.FINISHED;
        }
        int batch = share.stepOf(BATCH);
        List<Chunk> chunks = bucket.read(view -> view.chunks(from, batch + 1));
        List<ShardCommand.Finding> findings = new ArrayList<>();
        for (Chunk chunk : chunks.subList(0, Math.min(chunks.size(), batch))) {
            RepairPlan plan = new RepairPlan(chunk.id(), chunk.blob(), record.settings(), topology, reach);
            if (!plan.isNeedless() && !plan.urgency().equals(chunk.row().queued())) {
                findings.add(new ShardCommand.Finding(chunk.id(), plan.urgency()));
            }
        }
        bucket.submit(new ShardCommand.Rescanned(generation, findings,
                chunks.size() > batch ? chunks.getLast().id() : null,
                topology.sparesFor(record.settings().protection())));
        return Outcome.WORKED;
    }
}
