package io.skerry.server.node;

import static java.util.Objects.requireNonNull;

import io.skerry.api.NodeState;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Topology;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.control.ControlView;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.control.Takeover;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DoubledFile;
import io.skerry.server.kv.Changes;
import io.skerry.server.kv.Database;
import io.skerry.server.kv.SortedRows;
import io.skerry.server.namespace.Salvage;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.namespace.ShardView;
import io.skerry.server.raft.Remnant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Makes one stopped node the whole of a cluster that has lost its quorum for good. The new metadata is drafted beside
 * the old, from the furthest replica of each group, and one rename decides that it replaces it.
 */
public final class Recovery implements AutoCloseable {
    private static final String DRAFT = "recovery.draft";
    private static final String DECIDED = "recovery";

    private final Disk disk;
    private final List<DataFolder> folders = new ArrayList<>();
    private final List<String> removedNodes = new ArrayList<>();
    private final List<String> lostBuckets = new ArrayList<>();
    private final List<String> exposedBuckets = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /**
     * What a recovery costs, besides the changes that its replicas had not received.
     *
     * @param lostBuckets no replica has their metadata
     * @param exposedBuckets they may have chunks with too few pieces on the nodes whose folders were given
     * @param warnings a sentence each
     */
    public record Cost(List<String> removedNodes, List<String> lostBuckets, List<String> exposedBuckets,
            List<String> warnings) {}

    private Recovery(Disk disk) {
        this.disk = disk;
    }

    /**
     * Drafts the recovery, and changes nothing that a node uses.
     *
     * @param others the folders of other survivors, or copies of them, which are only read from
     */
    public static Recovery prepare(Disk disk, Path data, List<Path> others, Instant now) throws StartException {
        Recovery recovery = new Recovery(disk);
        boolean prepared = false;
        try {
            recovery.draft(Stream.concat(Stream.of(data), others.stream()).toList(), now);
            prepared = true;
            return recovery;
        } catch (IOException | FormatException | StoreException e) {
            throw new StartException("Cannot recover from " + data + ": " + e.getMessage(), e);
        } finally {
            if (!prepared) {
                recovery.close();
            }
        }
    }

    public Cost cost() {
        return new Cost(List.copyOf(removedNodes), List.copyOf(lostBuckets), List.copyOf(exposedBuckets),
                List.copyOf(warnings));
    }

    public void carryOut() throws StartException {
        DataFolder heir = folders.getFirst();
        try {
            move(disk, heir.root().resolve(DRAFT), heir.root().resolve(DECIDED));
            finish(disk, heir);
        } catch (IOException e) {
            throw new StartException("Cannot finish the recovery of " + heir.root() + ": " + e.getMessage(), e);
        }
    }

    /** Puts a recovery that has been decided in place, if there is one. A start calls this too, in case of a crash. */
    static void finish(Disk disk, DataFolder folder) throws IOException {
        Path decided = folder.root().resolve(DECIDED);
        if (!Files.isDirectory(decided)) {
            return;
        }
        byte[] welcome = disk.readIfExists(decided.resolve("cluster"));
        if (welcome != null) {
            new DoubledFile(disk, folder.clusterFile()).write(welcome);
            disk.delete(decided.resolve("cluster"));
        }
        if (Files.exists(folder.metadata())) {
            Path before = folder.root().resolve("metadata.before-recovery");
            Remnant.deleteAll(disk, before);
            move(disk, folder.metadata(), before);
        }
        move(disk, decided, folder.metadata());
    }

    /** Deletes the draft, unless it was carried out. */
    @Override
    public void close() {
        try {
            try {
                if (!folders.isEmpty()) {
                    Remnant.deleteAll(disk, folders.getFirst().root().resolve(DRAFT));
                }
            } finally {
                for (DataFolder folder : folders) {
                    folder.close();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void draft(List<Path> paths, Instant now) throws IOException, StartException {
        List<Identity> survivors = new ArrayList<>();
        Map<Integer, Remnant> furthest = new TreeMap<>();
        for (Path path : paths) {
            Identity identity = hold(path);
            survivors.add(identity);
            if (!identity.cluster().equals(survivors.getFirst().cluster())) {
                throw new StartException(path + " belongs to another cluster than " + paths.getFirst());
            }
            Remnant.in(disk, folders.getLast().metadata(), identity.node(), warnings::add).forEach(
                    remnant -> furthest.merge(remnant.group(), remnant, BinaryOperator.maxBy(Remnant.BY_PROGRESS)));
        }
        if (!furthest.containsKey(GroupRecord.CONTROL)) {
            throw new StartException("None of these folders has a usable replica of the control group: add another "
                    + "survivor's with --from, or restore a backup");
        }
        Path draft = folders.getFirst().root().resolve(DRAFT);
        Remnant.deleteAll(disk, draft);
        Map<Integer, Database> groups = new TreeMap<>();
        try {
            revive(furthest.values(), survivors.getFirst(), draft, groups);
            ControlState state = rewrite(groups, survivors, now);
            disk.writeAtomically(draft.resolve("cluster"), new Welcome(state, List.of()).encode());
        } finally {
            groups.values().forEach(Database::close);
        }
    }

    private Identity hold(Path path) throws IOException, StartException {
        if (!DoubledFile.exists(path.resolve("node"))) {
            throw new StartException(path + " is not a node's data folder");
        }
        DataFolder folder = DataFolder.hold(disk, path);
        folders.add(folder);
        folder.checkNotLeftBehind();
        finish(disk, folder);
        Welcome own = folder.keptWelcome();
        Welcome heirs = folders.getFirst().keptWelcome();
        if (own != null && heirs != null && own.cluster().id().equals(heirs.cluster().id())
                && own.cluster().era() != heirs.cluster().era()) {
            throw new StartException("Only one of " + path + " and " + folders.getFirst().root()
                    + " was part of the cluster's last recovery, so they cannot be combined");
        }
        return requireNonNull(folder.identity());
    }

    private static void revive(Collection<Remnant> remnants, Identity heir, Path draft, Map<Integer, Database> groups)
            throws IOException {
        for (Remnant remnant : remnants) {
            boolean isControl = remnant.group() == GroupRecord.CONTROL;
            Database rows = remnant.revive(draft, heir.node(), isControl ? new ControlMachine() : new ShardMachine());
            if (isControl || heir.cluster().equals(new ShardView(rows).cluster())) {
                groups.put(remnant.group(), rows);
            } else {
                // It ends before the shard's founding, and must not pass for a shard that is empty.
                rows.close();
                remnant.discard(draft, heir.node());
            }
        }
    }

    private ControlState rewrite(Map<Integer, Database> groups, List<Identity> survivors, Instant now)
            throws IOException, StartException {
        Map<Integer, Changes> changes = new TreeMap<>();
        groups.forEach((number, rows) -> changes.put(number, new Changes(rows)));
        Changes control = requireNonNull(changes.get(GroupRecord.CONTROL));
        ControlView view = new ControlView(control);
        Id heir = survivors.getFirst().node();
        noteMembers(view, heir);
        Takeover takeover = new Takeover(control, heir);
        Map<Integer, Changes> shards = new TreeMap<>(changes);
        shards.remove(GroupRecord.CONTROL);
        long gone = view.nodes().stream().filter(node -> node.isReliedOn()
                && survivors.stream().noneMatch(survivor -> survivor.node().equals(node.id()))).count();
        Topology topology = new Topology(view.nodes());
        for (BucketRecord bucket : view.buckets()) {
            Integer home = Salvage.settle(bucket.id(), shards);
            if (home == null) {
                lostBuckets.add(bucket.name());
                takeover.abandon(bucket);
                continue;
            }
            takeover.rehome(bucket, home);
            if (topology.sparesFor(bucket.settings().protection()) < gone) {
                exposedBuckets.add(bucket.name());
            }
        }
        takeover.keepGroups(groups.keySet());
        takeover.expelOthers(now.toEpochMilli());
        groups.forEach((number, rows) -> {
            rows.write(requireNonNull(changes.get(number))::writeTo);
            rows.flush();
        });
        return new ControlState(new ControlQuery.ChangesSince(0).run(control).appliedTo(SortedRows.EMPTY));
    }

    private void noteMembers(ControlView view, Id heir) throws IOException, StartException {
        DataFolder folder = folders.getFirst();
        NodeRecord own = view.node(heir);
        if (own == null || own.state() == NodeState.REMOVED) {
            throw new StartException("The control state that survives does not have the node of " + folder.root()
                    + " as a member: recover on another survivor");
        }
        view.nodes().stream().filter(node -> node.state() != NodeState.REMOVED && !node.id().equals(heir))
                .forEach(node -> removedNodes.add(node.label()));
        if (removedNodes.isEmpty()) {
            throw new StartException("The node of " + folder.root() + " is its cluster's only one, so it needs no "
                    + "quorum: start it with 'skerry server'");
        }
        Welcome kept = folder.keptWelcome();
        if (kept != null && !Arrays.equals(kept.cluster().master().salt(),
                requireNonNull(view.cluster()).master().salt())) {
            warnings.add("The cluster secret was being rotated: if the new one is refused, start with the old one");
        }
    }

    private static void move(Disk disk, Path from, Path to) throws IOException {
        disk.rename(from, to);
        disk.syncDirectory(requireNonNull(to.getParent()));
    }
}
