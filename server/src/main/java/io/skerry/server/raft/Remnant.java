package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;

/** A replica in the folder of a node that is not running, from which a group that lost its quorum can be made anew. */
public final class Remnant {
    /** As Raft orders logs in an election. */
    public static final Comparator<Remnant> BY_PROGRESS = Comparator
            .comparingLong((Remnant remnant) -> remnant.end.term()).thenComparingLong(remnant -> remnant.end.index());

    private final Disk disk;
    private final GroupFiles files;
    private Position end;

    private Remnant(Disk disk, GroupFiles files, Position end) {
        this.disk = disk;
        this.files = files;
        this.end = end;
    }

    /** The replicas under a node's directory. One that cannot be read is left out, and reported in a sentence. */
    public static List<Remnant> in(Disk disk, Path dir, Id node, Consumer<String> damage) throws IOException {
        List<Remnant> remnants = new ArrayList<>();
        if (!Files.isDirectory(GroupFiles.logs(dir)) || !Files.isDirectory(GroupFiles.databases(dir))) {
            return remnants;
        }
        for (int number : ReplicaFolder.groupsIn(disk, dir)) {
            GroupFiles files = new GroupFiles(dir, number);
            ReplicaFolder folder = new ReplicaFolder(disk, files, node);
            folder.requireOwn();
            folder.finishChanges();
            if (!folder.exists()) {
                continue;
            }
            try (Database database = Database.openReadOnly(files.database())) {
                database.verify();
                Remnant remnant = new Remnant(disk, files, Position.appliedTo(database));
                remnant.end = remnant.replay(remnant.end, _ -> {});
                remnants.add(remnant);
            } catch (IOException | StoreException e) {
                damage.accept("The replica of metadata group " + number + " in " + dir + " cannot be read: "
                        + Failures.rootCause(e));
            }
        }
        return remnants;
    }

    public int group() {
        return files.number();
    }

    /**
     * Copies it under another directory as a replica whose only voter is {@code heir}, with all that its log holds
     * applied, committed or not. The caller may change the rows, and then flushes and closes them.
     */
    public Database revive(Path dir, Id heir, Machine machine) throws IOException {
        GroupFiles target = new GroupFiles(dir, group());
        copyDatabase(target.database());
        Database database = Database.open(target.database());
        try {
            Position last = replay(Position.appliedTo(database), entry -> database
                    .write(new Execution(machine, database, Entry.decode(entry)).changes()::writeTo));
            LogEntryProto members = LogEntryProto.newBuilder().setTerm(last.term() + 1).setIndex(last.index() + 1)
                    .setConfigurationEntry(
                            RaftConfigurationProto.newBuilder().addPeers(Members.peerOf(heir).getRaftPeerProto()))
                    .build();
            database.write(batch -> {
                batch.put(GroupKeys.MEMBERS, RatisFiles.membersRow(members));
                batch.put(GroupKeys.APPLIED, new Position(members.getTerm(), members.getIndex()).encode());
            });
            RatisFiles.startLog(disk, target.segments(), new RatisFiles.Ballot(members.getTerm(), ""), members);
            new ReplicaFolder(disk, target, heir).mark();
            return database;
        } catch (IOException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Deletes what {@link #revive} made, once that is closed. */
    public void discard(Path dir, Id heir) throws IOException {
        new ReplicaFolder(disk, new GroupFiles(dir, group()), heir).drop();
    }

    /** Deletes a directory of replicas. */
    public static void deleteAll(Disk disk, Path dir) throws IOException {
        ReplicaFolder.deleteTree(disk, dir);
    }

    /** Hands over the unbroken run of entries after a position, and returns that of the last. */
    private Position replay(Position after, Consumer<byte[]> commands) throws IOException {
        Position last = after;
        for (Segment segment : files.listSegments(disk)) {
            if (!segment.isOpen() && segment.last() <= last.index()) {
                continue;
            }
            for (LogEntryProto entry : new SegmentScan(requireNonNull(disk.readIfExists(segment.file())),
                    segment.first()).entries()) {
                // A power cut can undo the truncation of a segment and keep its new name.
                if (entry.getIndex() == last.index() + 1 && (segment.isOpen() || entry.getIndex() <= segment.last())) {
                    if (entry.hasStateMachineLogEntry()) {
                        commands.accept(entry.getStateMachineLogEntry().getLogData().toByteArray());
                    }
                    last = new Position(entry.getTerm(), entry.getIndex());
                }
            }
        }
        return last;
    }

    private void copyDatabase(Path target) throws IOException {
        disk.createDirectories(target);
        for (String name : disk.list(files.database())) {
            Path from = files.database().resolve(name);
            Path to = target.resolve(name);
            if (!name.endsWith(".sst") || !link(to, from)) {
                Files.copy(from, to);
                try (DiskFile copy = disk.openForWriting(to)) {
                    copy.sync();
                }
            }
        }
        disk.syncDirectory(target);
    }

    /** A table never changes, so within one file system it need not be copied. */
    private static boolean link(Path link, Path table) {
        try {
            Files.createLink(link, table);
            return true;
        } catch (IOException | UnsupportedOperationException _) {
            return false;
        }
    }
}
