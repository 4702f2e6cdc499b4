package io.skerry.server.cluster;

import static java.util.Objects.requireNonNull;

import io.skerry.api.BucketSettings;
import io.skerry.api.NodeState;
import io.skerry.api.Protection;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Blob.Placement;
import io.skerry.server.namespace.Urgency;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to bring a blob's pieces to where they belong: rebuilding, rebalancing, draining and converting are all
 * this. A piece is dropped from the row only when all of the wanted ones are there and within reach.
 */
public final class RepairPlan {
    /** Repair leaves a device this much, so that it never takes the room that clients need to go on. */
    private static final long ROOM_BYTES = 16 << 20;

    private final Id chunk;
    private final Blob blob;
    private final BucketSettings settings;
    private final Topology topology;
    private final Reach reach;
    private final List<Placement> kept = new ArrayList<>();
    private final List<Target> writes = new ArrayList<>();
    private Protection shape;
    /** Whether the kept and the written pieces together would be just those that the blob should have. */
    private boolean ideal;
    private boolean waiting;

    /** A blob after a repair, which is settled if it is then as it should be. */
    public record Outcome(Blob blob, boolean settled, Urgency urgency) {}

    public RepairPlan(Id chunk, Blob blob, BucketSettings settings, Topology topology, Reach reach) {
        this.chunk = chunk;
        this.blob = blob;
        this.settings = settings;
        this.topology = topology;
        this.reach = reach;
        Protection reduced = topology.reducedCode(settings.protection());
        shape = reduced != null && blob.dataPieces() == reduced.dataPieces()
                ? reduced
                : topology.shapeFor(settings.protection(), blob.length());
        assign(targets());
    }

    /** The code of the pieces to be written. */
    public int dataPieces() {
        return shape.dataPieces();
    }

    public List<Target> writes() {
        return writes;
    }

    /**
     * The kept pieces, if the plan would drop more sound ones than it writes, and otherwise none. They must be read
     * first: one that has decayed unnoticed would otherwise outlive the last good one.
     */
    public List<Placement> toVerify() {
        long sound = blob.pieces().stream().filter(piece -> {
            Site site = topology.site(piece.device());
            return site != null && site.reliedOn() && !piece.damaged();
        }).count();
        return sound > kept.size() + writes.size() ? kept : List.of();
    }

    /** Whether the blob is already as it should be. */
    public boolean isNeedless() {
        Outcome outcome = after(List.of());
        return writes.isEmpty() && outcome.settled() && outcome.blob().equals(blob);
    }

    public Urgency urgency() {
        return Urgency.of(spares(blob));
    }

    /** What the row should say once those of the writes have succeeded. */
    public Outcome after(List<Placement> written) {
        List<Placement> pieces = new ArrayList<>(kept);
        pieces.addAll(written);
        boolean complete = !waiting && pieces.size() == shape.pieces();
        if (!keepsItsCode()) {
            Blob converted = blob.withPieces(shape.dataPieces(), pieces);
            boolean asSafe = !waiting && (complete || spares(converted) >= sparesToConvert());
            return asSafe ? outcome(converted, complete && ideal) : outcome(blob, false);
        }
        boolean mayDrop = complete && kept.stream().allMatch(piece -> reach.isUp(siteOf(piece).node()));
        boolean settled = complete && ideal;
        int fullCount = shape.isCoded() ? settings.protection().pieces() : settings.protection().sparePieces() + 1;
        for (Placement old : blob.pieces()) {
            if (pieces.stream().anyMatch(old::isAt)) {
                continue;
            }
            Site site = topology.site(old.device());
            // While the blob is short of its setting, a piece that comes back saves writing one.
            if (site != null && site.mayReturn() && !old.damaged() && shape.pieces() < fullCount) {
                pieces.add(old);
            } else if (!mayDrop) {
                pieces.add(old);
                settled = false;
            }
        }
        boolean unchanged = pieces.size() == blob.pieces().size() && pieces.containsAll(blob.pieces());
        return outcome(unchanged ? blob : blob.withPieces(shape.dataPieces(), pieces), settled);
    }

    private List<Site> targets() {
        List<Site> best = choose(site -> reach.hasRoom(site, ROOM_BYTES));
        if (best.size() == shape.pieces() && inNeedOfWrites(best).stream().allMatch(this::isWritable)) {
            ideal = true;
            return best;
        }
        if (spares(blob) >= shape.sparePieces() && !hasPieceToEvacuate()) {
            // A stand-in would add no protection, and would have to be moved again.
            waiting = true;
            return List.of();
        }
        List<Site> standIns = choose(this::isWritable);
        if (standIns.size() < shape.pieces() && shape.isCoded() && blob.dataPieces() == 1) {
            shape = topology.copiesFor(settings.protection());
            return choose(this::isWritable);
        }
        waiting = !keepsItsCode() && standIns.size() - shape.dataPieces() < sparesToConvert();
        return waiting ? List.of() : standIns;
    }

    private void assign(List<Site> targets) {
        BitSet numbers = new BitSet();
        List<Site> empty = inNeedOfWrites(targets);
        for (Site site : targets) {
            Placement piece = soundOn(site);
            if (piece != null && !empty.contains(site)) {
                numbers.set(piece.number());
                kept.add(piece);
            }
        }
        for (Site site : empty) {
            int number = shape.isCoded() ? numbers.nextClearBit(0) : 0;
            numbers.set(number);
            writes.add(new Target(site, number));
        }
    }

    /** The best devices that either have a piece to keep, or may be given one. */
    private List<Site> choose(Predicate<Site> mayWrite) {
        Set<Site> passedOver = new HashSet<>();
        List<Site> chosen;
        do {
            chosen = topology.choose(chunk, shape.pieces(), blob.classIn(settings),
                    site -> (soundOn(site) != null && !passedOver.contains(site)) || mayWrite.test(site));
        } while (passedOver.addAll(inNeedOfWrites(chosen).stream().filter(mayWrite.negate()).toList()));
        return chosen;
    }

    /** Those with no piece to keep. Of two with the same piece of a code, one that can take no other keeps it. */
    private List<Site> inNeedOfWrites(List<Site> sites) {
        List<Site> unwritableFirst = new ArrayList<>(sites.size());
        sites.forEach(site -> unwritableFirst.add(isWritable(site) ? unwritableFirst.size() : 0, site));
        BitSet numbers = new BitSet();
        List<Site> empty = new ArrayList<>();
        for (Site site : unwritableFirst) {
            Placement piece = soundOn(site);
            if (piece == null || (shape.isCoded() && numbers.get(piece.number()))) {
                empty.add(site);
            } else {
                numbers.set(piece.number());
            }
        }
        return empty;
    }

    private boolean isWritable(Site site) {
        return reach.takesWrites(site.node()) && reach.hasRoom(site, ROOM_BYTES);
    }

    private boolean keepsItsCode() {
        return blob.dataPieces() == shape.dataPieces();
    }

    /** A conversion gives up the pieces on nodes that may return too, which is never worth it for no spare at all. */
    private int sparesToConvert() {
        return Math.max(Math.min(1, shape.sparePieces()), spares(blob));
    }

    private boolean hasPieceToEvacuate() {
        return blob.pieces().stream().map(piece -> topology.site(piece.device()))
                .anyMatch(site -> site != null && site.nodeState() == NodeState.DRAINING);
    }

    /** A piece there that can stay, if there is one. */
    private @Nullable Placement soundOn(Site site) {
        for (Placement piece : blob.pieces()) {
            if (piece.device() == site.device() && !piece.damaged() && keepsItsCode()
                    && piece.number() < settings.protection().pieces()) {
                return piece;
            }
        }
        return null;
    }

    private Site siteOf(Placement piece) {
        return requireNonNull(topology.site(piece.device()));
    }

    private Outcome outcome(Blob result, boolean settled) {
        return new Outcome(result, settled, Urgency.of(spares(result)));
    }

    /** How many nodes it could lose, counting only what is relied on, and one piece for each node. */
    private int spares(Blob of) {
        Set<Id> nodes = new HashSet<>();
        List<Placement> counted = new ArrayList<>();
        for (Placement piece : of.pieces()) {
            Site site = topology.site(piece.device());
            if (site != null && site.reliedOn() && !piece.damaged() && nodes.add(site.node())) {
                counted.add(piece);
            }
        }
        return of.withPieces(of.dataPieces(), counted).spares();
    }
}
