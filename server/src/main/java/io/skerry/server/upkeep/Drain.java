package io.skerry.server.upkeep;

import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Mirror;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.store.Bucket;
import io.skerry.server.store.Catalog;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds out when nothing needs a draining node. A stalled write may have put a piece on it and not be committed yet, so
 * the epochs of all such writes are ended first.
 */
final class Drain {
    private final Catalog catalog;
    private final NodeRecord node;
    private final Epochs epochs;
    /** By then every writer knows of the drain, since none trusts its copy of the control state for as long. */
    private final long knownAtNanos;
    /** By bucket, the last epoch in which a piece may have been placed on the node. */
    private final Map<Long, Long> lastEpochs = new HashMap<>();

    Drain(Catalog catalog, NodeRecord node, Pace pace) {
        this.catalog = catalog;
        this.node = node;
        this.epochs = new Epochs(pace.epoch());
        this.knownAtNanos = System.nanoTime() + Math.max(pace.epoch().toNanos(), Mirror.TRUST_NANOS);
    }

    boolean isOver(ControlState state) {
        boolean known = System.nanoTime() - knownAtNanos >= 0;
        boolean over = known && state.groups().stream().noneMatch(group -> group.involves(node.id()));
        for (Map.Entry<Long, BucketRow> each : catalog.rowsOf(state).entrySet()) {
            BucketRow row = each.getValue();
            // A bucket that is between two shards fails the test, since neither row is its own.
            over &= row.state().isDeleted() || (row.state().isLive() && isFenced(each.getKey(), row, known)
                    && row.rescan().finished() >= node.stateSince() && row.repairs().isEmpty());
        }
        return over;
    }

    private boolean isFenced(long id, BucketRow row, boolean known) {
        boolean mayEnd = epochs.hasLasted(id, row.epoch());
        if (!known) {
            return false;
        }
        boolean fenced = row.refusesEpoch(lastEpochs.computeIfAbsent(id, _ -> row.epoch()));
        Bucket bucket = mayEnd && !fenced ? catalog.bucket(id) : null;
        if (bucket != null) {
            bucket.submit(new ShardCommand.EndEpoch(row.epoch()));
        }
        return fenced;
    }
}
