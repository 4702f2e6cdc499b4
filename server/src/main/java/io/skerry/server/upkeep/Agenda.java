package io.skerry.server.upkeep;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.Tally;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardView;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.Shard;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The buckets that a job should look at, in the shards that this node leads. A bucket comes onto it when it changes, and
 * all do with a new generation, scrub or leader. For one thread.
 *
 * @param <P> what the job remembers of a bucket for as long as it is on the agenda
 */
final class Agenda<P> {
    /** In case a change arrived within a checkpoint, which names no buckets. */
    private static final long REVIEW_NANOS = TimeUnit.MINUTES.toNanos(10);
    private static final long NEVER = -1;

    private final Catalog catalog;
    private final Supplier<P> fresh;
    private final Map<Integer, Page> pages = new HashMap<>();

    enum Outcome {
        FINISHED,
        WAITING,
        WORKED
    }

    /** A bucket of a led shard, with its row as it was a moment ago. */
    record Item<P>(ControlState state, Shard shard, long id, BucketRow row, P progress) {
        /** Null unless the bucket is live, and this node's copy of the control state has it here. */
        @Nullable
        BucketRecord record() {
            BucketRecord record = state.bucket(id);
            return record != null && record.home().shard() == shard.number() && row.state().isLive() ? record : null;
        }

        <T extends @Nullable Object> T read(Function<BucketView, T> query) {
            return shard.readAsLeader(id, view -> {
                view.liveBucket();
                return query.apply(view);
            });
        }

        byte[] submit(ShardCommand command) {
            return shard.submit(id, command);
        }
    }

    private final class Page {
        final Shard shard;
        final Supplier<List<Long>> changes;
        final Map<Long, P> open = new LinkedHashMap<>();
        long reviewedIn = NEVER;
        long reviewedAtNanos;

        Page(Shard shard) {
            this.shard = shard;
            this.changes = shard.watch();
        }
    }

    Agenda(Catalog catalog, Supplier<P> fresh) {
        this.catalog = catalog;
        this.fresh = fresh;
    }

    /** Has the job take one bounded step for each bucket, and says whether it did any work. */
    boolean visit(Function<Item<P>, Outcome> job) {
        ControlState state = catalog.state();
        return Steps.forEach(state.groups(), group -> {
            if (!group.isShard() || !group.founded()) {
                return false;
            }
            Page page = pages.computeIfAbsent(group.number(), number -> new Page(catalog.shard(number)));
            if (!page.shard.isLedHere()) {
                page.open.clear();
                page.reviewedIn = NEVER;
                return false;
            }
            update(page, state);
            return Steps.forEach(List.copyOf(page.open.keySet()), bucket -> visit(page, state, bucket, job));
        });
    }

    private void update(Page page, ControlState state) {
        List<Long> due = page.changes.get();
        long era = state.view().tally(Tally.GENERATION) + state.view().scrub().number();
        if (era != page.reviewedIn || System.nanoTime() - page.reviewedAtNanos > REVIEW_NANOS) {
            page.reviewedIn = NEVER;
            due = page.shard.readShardAsLeader(ShardView::unpurgedBuckets);
            page.reviewedIn = era;
            page.reviewedAtNanos = System.nanoTime();
        }
        due.stream().filter(bucket -> bucket != 0)
                .forEach(bucket -> page.open.computeIfAbsent(bucket, _ -> fresh.get()));
    }

    private boolean visit(Page page, ControlState state, long bucket, Function<Item<P>, Outcome> job) {
        Outcome outcome;
        try {
            BucketRow row = page.shard.<@Nullable BucketRow>readAsLeader(bucket, BucketView::bucket);
            if (row == null) {
                outcome = Outcome.FINISHED;
            } else {
                Item<P> item = new Item<>(state, page.shard, bucket, row, requireNonNull(page.open.get(bucket)));
                // It is so new here that this node's copy of the control state does not show it yet.
                outcome = row.state().isLive() && item.record() == null ? Outcome.WAITING : job.apply(item);
            }
        } catch (StoreException e) {
            if (e.refusal() != Refusal.NO_SUCH_BUCKET && e.refusal() != Refusal.MOVING) {
                throw e;
            }
            outcome = Outcome.WAITING;
        }
        if (outcome == Outcome.FINISHED) {
            page.open.remove(bucket);
        }
        return outcome == Outcome.WORKED;
    }
}
