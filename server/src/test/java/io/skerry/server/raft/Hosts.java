package io.skerry.server.raft;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.fabric.Fabric;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Starts hosts of one group, as successive lives of one node. Each start begins to close the host before it. */
final class Hosts implements AutoCloseable {
    static final Id NODE = new Id(1, 1);

    private static final Queue<CompletableFuture<?>> CLOSING = new ConcurrentLinkedQueue<>();

    private RaftHost latest;
    private Fabric fabric;
    Id node = NODE;
    long boot;
    Disk disk = Disk.LOCAL;

    /** Of the latest start. */
    Counters machine;
    MeterRegistry metrics;

    RaftHost start(Path dir) throws IOException {
        close();
        machine = new Counters();
        metrics = new SimpleMeterRegistry();
        fabric = Fabric.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), "127.0.0.1", node, ++boot,
                new SimpleMeterRegistry());
        Counters counters = machine;
        latest = RaftHost.start(disk, dir, new Session(node, boot), _ -> counters, fabric, _ -> List.of(node), metrics);
        latest.found(0);
        return latest;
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

    static void awaitQuietly(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(2_000_000);
        }
    }

    /** Ratis takes up to a second to close, which tests spend side by side. */
    @Override
    public void close() {
        if (fabric != null) {
            fabric.close();
            fabric = null;
        }
        if (latest != null) {
            machine.letGo.countDown();
            RaftHost host = latest;
            latest = null;
            closeAside(host::close);
            // Two live servers of one name would collide in JMX.
            awaitQuietly(() -> !host.replica(0).division().getInfo().isAlive());
        }
    }

    static void closeAside(Runnable close) {
        CLOSING.add(CompletableFuture.runAsync(close, task -> new Thread(task).start()));
    }

    /** A test class calls this before its folders are deleted. */
    static void awaitClosed() {
        CLOSING.forEach(CompletableFuture::join);
    }
}
