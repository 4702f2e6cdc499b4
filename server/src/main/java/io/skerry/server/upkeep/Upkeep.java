package io.skerry.server.upkeep;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.cluster.ClientLoad;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.pieces.Devices;
import io.skerry.server.pieces.Pieces;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.LocalLeases;
import io.skerry.server.upkeep.Worker.Job;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A node's background work. Jobs that can block for long, or must not be kept waiting, have threads of their own. */
public final class Upkeep implements AutoCloseable {
    private static final Duration PULSE = Duration.ofMillis(250);
    private static final long LEAST_FREE_BYTES = 1L << 30;

    private final List<Worker> workers;
    /** Or a step of compaction could come between any two frees, and copy pieces that are about to be freed. */
    private final Lock spaceTurn = new ReentrantLock(true);

    /** @param register keeps this node's record in the control state true, and says whether it had to change it */
    public Upkeep(Catalog catalog, Pieces pieces, DataPlane data, LocalLeases leases, RaftHost raft,
            BooleanSupplier register, Pace pace, MeterRegistry metrics) {
        Cluster cluster = catalog.cluster();
        Supplier<ClientLoad> load = cluster.heartbeats()::clientLoad;
        BooleanSupplier isShortOfSpace = () -> isShortOfSpace(pieces.devices());
        Share half = new Share(load, 1, () -> false);
        Share quarter = new Share(load, 3, () -> false);
        // Reaping and sweeping must keep up with the clients' deletes. Compaction gets cheaper by falling behind.
        Share freeing = new Share(load, 1, isShortOfSpace);
        Share compacting = new Share(load, 3, isShortOfSpace);
        Sweeper sweeper = new Sweeper(catalog, pieces.devices(), pieces.suspects(), pace, freeing, metrics);
        Repairer repairer = new Repairer(catalog, pieces, metrics);
        Scrubber scrubber = new Scrubber(catalog, pieces.store(), quarter, metrics);
        Examiner examiner = new Examiner(catalog, pieces, raft);
        workers = List.of(
                new Worker("heartbeats", PULSE, _ -> 0,
                        routine("Asking the other nodes", () -> cluster.heartbeats().beat(cluster.topology()))),
                new Worker("devices", pace.tick(), _ -> 0, routine("Checking the devices", pieces.devices()::check)),
                new Worker("members", pace.tick(), _ -> 0,
                        new Job("Registering this node", register),
                        new Job("Balancing the cluster", new Conductor(catalog, pace)::step)),
                new Worker("leases", pace.tick(), _ -> 0,
                        routine("Expiring leases", new LeaseKeeper(cluster, leases)::step)),
                new Worker("groups", pace.tick(), worked -> worked / 4,
                        new Job("Changing voters", new Steward(catalog, raft)::step)),
                new Worker("keys", pace.tick(), _ -> 0,
                        new Job("Finishing a rotation or a tenant's destruction", new Finisher(catalog)::step)),
                new Worker("moves", pace.tick(), _ -> 0, new Job("Moving buckets", new Mover(catalog)::step)),
                new Worker("space", pace.tick(), freeing::restAfter,
                        new Job("Reaping", new Reaper(catalog, data, leases, pieces.suspects(), pace)::step),
                        new Job("Sweeping", inTurn(sweeper::sweepSuspects)),
                        new Job("Sweeping deleted buckets", inTurn(sweeper::sweepDeletedBuckets)),
                        new Job("The full sweep", inTurn(sweeper::sweepSome))),
                new Worker("compaction", pace.tick(), compacting::restAfter,
                        new Job("Compaction", inTurn(() -> Steps.forEach(pieces.devices().open().values(),
                                device -> device.compactOnce(compacting::stepOf))))),
                new Worker("repair", pace.tick(), repairer.share()::restAfter,
                        new Job("Reporting damage", repairer::reportBadPieces),
                        new Job("Rescanning", new Rescanner(catalog, repairer.share())::step),
                        new Job("Repair", repairer::step)),
                new Worker("lifecycle", pace.tick(), quarter::restAfter,
                        new Job("Applying lifecycle rules", new Ager(catalog, metrics)::step)),
                new Worker("decay", pace.tick(), half::restAfter,
                        new Job("Reopening devices", examiner::reopenDevices),
                        new Job("Checking the databases", examiner::checkDatabases),
                        new Job("Following up damage", examiner::followUpDamage)),
                new Worker("scrub", pace.tick(),
                        worked -> Math.max(scrubber.takeDueNanos() - worked, quarter.restAfter(worked)),
                        new Job("Scrubbing", scrubber::step)));
    }

    public void start() {
        workers.forEach(Worker::start);
    }

    /** What is failing, a sentence each. */
    public List<String> problems() {
        return workers.stream().flatMap(Worker::problems).toList();
    }

    /** Starts no further step. */
    public void stop() {
        workers.forEach(Worker::stop);
    }

    /** Waits for the steps under way, which end sooner if the groups and the fabric have been closed. */
    @Override
    public void close() {
        stop();
        try {
            for (Worker worker : workers) {
                worker.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether any device has less than a tenth free, or less than a few seconds of writes. */
    private static boolean isShortOfSpace(Devices devices) {
        return devices.usage().values().stream()
                .anyMatch(usage -> usage.freeBytes() < Math.max(LEAST_FREE_BYTES, usage.usedBytes() / 9));
    }

    private BooleanSupplier inTurn(BooleanSupplier step) {
        return () -> {
            spaceTurn.lock();
            try {
                return step.getAsBoolean();
            } finally {
                spaceTurn.unlock();
            }
        };
    }

    private static Job routine(String name, Runnable step) {
        return new Job(name, () -> {
            step.run();
            return false;
        });
    }
}
