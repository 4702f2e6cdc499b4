package io.skerry.server.blob;

import io.skerry.api.StoreException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A device's background work. Syncing and indexing each have a thread, so a slow index widens no loss window. */
final class Housekeeper {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
    private static final long TICK_MILLIS = 100;
    private static final int IDLE_TICKS = 10;

    private final Durability durability;
    private final Appender appender;
    private final SharedSync sync;
    private final Index index;
    private final Space space;
    private final Problems problems;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2,
            Thread.ofPlatform().name("skerry-device-", 0).daemon().factory());

    private long lastWritten;
    private long idleTicks;

    Housekeeper(Durability durability, Appender appender, SharedSync sync, Index index, Space space,
            Problems problems) {
        this.durability = durability;
        this.appender = appender;
        this.sync = sync;
        this.index = index;
        this.space = space;
        this.problems = problems;
    }

    void start() {
        var _ = threads.scheduleWithFixedDelay(this::tendSegments, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        var _ = threads.scheduleWithFixedDelay(this::tendIndex, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Waits for the work in progress, and leaves nothing for the next start to replay if the disk allows. */
    void stop() {
        threads.close();
        try {
            if (sync.isInService()) {
                appender.mark();
                index.catchUp(sync.synced());
                if (space.hasRoomToFlushIndex()) {
                    index.flush();
                }
            }
        } catch (StoreException e) {
            LOG.warn("A device closed without a checkpoint, so its next start replays more: {}", e.getMessage());
        }
    }

    private void tendSegments() {
        idleTicks = sync.written() == lastWritten ? idleTicks + 1 : 0;
        lastWritten = sync.written();
        try {
            if (durability == Durability.RELAXED) {
                appender.syncAll();
            }
            if (idleTicks >= IDLE_TICKS && sync.isInService()) {
                appender.mark();
            }
            space.measure();
        } catch (RuntimeException e) {
            // A failed sync has reported itself, and writers meet any other cause too.
            LOG.debug("A device's background sync failed", e);
        }
    }

    private void tendIndex() {
        try {
            index.catchUp(sync.synced());
            // A flush that runs out of space would stop the index, and with it the deletes that make space.
            if (index.isFlushDue() && space.hasRoomToFlushIndex()) {
                index.flush();
            }
            problems.clear(Problems.Part.CHECKPOINTS);
        } catch (RuntimeException e) {
            problems.report(Problems.Part.CHECKPOINTS, "cannot update its index: " + e.getMessage());
        }
    }
}
