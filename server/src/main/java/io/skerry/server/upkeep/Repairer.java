package io.skerry.server.upkeep;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.Heartbeats;
import io.skerry.server.cluster.RepairPlan;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.fabric.Peers;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Blob.Placement;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Chunk;
import io.skerry.server.namespace.Reference;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardCommand.Mending;
import io.skerry.server.namespace.Urgency;
import io.skerry.server.pieces.Held;
import io.skerry.server.pieces.Pieces;
import io.skerry.server.pieces.Stripes;
import io.skerry.server.store.Bucket;
import io.skerry.server.store.Catalog;
import io.skerry.server.upkeep.Agenda.Item;
import io.skerry.server.upkeep.Agenda.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works off the repair queues of the shards that this node leads, the least protected chunks first. */
final class Repairer {
    private static final Logger LOG = LoggerFactory.getLogger(Repairer.class);
    private static final int BATCH = 128;
    /** Small enough to be written well within an epoch. */
    private static final int BATCH_BYTES = 32 << 20;
    private static final long LEAST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long MOST_REST_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Catalog catalog;
    private final Heartbeats heartbeats;
    private final Pieces pieces;
    private final Counter mended;
    private final Agenda<Map<Urgency, Pass>> agenda;
    private final Share share;
    private boolean isUrgent;

    /** One walk through a lane. If it leaves chunks behind, the next waits longer each time, or until nodes change. */
    private static final class Pass {
        Id next = Chunk.FIRST;
        boolean stuck;
        long restNanos;
        long resumeAtNanos = System.nanoTime();
        long circumstances;

        boolean isResting(long present) {
            if (present != circumstances) {
                circumstances = present;
                restNanos = 0;
                resumeAtNanos = System.nanoTime();
            }
            return System.nanoTime() - resumeAtNanos < 0;
        }

        void end() {
            restNanos = stuck ? Math.clamp(2 * restNanos, LEAST_REST_NANOS, MOST_REST_NANOS) : 0;
            resumeAtNanos = System.nanoTime() + restNanos;
            next = Chunk.FIRST;
            stuck = false;
        }
    }

    private record Lane(Item<Map<Urgency, Pass>> bucket, BucketRecord record, Urgency urgency, Pass pass) {
        /** Whether its chunks have lost their last spare. Those that never have one are only moving. */
        boolean isUrgent() {
            return urgency.spares() < Math.min(1, bucket.state().topology().sparesFor(record.settings().protection()));
        }
    }

    private record Repair(Chunk chunk, RepairPlan plan, CompletableFuture<List<Placement>> writes) {}

    Repairer(Catalog catalog, Pieces pieces, MeterRegistry metrics) {
        this.catalog = catalog;
        this.heartbeats = catalog.cluster().heartbeats();
        this.pieces = pieces;
        this.mended = metrics.counter("skerry.repair.chunks");
        this.agenda = new Agenda<>(catalog, HashMap::new);
        this.share = new Share(heartbeats::clientLoad, 3, () -> isUrgent);
    }

    /** For the thread that repairs. */
    Share share() {
        return share;
    }

    /** Queues the chunks in which this node's reads have met bad pieces. */
    boolean reportBadPieces() {
        return Steps.forEach(pieces.bad().all().entrySet(), each -> {
            Bucket bucket = catalog.bucket(each.getKey());
            if (bucket != null) {
                bucket.submit(new ShardCommand.MarkDamaged(each.getValue()));
            }
            pieces.bad().forget(each.getValue());
            return true;
        });
    }

    boolean step() {
        List<Lane> lanes = new ArrayList<>();
        boolean looked = agenda.visit(bucket -> offer(bucket, lanes));
        Urgency most = lanes.stream().map(Lane::urgency).min(Comparator.naturalOrder()).orElse(null);
        isUrgent = lanes.stream().anyMatch(Lane::isUrgent);
        return looked && Steps.forEach(lanes, lane -> lane.urgency().equals(most) && repair(lane));
    }

    /** Adds the bucket's most urgent lane that is not resting. */
    private Outcome offer(Item<Map<Urgency, Pass>> bucket, List<Lane> lanes) {
        BucketRecord record = bucket.record();
        if (record == null || bucket.row().repairs().isEmpty()) {
            return Outcome.FINISHED;
        }
        long circumstances = heartbeats.changes() + bucket.state().generationOf(record);
        for (Urgency urgency : bucket.row().repairs().keySet()) {
            Pass pass = bucket.progress().computeIfAbsent(urgency, _ -> new Pass());
            if (!pass.isResting(circumstances)) {
                lanes.add(new Lane(bucket, record, urgency, pass));
                return Outcome.WORKED;
            }
        }
        return Outcome.WAITING;
    }

    private boolean repair(Lane lane) {
        Item<?> bucket = lane.bucket();
        Pass pass = lane.pass();
        long epoch = bucket.read(BucketView::liveBucket).epoch();
        // A drain fences late writes by their epoch, so the places must be no older than the epoch is.
        if (catalog.state().generationOf(lane.record()) != bucket.state().generationOf(lane.record())) {
            return true;
        }
        int batch = share.stepOf(BATCH);
        int batchBytes = share.stepOf(BATCH_BYTES);
        List<Chunk> queued = bucket.read(view -> view.queuedChunks(lane.urgency(), pass.next, batch + 1));
        List<Repair> repairs = new ArrayList<>();
        for (long bytes = 0; repairs.size() < Math.min(queued.size(), batch) && bytes < batchBytes;) {
            Chunk chunk = queued.get(repairs.size());
            RepairPlan plan = new RepairPlan(chunk.id(), chunk.blob(), lane.record().settings(),
                    bucket.state().topology(), heartbeats);
            repairs.add(new Repair(chunk, plan, pieces.rebuilder().carryOut(bucket.id(), chunk, plan, epoch)));
            bytes += plan.writes().isEmpty() && plan.toVerify().isEmpty() ? 0 : chunk.blob().length();
        }
        pass.stuck |= commit(bucket, bucket.state().generationOf(lane.record()), repairs) < repairs.size();
        if (repairs.size() == queued.size()) {
            pass.end();
        } else {
            pass.next = queued.get(repairs.size()).id();
        }
        return true;
    }

    /** Returns how many chunks have left the queue. */
    private int commit(Item<?> bucket, long generation, List<Repair> repairs) {
        Inspection inspection = new Inspection(bucket, pieces.store(), heartbeats);
        repairs.forEach(repair -> inspection.add(repair.chunk(), repair.plan().toVerify()));
        Set<Id> doubted = inspection.run().doubted();
        List<Mending> mendings = new ArrayList<>();
        List<List<Held>> written = new ArrayList<>();
        for (Repair repair : repairs) {
            Chunk chunk = repair.chunk();
            List<Placement> placed = await(repair);
            RepairPlan.Outcome outcome = repair.plan().after(placed);
            List<Held> held = heldOf(bucket, chunk.id(), chunk.blob().withPieces(repair.plan().dataPieces(), placed));
            boolean unchanged = outcome.blob().equals(chunk.blob()) && !outcome.settled()
                    && outcome.urgency().equals(chunk.row().queued());
            if (unchanged || doubted.contains(chunk.id())) {
                pieces.suspects().report(held);
            } else {
                mendings.add(new Mending(chunk.id(), chunk.blob(), outcome.blob(),
                        outcome.settled() ? generation : Reference.UNSETTLED, outcome.urgency()));
                written.add(held);
            }
        }
        return mendings.isEmpty() ? 0 : swap(bucket, mendings, written);
    }

    private int swap(Item<?> bucket, List<Mending> mendings, List<List<Held>> written) {
        byte[] taken = new byte[mendings.size()];
        try {
            taken = bucket.submit(new ShardCommand.Mend(mendings));
        } finally {
            // Where the outcome is unknown, both the old and the new pieces are suspects.
            List<Held> suspects = new ArrayList<>();
            for (int i = 0; i < mendings.size(); i++) {
                Mending mending = mendings.get(i);
                List<Held> listed = taken[i] != 0 ? heldOf(bucket, mending.chunk(), mending.after()) : List.of();
                Stream.concat(heldOf(bucket, mending.chunk(), mending.before()).stream(), written.get(i).stream())
                        .filter(held -> !listed.contains(held)).forEach(suspects::add);
            }
            pieces.suspects().report(suspects);
        }
        int settled = 0;
        for (int i = 0; i < mendings.size(); i++) {
            boolean isSettled = mendings.get(i).settledIn() >= bucket.row().rescan().generation();
            settled += taken[i] != 0 && isSettled ? 1 : 0;
        }
        mended.increment(settled);
        return settled;
    }

    private static List<Placement> await(Repair repair) {
        try {
            return Peers.await(repair.writes());
        } catch (StoreException e) {
            LOG.debug("Cannot rebuild chunk {} now: {}", repair.chunk().id(), e.getMessage());
            return List.of();
        }
    }

    private static List<Held> heldOf(Item<?> bucket, Id chunk, Blob blob) {
        return blob.pieces().stream().map(Stripes.of(bucket.id(), chunk, blob)::held).toList();
    }
}
