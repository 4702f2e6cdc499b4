package io.skerry.server.raft;

import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node does for its replicas by the clock: heartbeats, flushes, purges and the ballast. */
final class Chores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    private final Site site;
    private final Replicas replicas;
    private final CheckpointReceiver receiver;
    private final Relief relief;
    /** One thread, so that a node runs one flush at a time. It also keeps the ballast. */
    private final ScheduledExecutorService upkeep = thread("raft-upkeep");
    /** One thread for all groups, so that their heartbeats travel together. It never waits for a disk. */
    private final ScheduledExecutorService heartbeats = thread("raft-heartbeats");
    private volatile boolean closed;

    Chores(Site site, Replicas replicas, CheckpointReceiver receiver, Relief relief) {
        this.site = site;
        this.replicas = replicas;
        this.receiver = receiver;
        this.relief = relief;
    }

    void start() {
        long tick = Feed.TICK.toMillis();
        var _ = heartbeats.scheduleWithFixedDelay(this::tick, tick, tick, TimeUnit.MILLISECONDS);
        var _ = upkeep.scheduleWithFixedDelay(this::checkpointWhereDue, 1, 1, TimeUnit.SECONDS);
        var _ = upkeep.scheduleWithFixedDelay(this::keepSpace, 500, 5000, TimeUnit.MILLISECONDS);
    }

    void checkpointSoon() {
        try {
            upkeep.execute(this::checkpointWhereDue);
        } catch (RejectedExecutionException _) {
            // Closing, which checkpoints anyway.
        }
    }

    /** Waits for the chores under way. */
    @Override
    public void close() {
        closed = true;
        // First, so that the groups that this node still leads can choose another leader meanwhile.
        heartbeats.close();
        upkeep.close();
    }

    private void tick() {
        for (Replica replica : replicas.all()) {
            try {
                if (!replica.isStopped()) {
                    relief.review(replica);
                    // A leader that cannot write its first entry cannot hand over either, so it falls silent.
                    if (!replica.watchProgress() || replica.leads()) {
                        replica.feeds().forEach(Feed::tick);
                    }
                }
            } catch (RuntimeException e) {
                LOG.warn("A heartbeat of metadata group {} failed", replica.number(), e);
            }
        }
    }

    private void checkpointWhereDue() {
        replicas.all().forEach(Replica::checkpointIfDue);
    }

    private void keepSpace() {
        replicas.all().forEach(Replica::purgeAgain);
        receiver.discardAbandoned();
        try {
            if (site.ballast().wasFull()) {
                site.ballast().makeRoom();
            }
            site.ballast().restore(() -> closed);
        } catch (IOException e) {
            LOG.warn("Cannot set aside spare space in {}: {}", site.dir(), e.toString());
        }
    }

    private static ScheduledExecutorService thread(String name) {
        return Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().name(name).daemon().factory());
    }
}
