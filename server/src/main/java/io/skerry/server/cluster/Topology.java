package io.skerry.server.cluster;

import static java.util.Objects.requireNonNullElse;

import io.skerry.api.DeviceClass;
import io.skerry.api.NodeState;
import io.skerry.api.Protection;
import io.skerry.server.codec.Id;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.crypto.Sealer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The nodes and devices of one moment, and where a chunk's pieces belong among them.
 *
 * <p>Devices are ranked for each chunk by weighted rendezvous hashing. Every node thus agrees on the ranking with nothing
 * stored, devices fill in proportion to their room, and a new one draws only its own share from the others.
 */
public final class Topology {
    private final Map<Id, NodeRecord> nodes = new LinkedHashMap<>();
    private final Map<Integer, Site> sites = new HashMap<>();
    private final List<Site> serving = new ArrayList<>();
    private final int servingNodes;
    private final int members;

    public Topology(List<NodeRecord> records) {
        for (NodeRecord node : records) {
            nodes.put(node.id(), node);
            for (DeviceRecord device : node.devices()) {
                Site site = new Site(node, device);
                sites.put(site.device(), site);
                if (site.serving()) {
                    serving.add(site);
                }
            }
        }
        servingNodes = (int) serving.stream().map(Site::node).distinct().count();
        members = (int) records.stream().filter(NodeRecord::isMember).count();
    }

    /** All but the removed ones. */
    public List<NodeRecord> nodes() {
        return nodes.values().stream().filter(node -> node.state() != NodeState.REMOVED).toList();
    }

    public @Nullable NodeRecord node(Id id) {
        return nodes.get(id);
    }

    public @Nullable Site site(int device) {
        return sites.get(device);
    }

    public List<Site> servingSites() {
        return Collections.unmodifiableList(serving);
    }

    /** The nodes that are active or dead. */
    public int members() {
        return members;
    }

    /** How many nodes have had pieces given up since a generation. */
    public int lossesSince(long generation) {
        return (int) nodes.values().stream().filter(node -> node.lastLoss() > generation).count();
    }

    /** What a chunk gets under a setting. One that is too small or too short of nodes to be coded gets copies. */
    public Protection shapeFor(Protection setting, int plainLength) {
        boolean codable = Math.ceilDiv(plainLength, Sealer.FRAME_BYTES) >= setting.dataPieces();
        return setting.isCoded() && codable && servingNodes >= setting.pieces() ? setting : copiesFor(setting);
    }

    /** Copies that survive as many losses as the setting, or as there are nodes for. */
    public Protection copiesFor(Protection setting) {
        return Protection.copies(Math.clamp(servingNodes, 1, setting.sparePieces() + 1));
    }

    /**
     * What coded chunks are left with while some members are out of use, or null if that is not the case or would not
     * protect them. Turning them all into copies would multiply the space taken, just when there is less of it.
     */
    public @Nullable Protection reducedCode(Protection setting) {
        boolean applies = setting.isCoded() && members >= setting.pieces() && servingNodes < setting.pieces()
                && servingNodes > setting.dataPieces();
        return applies ? Protection.coded(setting.dataPieces(), servingNodes - setting.dataPieces()) : null;
    }

    /** How many nodes may be lost once all of a bucket's pieces are where they belong. */
    public int sparesFor(Protection setting) {
        return requireNonNullElse(reducedCode(setting), copiesFor(setting)).sparePieces();
    }

    /** How many pieces of a shape must be stored before a write is acknowledged. */
    public int quorumFor(Protection setting, Protection shape) {
        return shape.dataPieces() + (members >= 3 && setting.sparePieces() > 0 ? 1 : 0);
    }

    /** Up to {@code count} usable devices on distinct nodes: by class, then in the least used zone, then by rank. */
    public List<Site> choose(Id chunk, int count, DeviceClass wanted, Predicate<Site> usable) {
        List<Ranked> candidates = new ArrayList<>(serving.size());
        for (Site site : serving) {
            if (usable.test(site)) {
                candidates.add(new Ranked(site, site.deviceClass() == wanted ? 0 : 1, distance(chunk, site)));
            }
        }
        List<Site> chosen = new ArrayList<>(count);
        while (chosen.size() < count && !candidates.isEmpty()) {
            Site best = Collections.min(candidates).site;
            chosen.add(best);
            candidates.removeIf(candidate -> candidate.site.node().equals(best.node()));
            for (Ranked candidate : candidates) {
                candidate.chosenInZone += candidate.site.zone().equals(best.zone()) ? 1 : 0;
            }
        }
        return chosen;
    }

    /** Exponentially distributed at the rate of the capacity, so a device is nearest in proportion to that. */
    private static double distance(Id chunk, Site site) {
        long hash = mix(mix(chunk.high() + site.device()) ^ chunk.low());
        return -StrictMath.log(((hash >>> 11) + 1) * 0x1p-53) / Math.max(1, site.capacityBytes());
    }

    /** SplitMix64's finalizer. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }

    private static final class Ranked implements Comparable<Ranked> {
        final Site site;
        final int wrongClass;
        final double distance;
        int chosenInZone;

        Ranked(Site site, int wrongClass, double distance) {
            this.site = site;
            this.wrongClass = wrongClass;
            this.distance = distance;
        }

        @Override
        public int compareTo(Ranked other) {
            if (wrongClass != other.wrongClass) {
                return wrongClass - other.wrongClass;
            }
            return chosenInZone != other.chosenInZone
                    ? chosenInZone - other.chosenInZone
                    : Double.compare(distance, other.distance);
        }
    }
}
