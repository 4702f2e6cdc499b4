package io.skerry.system.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Precondition;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import io.skerry.server.upkeep.Pace;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A copy of the folder of a node without peers, on which one fault after another can be tried. */
final class LoneFolder {
    /** Frees pieces within a second. */
    static final Pace HASTY = new Pace(Duration.ofMillis(20), Duration.ofMillis(50), Duration.ofMillis(300),
            Duration.ofDays(1), Duration.ofDays(1), Duration.ofDays(1));
    /** Shorter than any piece that is needed. */
    private static final int GARBAGE_BYTES = 5000;

    final Path data;
    final Goods goods;
    private final Map<Path, byte[]> stopped;
    private final Map<Path, byte[]> killed;

    /** What a fault has cost. */
    enum Outcome {
        NOTHING,
        SOME_REQUESTS,
        THE_START
    }

    interface Fault {
        void inject() throws IOException;
    }

    LoneFolder(Path data) throws IOException, StartException, InterruptedException {
        this.data = data;
        try (Node node = Node.start(Goods.config(data))) {
            goods = new Goods(node.root(), 1);
            goods.add(node.root(), 4);
        }
        NodeConfig hasty = Goods.config(data).withPace(HASTY);
        try (Node node = Node.start(hasty)) {
            // Freeing this ends the epoch of all pieces so far, so that only their rows keep them from the sweep.
            Goods.put(node.root(), "goods-0", "garbage", new byte[GARBAGE_BYTES]);
            node.root().objects().delete("goods-0", "garbage", Precondition.NONE);
            new Watch(node.root()).until("the sweep", _ -> freedBytes(hasty) > 0);
        }
        try (Node node = Node.start(Goods.config(data))) {
            goods.add(node.root(), 1);
            killed = copyAtRest();
        }
        stopped = copy();
    }

    /** Puts the folder back as its node left it, and returns its files. */
    Map<FileKind, List<Path>> restore(boolean wasKilled) throws IOException {
        try (Stream<Path> paths = Files.walk(data)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
        for (Map.Entry<Path, byte[]> file : (wasKilled ? killed : stopped).entrySet()) {
            Files.createDirectories(file.getKey().getParent());
            Files.write(file.getKey(), file.getValue());
        }
        // Sparse, which spares each start the writing of it.
        try (RandomAccessFile ballast = new RandomAccessFile(data.resolve("metadata/ballast").toFile(), "rw")) {
            ballast.setLength(64 << 20);
        }
        return FileKind.sort(data);
    }

    /** Starts the node, injects a fault, and holds what it then does against what harm to that file may cost. */
    Outcome run(FileKind kind, Path file, Fault whileRunning) throws IOException, InterruptedException {
        NodeConfig config = Goods.config(data);
        Path named = data.relativize(kind.cost == FileKind.Cost.FOLDER_NAMED ? file.getParent() : file);
        String name = (kind == FileKind.SEGMENT ? file.getFileName() : named).toString();
        Outcome outcome = Outcome.NOTHING;
        try (Node node = Node.start(config)) {
            whileRunning.inject();
            Watch watch = new Watch(node.root());
            if (kind.cost == FileKind.Cost.NOTHING) {
                watch.until("all objects", status -> goods.audit(node.root()).isEmpty() && status.healthy());
            } else if (!goods.audit(node.root()).isEmpty()) {
                watch.until("the name " + name, status -> status.problems().toString().contains(name));
                outcome = Outcome.SOME_REQUESTS;
            }
        } catch (StartException e) {
            assertThat(kind.cost).as("%s", e).isNotEqualTo(FileKind.Cost.NOTHING);
            assertThat(e.getMessage()).contains(name).doesNotContain("\n");
            outcome = Outcome.THE_START;
        }
        assertThat(freedBytes(config)).as("bytes freed").isLessThan(2 * GARBAGE_BYTES);
        return outcome;
    }

    private static long freedBytes(NodeConfig config) {
        return (long) config.metrics().counter("skerry.sweep.freed").count();
    }

    private Map<Path, byte[]> copyAtRest() throws IOException {
        while (true) {
            try {
                Map<Path, byte[]> first = copy();
                Map<Path, byte[]> second = copy();
                if (first.keySet().equals(second.keySet())
                        && first.keySet().stream().allMatch(file -> Arrays.equals(first.get(file), second.get(file)))) {
                    return first;
                }
            } catch (NoSuchFileException | UncheckedIOException _) {
                // The node has just removed a file.
            }
        }
    }

    private Map<Path, byte[]> copy() throws IOException {
        Map<Path, byte[]> files = new HashMap<>();
        try (Stream<Path> paths = Files.walk(data)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                if (!file.endsWith("metadata/ballast")) {
                    files.put(file, Files.readAllBytes(file));
                }
            }
        }
        return files;
    }
}
