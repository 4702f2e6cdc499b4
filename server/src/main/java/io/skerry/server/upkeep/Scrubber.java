package io.skerry.server.upkeep;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.cluster.Reach;
import io.skerry.server.cluster.Site;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Chunk;
import io.skerry.server.namespace.Scrub;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardCommand.BadPiece;
import io.skerry.server.pieces.PieceStore;
import io.skerry.server.pieces.PieceStore.Condition;
import io.skerry.server.pieces.PieceStore.Expectation;
import io.skerry.server.pieces.Stripes;
import io.skerry.server.store.Catalog;
import io.skerry.server.upkeep.Agenda.Item;
import io.skerry.server.upkeep.Agenda.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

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
    private final Counter checked;
    private final Counter damaged;
    private final Agenda<Boolean> agenda;
    private long unpacedBytes;

    private record Check(BadPiece ifBad, Expectation expected) {}

    Scrubber(Catalog catalog, PieceStore store, MeterRegistry metrics) {
        this.reach = catalog.cluster().heartbeats();
        this.store = store;
        this.checked = metrics.counter("skerry.scrub.bytes");
        this.damaged = metrics.counter("skerry.scrub.damaged");
        this.agenda = new Agenda<>(catalog, () -> true);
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
        List<Chunk> chunks = bucket.read(view -> view.chunks(from, BATCH + 1));
        Map<Id, List<Check>> byNode = new HashMap<>();
        int taken = 0;
        long skipped = 0;
        for (long bytes = 0; taken < Math.min(chunks.size(), BATCH) && bytes < BATCH_BYTES; taken++) {
            skipped += plan(bucket, chunks.get(taken), byNode);
            bytes += chunks.get(taken).blob().length();
        }
        Map<Id, CompletableFuture<List<Condition>>> replies = new HashMap<>();
        byNode.forEach(
                (node, checks) -> replies.put(node, store.check(node, checks.stream().map(Check::expected).toList())));
        List<BadPiece> bad = new ArrayList<>();
        long bytes = 0;
        for (Map.Entry<Id, List<Check>> each : byNode.entrySet()) {
            Iterator<Condition> conditions = requireNonNull(replies.get(each.getKey())).join().iterator();
            for (Check check : each.getValue()) {
                switch (conditions.next()) {
                    case SOUND -> bytes += check.expected().held().piece().length();
                    case DAMAGED -> bad.add(check.ifBad());
                    case UNKNOWN -> skipped++;
                }
                unpacedBytes += check.expected().held().piece().length() + PIECE_OVERHEAD_BYTES;
            }
        }
        int found = markDamaged(bucket, bad);
        bucket.submit(new ShardCommand.Scrubbed(
                new Scrub(done.number(), taken < chunks.size() ? chunks.get(taken).id() : null,
                        done.checkedBytes() + bytes, done.damagedPieces() + found, done.skippedPieces() + skipped)));
        checked.increment((double) bytes);
        damaged.increment(found);
        return Outcome.WORKED;
    }

    /** Returns how many of the chunk's pieces are out of reach. */
    private int plan(Item<?> bucket, Chunk chunk, Map<Id, List<Check>> byNode) {
        Stripes stripes = Stripes.of(bucket.id(), chunk.id(), chunk.blob());
        int skipped = 0;
        for (Blob.Placement placed : chunk.blob().pieces()) {
            Site site = bucket.state().topology().site(placed.device());
            if (site == null || !site.reliedOn() || !reach.isUp(site.node())) {
                skipped++;
            } else {
                byNode.computeIfAbsent(site.node(), _ -> new ArrayList<>())
                        .add(new Check(new BadPiece(chunk.id(), stripes.blob(), placed),
                                new Expectation(stripes.held(placed), placed.checksum())));
            }
        }
        return skipped;
    }

    /** Returns how many were still listed: the others were moved or freed meanwhile, and are no damage. */
    private static int markDamaged(Item<?> bucket, List<BadPiece> bad) {
        int found = 0;
        for (int from = 0; from < bad.size(); from += BATCH) {
            List<BadPiece> some = bad.subList(from, Math.min(bad.size(), from + BATCH));
            found += new Decoder(bucket.submit(new ShardCommand.MarkDamaged(some))).count();
        }
        return found;
    }
}
