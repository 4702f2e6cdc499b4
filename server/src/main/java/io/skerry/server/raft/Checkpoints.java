package io.skerry.server.raft;

import io.skerry.server.kv.Database;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows how far a database is applied and how far it is durable, and says when to flush it. What lies between is
 * replayed after a crash, so it is weighed by the work that a replay would be.
 */
final class Checkpoints {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);

    /** In bytes of log. An entry, and each command and changed row in it, weigh more than their bytes. */
    static final long DUE_WEIGHT = 32 << 20;
    private static final long DUE_WEIGHT_WHEN_SPACE_IS_TIGHT = 2 << 20;
    private static final int ENTRY_WEIGHT = 2048;
    private static final int STEP_WEIGHT = 128;
    private static final int FLUSH_SLACK_BYTES = 1 << 20;
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Database database;
    private final Ballast ballast;
    private final Runnable onDue;
    private final AtomicLong unflushedWeight = new AtomicLong();
    private volatile Position applied;
    private volatile Position flushed;
    private volatile long appliedAtNanos = System.nanoTime();

    /** {@code onDue} must not block. */
    Checkpoints(Database database, Ballast ballast, Runnable onDue) {
        this.database = database;
        this.ballast = ballast;
        this.onDue = onDue;
        applied = Position.appliedTo(database);
        flushed = applied;
    }

    Position applied() {
        return applied;
    }

    Position flushed() {
        return flushed;
    }

    /** Notes an entry whose changes are now in the database. */
    void applied(Position position, int bytes, int steps) {
        applied = position;
        appliedAtNanos = System.nanoTime();
        long weight = ENTRY_WEIGHT + bytes + (long) STEP_WEIGHT * steps;
        long before = unflushedWeight.getAndAdd(weight);
        long due = dueWeight();
        if (before < due && before + weight >= due) {
            onDue.run();
        }
    }

    boolean isDue() {
        return hasUnflushed()
                && (unflushedWeight.get() >= dueWeight() || System.nanoTime() - appliedAtNanos > IDLE_NANOS);
    }

    boolean hasUnflushed() {
        return applied.index() > flushed.index();
    }

    /** Whether a flush is likely to fit. One that does not keeps RocksDB from taking writes for a while. */
    boolean makeRoom() {
        try {
            return ballast.makeRoom() > unflushedWeight.get() + FLUSH_SLACK_BYTES;
        } catch (IOException e) {
            LOG.warn("Cannot make room for a flush: {}", e.toString());
            return false;
        }
    }

    /** Entries go on being applied meanwhile. One caller at a time. */
    void flush() {
        unflushedWeight.set(0);
        Position covered = applied;
        database.flush();
        flushed = covered;
    }

    private long dueWeight() {
        return ballast.isTight() ? DUE_WEIGHT_WHEN_SPACE_IS_TIGHT : DUE_WEIGHT;
    }
}
