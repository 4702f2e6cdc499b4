package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skerry.system.history.Gateway;
import io.skerry.system.process.Child;
import io.skerry.system.process.Result;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** A node with a network namespace, a clock and a disk that are its own, so that each can be made to fail. */
final class Machine {
    private static final int DISK_MIB = 1536;

    final Member node;
    final Network.Host host;
    private final Sandbox user;
    private final Path clock;
    private volatile Duration clockOffset = Duration.ZERO;

    /** The node is not started. The test is skipped where libfaketime is missing or no tmpfs can be mounted. */
    Machine(Sandbox user, Member node, Network.Host host) throws IOException, InterruptedException {
        this.user = user;
        this.node = node;
        this.host = host;
        clock = user.path(node + "-clock");
        setClockOffset(Duration.ZERO);
        node.on(host).withVariable("LD_PRELOAD", fakeTimeLibrary()).withVariable("FAKETIME_TIMESTAMP_FILE", clock)
                .withVariable("FAKETIME_CACHE_DURATION", 1).withVariable("FAKETIME_DONT_FAKE_MONOTONIC", 1)
                .withVariable("FAKETIME_FORCE_MONOTONIC_FIX", 0) // which would end each timed wait of a JVM at once
                .withVariable("NO_FAKE_STAT", 1);
        user.mountDisk(node.data(), DISK_MIB);
    }

    Gateway gateway() {
        return new Gateway(node.toString(), new InetSocketAddress(host.address(), node.s3Address().port()),
                new InetSocketAddress(host.address(), node.nfsPort()), () -> clockOffset);
    }

    /** The wall clock of the node's process jumps within a second. Its monotonic clock is left alone. */
    void setClockOffset(Duration offset) throws IOException {
        Path draft = Files.writeString(user.path("clock"), "%+d\n".formatted(offset.toSeconds()));
        Files.move(draft, clock, StandardCopyOption.ATOMIC_MOVE);
        clockOffset = offset;
    }

    /** Another program takes the last byte. The disk shrinks first, unless the node outgrows that size meanwhile. */
    void fillDisk() throws IOException, InterruptedException {
        FileStore disk = Files.getFileStore(node.data());
        resizeDisk(((disk.getTotalSpace() - disk.getUnallocatedSpace()) >> 20) + 8);
        assertThat(user.run("dd", "if=/dev/zero", "of=" + filler(), "bs=1M").err()).contains("No space left");
    }

    void freeDisk() throws IOException, InterruptedException {
        if (Files.deleteIfExists(filler())) {
            resizeDisk(DISK_MIB).ok();
        }
    }

    /** Empties a folder of a node that is down. */
    void wipe(String folder) throws IOException, InterruptedException {
        user.run("find", node.data().resolve(folder).toString(), "-mindepth", "1", "-delete").ok();
    }

    void scrap() throws IOException, InterruptedException {
        if (node.running()) {
            node.kill();
        }
        user.run("umount", node.data().toString()).ok();
        for (Child run : node.runs()) { // libfaketime clears these away only at an orderly exit
            Files.deleteIfExists(Path.of("/dev/shm/faketime_shm_" + run.process().pid()));
            Files.deleteIfExists(Path.of("/dev/shm/sem.faketime_sem_" + run.process().pid()));
        }
    }

    @Override
    public String toString() {
        return node.toString();
    }

    private Result resizeDisk(long mib) throws IOException, InterruptedException {
        return user.run("mount", "-o", "remount,size=" + mib + "m", node.data().toString());
    }

    private Path filler() {
        return node.data().resolve("filler");
    }

    private static Path fakeTimeLibrary() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("/usr/lib"))) {
            Optional<Path> found = folders.map(folder -> folder.resolve("faketime/libfaketimeMT.so.1"))
                    .filter(Files::exists).findAny();
            assumeTrue(found.isPresent(), "A skewed clock needs libfaketime");
            return found.get();
        }
    }
}
