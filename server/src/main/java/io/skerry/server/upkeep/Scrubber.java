package io.skerry.server.upkeep;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Reach;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.Chunk;
import io.skerry.server.namespace.Scrub;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.pieces.PieceStore;
import io.skerry.server.store.Catalog;
import io.skerry.server.upkeep.Agenda.Item;
import io.skerry.server.upkeep.Agenda.Outcome;
import java.util.List;

/** Has every listed piece read where it lies. Going by the rows, it finds missing pieces as well as damaged ones. */
final class Scrubber {
    private static final int BATCH = 512;
    private static final int BATCH_BYTES = 32 << 20;
    /** For all the shards that one node leads. */
    private static final long BYTES_PER_SECOND = 128 << 20;
    /** What a seek costs, in bytes read. */
    private static final int PIECE_OVERHEAD_BYTES = 8 << 10;

    private final Reach reach;
    private final PieceStore store;
    private final Share share;
    private final Counter checked;
    private final Counter damaged;
    private final Agenda<Boolean> agenda;
    private long unpacedBytes;

    Scrubber(Catalog catalog, PieceStore store, Share share, MeterRegistry metrics) {
        this.reach = catalog.cluster().heartbeats();
        this.store = store;
        this.share = share;
        this.checked = metrics.counter("skerry.scrub.bytes");
        this.damaged = metrics.counter("skerry.scrub.damaged.pieces");
        this.agenda = new Agenda<>(catalog, () -> true);
    }

    /** Whether every bucket is through the latest scrub. */
    static boolean hasFinished(Catalog catalog, ControlState state) {
        long latest = state.view().scrub().number();
        return catalog.rowsOf(state).values().stream().allMatch(row -> row.state().isDeleted()
                || (row.state().isLive() && row.scrub().towards(latest).next() == null));
    }

    boolean step() {
        return agenda.visit(this::step);
    }

    /** How long the steps since the last call should have taken, at the scrub's rate. */
    long takeDueNanos() {
        long nanos = (long) (1e9 * unpacedBytes / BYTES_PER_SECOND);
        unpacedBytes = 0;
        return nanos;
    }

    private Outcome step(Item<Boolean> bucket) {
        Scrub done = bucket.row().scrub().towards(bucket.state().view().scrub().number());
        Id from = done.next();
        if (bucket.record() == null || from == null) {
            return Outcome.FINISHED;
        }
        int batch = share.stepOf(BATCH);
        int batchBytes = share.stepOf(BATCH_BYTES);
        List<Chunk> chunks = bucket.read(view -> view.chunks(from, batch + 1));
        Inspection inspection = new Inspection(bucket, store, reach);
        int taken = 0;
        for (long bytes = 0; taken < Math.min(chunks.size(), batch) && bytes < batchBytes; taken++) {
            Chunk chunk = chunks.get(taken);
            inspection.add(chunk, chunk.blob().pieces());
            bytes += chunk.blob().length();
        }
        Inspection.Findings found = inspection.run();
        unpacedBytes += found.askedBytes() + (long) found.asked() * PIECE_OVERHEAD_BYTES;
        bucket.submit(new ShardCommand.Scrubbed(new Scrub(done.number(),
                taken < chunks.size() ? chunks.get(taken).id() : null, done.checkedBytes() + found.soundBytes(),
                done.damagedPieces() + found.damaged(), done.skippedPieces() + found.skipped())));
        checked.increment((double) found.soundBytes());
        damaged.increment(found.damaged());
        return Outcome.WORKED;
    }
}
