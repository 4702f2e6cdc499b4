package io.skerry.server.raft;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.raft.Counters.SCOPE;
import static io.skerry.server.raft.Counters.command;
import static io.skerry.server.raft.Counters.count;
import static io.skerry.server.raft.Hosts.await;
import static io.skerry.server.raft.Hosts.crashImage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaftHostTest {
    @TempDir
    static Path shared;

    private Path temp;

    private final Hosts hosts = new Hosts();
    private Path dir;

    @BeforeEach
    void chooseDirectory() throws IOException {
        temp = Files.createTempDirectory(shared, "test");
        dir = temp.resolve("raft");
    }

    @AfterAll
    static void awaitHosts() {
        Hosts.awaitClosed();
    }

    @AfterEach
    void closeHosts() {
        hosts.close();
    }

    @Test
    void commandsThatWaitShareAnEntryAndSeeEachOther() throws Exception {
        RoutedGroup group = (RoutedGroup) hosts.start(dir).group(0);
        List<Future<byte[]>> results = new ArrayList<>();
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            callers.execute(() -> group.submit(SCOPE, command("hold")));
            hosts.machine.holding.await();
            for (int i = 0; i < 16; i++) {
                results.add(callers.submit(() -> group.submit(SCOPE, command("a"))));
            }
            await(() -> group.proposer().waiting() == 16);
            hosts.machine.letGo.countDown();
        }
        assertThat(results.stream().map(result -> (int) result.resultNow()[0]))
                .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, 16).boxed().toList());
        assertThat(hosts.counted("entries")).isEqualTo(2);
        assertThat(hosts.counted("commands")).isEqualTo(17);
    }

    @Test
    void aRefusalLeavesNothingAndSparesItsNeighbours() throws IOException {
        Group group = hosts.start(dir).group(0);
        assertRefused(() -> Counters.submitAll(group, List.of(command("a"), command("refuse"), command("a"))),
                Refusal.PRECONDITION_FAILED, "As asked");
        assertThat(count(group, "refuse")).isZero();
        assertThat(count(group, "a")).isEqualTo(2);
        assertThat(group.takeChangedScopes()).containsExactly(SCOPE);
    }

    @Test
    void entriesAndCommandsAreBounded() throws IOException {
        Group group = hosts.start(dir).group(0);
        byte[] largest = command("a", Group.MAX_COMMAND_BYTES - 2);
        assertThat(Counters.submitAll(group, Collections.nCopies(6, largest))).hasSize(6);
        assertThat(hosts.counted("entries")).isEqualTo(3);
        assertThat(Counters.submitAll(group, Collections.nCopies(Entry.MAX_COMMANDS + 1, command("b", 510))))
                .hasSize(Entry.MAX_COMMANDS + 1);
        assertThat(hosts.counted("entries")).isEqualTo(5);
        assertRefused(() -> group.submit(SCOPE, command("a", Group.MAX_COMMAND_BYTES - 1)), Refusal.TOO_LARGE, "limit");
    }

    @Test
    void anEntryThatIsLoggedTwiceAppliesOnceEvenAcrossARestart() throws Exception {
        Entry entry = new Entry(0, new Session(new Id(9, 9), 1), 0,
                List.of(new Entry.Command(0, SCOPE, command("a")), new Entry.Command(1, SCOPE, command("refuse"))));
        RaftHost host = hosts.start(dir);
        byte[] first = outcomesOf(host, entry);
        assertThat(outcomesOf(host, entry)).isEqualTo(first);
        assertThat(hosts.machine.applied).hasValue(2);
        host.close();

        host = hosts.start(dir);
        assertThat(outcomesOf(host, entry)).isEqualTo(first);
        assertThat(hosts.machine.applied).hasValue(0);
        assertThat(count(host.group(0), "a")).isEqualTo(1);
    }

    @Test
    void aCommandWhoseLeaderStepsDownIsRetriedAndAppliedOnce() throws Exception {
        RaftHost host = hosts.start(dir);
        RaftServer.Division division = host.replica(0).division();
        CompletableFuture<byte[]> result = CompletableFuture
                .supplyAsync(() -> host.group(0).submit(SCOPE, command("hold")), task -> new Thread(task).start());
        hosts.machine.holding.await();
        division.getRaftServer().transferLeadership(new TransferLeadershipRequest(ClientId.randomId(),
                division.getId(), division.getMemberId().getGroupId(), 1, null, 60_000));
        await(() -> hosts.counted("retries") > 0);
        hosts.machine.letGo.countDown();

        assertThat(result.get()).containsExactly(1);
        assertThat(hosts.counted("entries")).isEqualTo(2);
        assertThat(hosts.machine.applied).hasValue(1);
    }

    @Test
    void aCrashReplaysTheLogAndACloseLeavesNothingToReplay() throws IOException {
        Group group = hosts.start(dir).group(0);
        for (int i = 0; i < 50; i++) {
            group.submit(SCOPE, command("a"));
        }
        Path image = crashImage(dir, temp.resolve("image"));
        Hosts.deleteTree(new GroupFiles(image, 0).database());

        RaftHost recovered = hosts.start(image);
        assertThat(hosts.machine.applied).hasValue(50);
        assertThat(recovered.group(0).submit(SCOPE, command("a"))).containsExactly(51);
        recovered.close();
        assertRefused(() -> recovered.group(0).submit(SCOPE, command("a")), Refusal.UNAVAILABLE, "shutting down");

        assertThat(count(hosts.start(image).group(0), "a")).isEqualTo(51);
        assertThat(hosts.counted("entries")).isZero();
    }

    @Test
    void checkpointsBoundTheLogAndTheReplay() throws Exception {
        RaftHost host = hosts.start(dir);
        int commands = (int) (2.5 * Checkpoints.DUE_WEIGHT / 100_000);
        for (int i = 0; i < commands; i++) {
            host.group(0).submit(SCOPE, command("a", 100_000));
        }
        await(() -> logBytes(dir) <= Checkpoints.DUE_WEIGHT + 2 * RatisSettings.SEGMENT_BYTES);
        assertThat(hosts.metrics.get("skerry.raft.flush").timer().count()).isPositive();
        host.close();
        assertThat(logBytes(dir)).isLessThanOrEqualTo(2 * RatisSettings.SEGMENT_BYTES);

        Path withoutRows = crashImage(dir, temp.resolve("image"));
        Hosts.deleteTree(new GroupFiles(withoutRows, 0).database());
        assertThatThrownBy(() -> hosts.start(withoutRows)).hasMessageContainingAll("is missing or empty", "purged");
        assertThat(count(hosts.start(dir).group(0), "a")).isEqualTo(commands);
    }

    @Test
    void anIdleGroupCheckpointsAndALaterCrashReplaysOnlyWhatFollows() throws Exception {
        Group group = hosts.start(dir).group(0);
        group.submit(SCOPE, command("a"));
        await(() -> hosts.metrics.get("skerry.raft.flushed.index").gauge().value() == hosts.metrics
                .get("skerry.raft.applied.index").gauge().value());
        group.submit(SCOPE, command("a"));

        assertThat(count(hosts.start(crashImage(dir, temp.resolve("image"))).group(0), "a")).isEqualTo(2);
        assertThat(hosts.machine.applied.get()).isLessThanOrEqualTo(1);
    }

    @Test
    void aMachineThatThrowsStopsTheReplicaAndTheEntryIsNeverSkipped() throws IOException {
        RaftHost host = hosts.start(dir);
        Group group = host.group(0);
        group.submit(SCOPE, command("a"));
        assertThat(host.problems()).isEmpty();

        assertRefused(() -> Counters.submitAll(group, List.of(command("a"), command("throw"))), Refusal.UNAVAILABLE,
                "cannot apply entry 2");
        assertRefused(() -> group.submit(SCOPE, command("a")), Refusal.UNAVAILABLE, "has stopped");
        assertThat(host.problems()).singleElement().asString().contains("group 0", "A bug in the machine");
        assertThat(host.running()).isFalse();
        assertThat(count(group, "a")).isEqualTo(1);
        host.close();
        assertThatThrownBy(() -> hosts.start(dir)).isInstanceOf(IOException.class)
                .hasMessageContaining("cannot apply entry 2");
    }

    @Test
    void anEntryOfANewerVersionIsRefusedByName() throws Exception {
        RaftHost host = hosts.start(dir);
        host.replica(0).propose(new byte[]{2, 0, 0}).get();
        assertThat(host.problems()).singleElement().asString().contains("log entry has format version 2");
        host.close();
        assertThatThrownBy(() -> hosts.start(dir)).hasMessageContainingAll("format version 2", "newer Skerry");
    }

    @Test
    void anotherVoterAnOldBootAndAnUnknownGroupAreRefused() throws IOException {
        hosts.start(dir).group(0).submit(SCOPE, command("a"));
        Path image = crashImage(dir, temp.resolve("image"));
        hosts.node = Id.random();
        assertThatThrownBy(() -> hosts.start(image)).hasMessageContaining("belongs to another node");
        hosts.node = Hosts.NODE;
        Path stray = Files.createDirectory(GroupFiles.logs(image).resolve(new UUID(2, 2).toString()));
        assertThatThrownBy(() -> hosts.start(image)).hasMessageContaining("no group that this node knows");
        Files.delete(stray);
        hosts.boot = 0;
        assertThatThrownBy(() -> hosts.start(image)).hasMessageContaining("boot number is 1");
    }

    @Test
    void aFullDiskSpendsTheBallastThenRefusesAndRecoversWithoutARestart() throws Exception {
        Path ballast = dir.resolve("ballast");
        AtomicLong room = new AtomicLong(1L << 40);
        hosts.disk = intercept("freeBytes", _ -> Math.max(0, room.get() - ballast.toFile().length()));
        RaftHost host = hosts.start(dir);
        Group group = host.group(0);
        await(() -> ballast.toFile().length() == Ballast.BYTES);

        room.set(Ballast.BYTES);
        group.submit(SCOPE, command("a"));
        assertThat(ballast).doesNotExist();
        assertThat(host.problems()).isEmpty();

        room.set(Ballast.FLOOR_BYTES - 1);
        assertRefused(() -> group.submit(SCOPE, command("a")), Refusal.OUT_OF_SPACE, "full");
        assertThat(host.problems()).singleElement().asString().contains("is full");
        assertThat(host.running()).isTrue();
        assertThat(count(group, "a")).isEqualTo(1);

        room.set(1L << 40);
        assertThat(group.submit(SCOPE, command("a"))).containsExactly(2);
        await(() -> ballast.toFile().length() == Ballast.BYTES);
        host.close();

        room.set(Ballast.BYTES);
        assertThat(hosts.start(dir).group(0).submit(SCOPE, command("a"))).containsExactly(3);
    }

    @Test
    void nothingInANewSegmentIsAcknowledgedUntilItsNameIsDurable() throws IOException {
        GroupFiles files = new GroupFiles(dir, 0);
        Set<Path> durable = ConcurrentHashMap.newKeySet();
        AtomicBoolean failing = new AtomicBoolean();
        hosts.disk = intercept("syncDirectory", path -> {
            if (path.equals(files.segments())) {
                if (failing.get()) {
                    throw new IOException("Input/output error");
                }
                files.listSegments(Disk.LOCAL).forEach(segment -> durable.add(segment.file()));
            }
            return null;
        });
        RaftHost host = hosts.start(dir);
        Group group = host.group(0);
        while (files.listSegments(Disk.LOCAL).size() < 3) {
            group.submit(SCOPE, command("a", 200_000));
            assertThat(durable).contains(files.listSegments(Disk.LOCAL).getLast().file());
        }

        failing.set(true);
        assertRefused(() -> Counters.submitAll(group, Collections.nCopies(30, command("a", 200_000))),
                Refusal.UNAVAILABLE,
                "Input/output error");
        assertThat(host.problems()).singleElement().asString().contains("has stopped");
    }

    @Test
    void theBallastIsHeldUntilAFastWriterHasFilledTheDisk() throws IOException {
        Path file = Files.write(Files.createDirectory(dir).resolve("ballast"), new byte[1]);
        AtomicLong free = new AtomicLong(Ballast.LOW_BYTES);
        Disk filling = intercept("freeBytes", _ -> Files.exists(file)
                ? free.updateAndGet(bytes -> Math.max(0, bytes - (16 << 20)))
                : Ballast.BYTES);
        RaftHost.makeRoom(filling, dir);
        assertThat(file).doesNotExist();
        assertThat(free).hasValue(0);
    }

    interface PathCall {
        Object answer(Path path) throws IOException;
    }

    /** The real disk, but for one method. */
    static Disk intercept(String name, PathCall call) {
        return (Disk) Proxy.newProxyInstance(Disk.class.getClassLoader(), new Class<?>[]{Disk.class},
                (_, method, arguments) -> method.getName().equals(name)
                        ? call.answer((Path) arguments[0])
                        : method.invoke(Disk.LOCAL, arguments));
    }

    private static long logBytes(Path dir) throws IOException {
        return new GroupFiles(dir, 0).listSegments(Disk.LOCAL).stream()
                .mapToLong(segment -> segment.file().toFile().length()).sum();
    }

    private static byte[] outcomesOf(RaftHost host, Entry entry) {
        Decoder answer = new Decoder(Outcome.read(host.replica(0).propose(entry.encode()).join().decoder()).get());
        assertThat(answer.number()).isEqualTo(host.replica(0).appliedIndex());
        return answer.rest();
    }
}
