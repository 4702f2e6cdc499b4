package io.skerry.server.raft;

import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Where a group's replica lives under the host's directory. */
record GroupFiles(Path root, int number) {
    /** Ratis names a group's directory after its id, which is the same on every node and may not be 0. */
    UUID id() {
        return new UUID(1, number);
    }

    static int numberOf(UUID id) {
        return (int) id.getLeastSignificantBits();
    }

    static Path suffixed(Path path, String suffix) {
        return path.resolveSibling(path.getFileName() + "." + suffix);
    }

    /** Checkpoints on their way to other nodes. */
    static Path outgoing(Path root) {
        return root.resolve("outgoing");
    }

    static Path databases(Path root) {
        return root.resolve("rows");
    }

    static Path logs(Path root) {
        return root.resolve("log");
    }

    Path log() {
        return logs(root).resolve(id().toString());
    }

    /** The segments, and Ratis's term, vote and members. */
    Path segments() {
        return log().resolve("current");
    }

    Path database() {
        return databases(root).resolve(Integer.toString(number));
    }

    Path incomingDatabase() {
        return suffixed(database(), "incoming");
    }

    /** Exists once the log has an entry, so that a lost replica is never taken for a new one. */
    Path marker() {
        return root.resolve("group-" + number);
    }

    Path tornTails() {
        return root.resolve("torn").resolve(Integer.toString(number));
    }

    List<Segment> listSegments(Disk disk) throws IOException {
        Path dir = segments();
        return Files.isDirectory(dir) ? Segment.among(disk.list(dir).stream().map(dir::resolve).toList()) : List.of();
    }
}
