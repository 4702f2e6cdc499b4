package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.skerry.server.codec.Crc;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/**
 * Replaces, drops and sets aside the files of a replica that is not open. One durable name decides each change, and
 * {@link #finishChanges} completes it after a crash.
 */
final class ReplicaFolder {
    private static final int VERSION = 1;
    private static final Pattern NUMBERED = Pattern.compile("(?:group-)?(\\d{1,9})(?:\\.[a-z]+)?");
    private static final Pattern LOG = Pattern.compile("00000000-0000-0001-0000-0000([0-7]\\p{XDigit}{7})(\\.[a-z]+)?");

    private final Disk disk;
    private final Id self;
    private final GroupFiles files;

    ReplicaFolder(Disk disk, GroupFiles files, Id self) {
        this.disk = disk;
        this.files = files;
        this.self = self;
    }

    /** The groups of which there is any trace. */
    static Set<Integer> groupsIn(Disk disk, Path root) throws IOException {
        Set<Integer> groups = new TreeSet<>();
        for (Path dir : List.of(root, GroupFiles.databases(root))) {
            disk.list(dir).stream().map(NUMBERED::matcher).filter(Matcher::matches)
                    .forEach(name -> groups.add(Integer.parseInt(name.group(1))));
        }
        for (String name : disk.list(GroupFiles.logs(root))) {
            Matcher log = LOG.matcher(name);
            Path path = GroupFiles.logs(root).resolve(name);
            if (log.matches()) {
                groups.add(Integer.parseInt(log.group(1), 16));
            } else if (Files.isDirectory(path)) {
                throw new IOException("The log in " + path + " belongs to no group that this node knows");
            }
        }
        return groups;
    }

    boolean exists() {
        return Files.exists(files.marker()) || Files.exists(files.log()) || Files.exists(files.database());
    }

    boolean isLost() {
        return Files.exists(lostMarker());
    }

    void requireOwn() throws IOException {
        byte[] marker;
        try {
            marker = disk.readIfExists(files.marker());
        } catch (IOException _) {
            return; // it is damaged, which is no proof that it is another's
        }
        if (marker != null && Crc.isSound(marker)
                && !new Decoder(marker).version("file " + files.marker(), VERSION).id().equals(self)) {
            throw new IOException("The log in " + files.log() + " belongs to another node");
        }
    }

    void requireSoundMarker() throws IOException {
        byte[] marker = disk.readIfExists(files.marker());
        if (marker != null && !Crc.isSound(marker)) {
            throw new IOException("The file " + files.marker() + " is damaged: if this folder is this node's own, "
                    + "delete that file and start again");
        }
    }

    /** Notes that the log has an entry. */
    void mark() throws IOException {
        if (!Files.exists(files.marker())) {
            disk.writeAtomically(files.marker(), Crc.appendedTo(new Encoder().tag(VERSION).id(self).toBytes()));
        }
    }

    void finishChanges() throws IOException {
        if (Files.exists(droppedMarker())) {
            finishDrop();
        }
        if (Files.exists(incomingLog())) {
            finishInstall();
        } else if (isLost()) {
            finishSettingAside();
        }
        discardIncoming();
    }

    void discardIncoming() throws IOException {
        // An install that failed after it was decided must not be finished with another checkpoint's rows.
        if (Files.exists(incomingLog())) {
            setAside();
            deleteTree(disk, draftLog());
            rename(incomingLog(), draftLog());
        }
        deleteTree(disk, draftLog());
        deleteTree(disk, files.incomingDatabase());
    }

    /** Puts the incoming database, and a log of its last entry, in place of whatever is there. */
    void install(RatisFiles.Ballot ballot, LogEntryProto last) throws IOException {
        if (Files.exists(droppedMarker())) {
            finishDrop();
        }
        RatisFiles.startLog(disk, draftLog().resolve(files.segments().getFileName()), ballot, last);
        rename(draftLog(), incomingLog());
        finishInstall();
    }

    void drop() throws IOException {
        disk.writeAtomically(droppedMarker(), new byte[0]);
        finishDrop();
    }

    /** Keeps the files under other names, in place of any that were kept before. */
    void setAside() throws IOException {
        if (!isLost()) {
            deleteTree(disk, aside(files.log()));
            deleteTree(disk, aside(files.database()));
            disk.writeAtomically(lostMarker(), new byte[0]);
        }
        finishSettingAside();
    }

    static void deleteTree(Disk disk, Path root) throws IOException {
        if (Files.exists(root)) {
            try (Stream<Path> paths = Files.walk(root)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    disk.unlink(path);
                }
            }
            disk.syncDirectory(parentOf(root));
        }
    }

    private void finishInstall() throws IOException {
        if (Files.exists(files.incomingDatabase())) {
            deleteTree(disk, files.database());
            rename(files.incomingDatabase(), files.database());
        }
        deleteTree(disk, files.log());
        mark();
        disk.delete(lostMarker());
        rename(incomingLog(), files.log());
    }

    private void finishDrop() throws IOException {
        deleteTree(disk, files.log());
        deleteTree(disk, files.database());
        disk.delete(files.marker());
        disk.delete(droppedMarker());
    }

    private void finishSettingAside() throws IOException {
        for (Path dir : List.of(files.log(), files.database())) {
            if (Files.exists(dir)) {
                deleteTree(disk, aside(dir));
                rename(dir, aside(dir));
            }
        }
        disk.delete(files.marker());
    }

    private void rename(Path from, Path to) throws IOException {
        disk.rename(from, to);
        disk.syncDirectory(parentOf(to));
    }

    private Path draftLog() {
        return GroupFiles.suffixed(files.log(), "draft");
    }

    private Path incomingLog() {
        return GroupFiles.suffixed(files.log(), "incoming");
    }

    private Path lostMarker() {
        return GroupFiles.suffixed(files.marker(), "lost");
    }

    private Path droppedMarker() {
        return GroupFiles.suffixed(files.marker(), "dropped");
    }

    private static Path aside(Path dir) {
        return GroupFiles.suffixed(dir, "damaged");
    }

    private static Path parentOf(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }
}
