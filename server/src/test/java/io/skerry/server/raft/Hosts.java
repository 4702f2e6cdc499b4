package io.skerry.server.raft;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Starts hosts of one group, as successive lives of one node, and closes them all. */
final class Hosts implements AutoCloseable {
    static final Id NODE = new Id(1, 1);
    static final Id VOTER = new Id(2, 2);

    private final List<RaftHost> started = new ArrayList<>();
    long boot;
    Disk disk = Disk.LOCAL;

    /** Of the latest start. */
    Counters machine;
    MeterRegistry metrics;

    RaftHost start(Path dir) throws IOException {
        machine = new Counters();
        metrics = new SimpleMeterRegistry();
        RaftHost host = RaftHost.start(disk, dir, new Session(NODE, ++boot), VOTER, Map.of(0, machine), metrics);
        started.add(host);
        return host;
    }

    long counted(String name) {
        return (long) metrics.get("skerry.raft." + name).counter().count();
    }

    /** Copies the folder of a quiet host as kill -9 would leave it. */
    static Path crashImage(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.filter(each -> !each.endsWith("ballast")).toList()) {
                try {
                    Files.copy(path, to.resolve(from.relativize(path)));
                } catch (NoSuchFileException _) {
                    // RocksDB deletes obsolete files in the background.
                }
            }
        }
        return to;
    }

    static void deleteTree(Path dir) throws IOException {
        try (Stream<Path> paths = Files.walk(dir)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    /** The test's own timeout ends a wait that would never end. */
    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(2);
        }
    }

    /** Together, since Ratis takes up to a second over each. */
    @Override
    public void close() {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            started.forEach(host -> threads.execute(host::close));
        }
    }
}
