package io.skerry.server.upkeep;

import static java.util.Objects.requireNonNull;

import io.skerry.server.cluster.Reach;
import io.skerry.server.cluster.Site;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.Blob.Placement;
import io.skerry.server.namespace.Chunk;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardCommand.BadPiece;
import io.skerry.server.pieces.PieceStore;
import io.skerry.server.pieces.PieceStore.Condition;
import io.skerry.server.pieces.PieceStore.Expectation;
import io.skerry.server.pieces.Stripes;
import io.skerry.server.upkeep.Agenda.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Has some pieces of one bucket read where they lie, and marks the bad ones in their rows. */
final class Inspection {
    private static final int MARKS_PER_COMMAND = 512;

    private final Item<?> bucket;
    private final PieceStore store;
    private final Reach reach;
    private final Map<Id, List<Check>> byNode = new HashMap<>();
    private final Set<Id> doubted = new HashSet<>();
    private long skipped;

    private record Check(BadPiece ifBad, Expectation expected) {}

    /**
     * @param damaged leaves out pieces that were moved or freed meanwhile, which are no damage
     * @param doubted the chunks with a piece that is damaged, or could not be checked
     */
    record Findings(int asked, long askedBytes, long soundBytes, int damaged, long skipped, Set<Id> doubted) {}

    Inspection(Item<?> bucket, PieceStore store, Reach reach) {
        this.bucket = bucket;
        this.store = store;
        this.reach = reach;
    }

    void add(Chunk chunk, List<Placement> pieces) {
        Stripes stripes = Stripes.of(bucket.id(), chunk.id(), chunk.blob());
        for (Placement placed : pieces) {
            Site site = bucket.state().topology().site(placed.device());
            if (site == null || !site.reliedOn() || !reach.isUp(site.node())) {
                skipped++;
                doubted.add(chunk.id());
            } else {
                byNode.computeIfAbsent(site.node(), _ -> new ArrayList<>())
                        .add(new Check(new BadPiece(chunk.id(), stripes.blob(), placed),
                                new Expectation(stripes.held(placed), placed.checksum())));
            }
        }
    }

    Findings run() {
        Map<Id, CompletableFuture<List<Condition>>> replies = new HashMap<>();
        byNode.forEach(
                (node, checks) -> replies.put(node, store.check(node, checks.stream().map(Check::expected).toList())));
        List<BadPiece> bad = new ArrayList<>();
        int asked = 0;
        long askedBytes = 0;
        long soundBytes = 0;
        for (Map.Entry<Id, List<Check>> each : byNode.entrySet()) {
            Iterator<Condition> conditions = requireNonNull(replies.get(each.getKey())).join().iterator();
            for (Check check : each.getValue()) {
                Condition condition = conditions.next();
                long bytes = check.expected().held().piece().length();
                switch (condition) {
                    case SOUND -> soundBytes += bytes;
                    case DAMAGED -> bad.add(check.ifBad());
                    case UNKNOWN -> skipped++;
                }
                if (condition != Condition.SOUND) {
                    doubted.add(check.ifBad().chunk());
                }
                asked++;
                askedBytes += bytes;
            }
        }
        return new Findings(asked, askedBytes, soundBytes, markDamaged(bad), skipped, doubted);
    }

    private int markDamaged(List<BadPiece> bad) {
        int found = 0;
        for (int from = 0; from < bad.size(); from += MARKS_PER_COMMAND) {
            List<BadPiece> some = bad.subList(from, Math.min(bad.size(), from + MARKS_PER_COMMAND));
            found += new Decoder(bucket.submit(new ShardCommand.MarkDamaged(some))).count();
        }
        return found;
    }
}
