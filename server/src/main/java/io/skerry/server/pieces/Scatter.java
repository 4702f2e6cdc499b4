package io.skerry.server.pieces;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.Target;
import io.skerry.server.namespace.Blob.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes some pieces of one blob, all at once. For one thread. */
final class Scatter {
    private final PieceStore store;
    private final Frames pool;
    private final Stripes stripes;
    private final long epoch;
    private final boolean durable;
    private final BlockingQueue<Result> results = new LinkedBlockingQueue<>();
    private final List<Target> unanswered = new ArrayList<>();
    private final List<Placement> stored = new ArrayList<>();
    private final Map<Target, StoreException> failed = new LinkedHashMap<>();

    private record Result(Target target, int checksum, @Nullable Throwable failure) {}

    Scatter(PieceStore store, Frames pool, Stripes stripes, long epoch, boolean durable) {
        this.store = store;
        this.pool = pool;
        this.stripes = stripes;
        this.epoch = epoch;
        this.durable = durable;
    }

    /**
     * Takes the whole blob's frames, which are the caller's again on return. A node whose queue stays full for
     * {@code grace} is left out, as long as {@code enough} others remain.
     */
    void send(List<Target> targets, List<byte[]> frames, int enough, Duration grace) {
        List<Target> later = new ArrayList<>();
        for (Target target : targets) {
            // A local write blocks, so it goes after those that it can overlap.
            if (store.isLocal(target.site())) {
                later.addFirst(target);
            } else if (store.awaitRoom(target.site(), Duration.ZERO)) {
                send(target, frames);
            } else {
                later.add(target);
            }
        }
        for (Target target : later) {
            if (targets.size() - failed.size() <= enough || store.awaitRoom(target.site(), grace)) {
                send(target, frames);
            } else {
                failed.put(target, new StoreException(Refusal.BUSY, "A node is too slow to take more data"));
            }
        }
    }

    private void send(Target target, List<byte[]> frames) {
        List<byte[]> rows = stripes.rowsOf(target.number(), frames, pool::take);
        sendRows(target, rows);
        if (target.number() >= stripes.dataPieces()) {
            rows.forEach(pool::give);
        }
    }

    void sendRows(Target target, List<byte[]> rows) {
        unanswered.add(target);
        var _ = store.write(target.site(), stripes.piece(target.number(), epoch), rows, durable).whenComplete(
                (checksum, failure) -> results.add(new Result(target, failure == null ? checksum : 0, failure)));
    }

    /** Waits for all, but once {@code enough} are stored, for no longer than {@code grace}. */
    void await(int enough, Duration grace) {
        while (!unanswered.isEmpty() && stored.size() < enough) {
            take(Failures.poll(results, Long.MAX_VALUE));
        }
        long endNanos = System.nanoTime() + grace.toNanos();
        for (boolean inTime = true; inTime && !unanswered.isEmpty();) {
            inTime = take(Failures.poll(results, endNanos - System.nanoTime()));
        }
    }

    List<Placement> stored() {
        return stored;
    }

    Map<Target, StoreException> failed() {
        return failed;
    }

    /** The pieces that failed or were not waited for, and may exist all the same. */
    List<Held> doubtful() {
        return Stream.concat(failed.keySet().stream(), unanswered.stream())
                .map(target -> new Held(target.site().device(), stripes.piece(target.number(), epoch))).toList();
    }

    private boolean take(@Nullable Result result) {
        if (result == null) {
            return false;
        }
        Target target = result.target();
        unanswered.remove(target);
        if (result.failure() == null) {
            stored.add(new Placement(target.site().device(), target.number(), epoch, result.checksum(), false));
        } else {
            failed.put(target, Failures.refusalOf(result.failure()));
        }
        return true;
    }
}
