package io.skerry.server.upkeep;

import io.skerry.server.cluster.ControlState;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.RowPage;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.Transfer;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.Shard;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out the moves of buckets away from the shards that this node leads. Any leader can take one over. */
final class Mover {
    private static final Logger LOG = LoggerFactory.getLogger(Mover.class);

    private final Catalog catalog;
    private ControlState seen = ControlState.EMPTY;
    private List<BucketRecord> moving = List.of();

    Mover(Catalog catalog) {
        this.catalog = catalog;
    }

    boolean step() {
        ControlState state = catalog.state();
        if (!state.equals(seen)) {
            moving = state.buckets().stream().filter(bucket -> bucket.home().isMoving()).toList();
            seen = state;
        }
        return Steps.forEach(moving, bucket -> catalog.shard(bucket.home().shard()).isLedHere() && step(bucket));
    }

    private boolean step(BucketRecord bucket) {
        long id = bucket.id();
        long move = bucket.home().move();
        Shard from = catalog.shard(bucket.home().shard());
        Shard to = catalog.shard(bucket.home().movingTo());
        BucketRow row = from.read(id, new Lookup.Row()).orElse(null);
        if (row == null || row.state().isDeleted()) {
            catalog.settle(bucket);
        } else if (row.move() < move) {
            from.submit(id, new ShardCommand.Leave(move));
        } else if (row.move() > move) {
            return false;
        } else if (copy(id, move, from, to)) {
            from.submit(id, new ShardCommand.Depart(move));
            catalog.cluster().submit(new ControlCommand.EndMove(bucket.name(), move));
            LOG.info("Bucket {} has moved from shard {} to shard {}", bucket.name(), from.number(), to.number());
        }
        return true;
    }

    /** Copies one page, or all that are left once the bucket is frozen. Says whether it has arrived. */
    private static boolean copy(long id, long move, Shard from, Shard to) {
        for (boolean frozen = false;;) {
            BucketRow arriving = to.read(id, new Lookup.Row()).orElse(null);
            if (arriving == null || arriving.move() < move) {
                to.submit(id, new ShardCommand.Expect(move));
                return false;
            }
            Transfer done = arriving.transfer();
            if (done == null || arriving.move() > move) {
                return true;
            }
            RowPage page = from.readAsLeader(id, view -> RowPage.after(done, move, view));
            to.submit(id, new ShardCommand.TakeRows(move, page));
            if (page.caughtUp() && page.last() == null) {
                from.submit(id, new ShardCommand.Freeze(move));
                frozen = true;
            } else if (!frozen && !page.caughtUp() && done.copyFrom() == null) {
                // Writers may journal faster than pages are taken, so each page lets them have half of it.
                from.submit(id, new ShardCommand.Throttle(move, page.rows().size() / 2));
            }
            if (!frozen && page.last() == null) {
                return false;
            }
        }
    }
}
