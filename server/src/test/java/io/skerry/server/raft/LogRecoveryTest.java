package io.skerry.server.raft;

import static io.skerry.server.raft.Counters.SCOPE;
import static io.skerry.server.raft.Counters.command;
import static io.skerry.server.raft.Counters.count;
import static io.skerry.server.raft.Hosts.crashImage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Decoder;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.disk.FaultyDisk;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Damages copies of one crashed node. Its first life left a closed segment (indexes 0 to 3) and a flushed database, and
 * its second an open segment (4 to 12). Indexes 0 and 4 are Ratis's own, and each of the others counts "a".
 */
class LogRecoveryTest {
    private static final long SEED = Seeds.next("LogRecoveryTest");
    private static final int FLUSHED = 3;
    private static final int FIRST_OPEN = 4;
    private static final int LAST = 12;
    private static final int COMMANDS = 11;

    private static Path crashed;
    private static byte[] intact;

    /** Where each entry of the open segment ends, by index. */
    private static final int[] ENDS = new int[LAST + 1];

    @TempDir
    static Path shared;

    private Path temp;

    private final Random random = new Random(SEED);
    private final Hosts hosts = new Hosts();
    private GroupFiles files;
    private Path open;
    private Path closed;

    @BeforeAll
    static void crashANode() throws IOException {
        try (Hosts lives = new Hosts()) {
            Path live = shared.resolve("live");
            try (RaftHost first = lives.start(live)) {
                IntStream.range(0, 3).forEach(_ -> first.group(0).submit(SCOPE, command("a", 700)));
            }
            Path flushed = crashImage(new GroupFiles(live, 0).database(), shared.resolve("flushed"));
            Group second = lives.start(live).group(0);
            IntStream.range(3, COMMANDS).forEach(_ -> second.submit(SCOPE, command("a", 700)));
            crashed = crashImage(live, shared.resolve("crashed"));
            // Whether or not an idle checkpoint has come since.
            Hosts.deleteTree(new GroupFiles(crashed, 0).database());
            Files.move(flushed, new GroupFiles(crashed, 0).database());
        }
        byte[] whole = Files.readAllBytes(new GroupFiles(crashed, 0).segments().resolve("log_inprogress_4"));
        ByteBuffer records = ByteBuffer.wrap(whole).position(8);
        for (int index = FIRST_OPEN; index <= LAST; index++) {
            int length = new Decoder(whole, records.position()).count();
            ENDS[index] = records.position(records.position() + (length < 128 ? 1 : 2) + length + 4).position();
        }
        intact = Arrays.copyOf(whole, ENDS[LAST] + 8192);
    }

    @BeforeEach
    void copy() throws IOException {
        temp = Files.createTempDirectory(shared, "test");
        files = new GroupFiles(crashImage(crashed, temp.resolve("node")), 0);
        open = files.segments().resolve("log_inprogress_4");
        closed = files.segments().resolve("log_0-3");
        hosts.boot = 2;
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
    void anyTearOfTheLastWriteCostsOnlyThatWrite() throws IOException {
        for (int round = 0; round < 100; round++) {
            Files.write(open, torn(round));
            recover(FLUSHED);
            assertThat(open).hasBinaryContent(Arrays.copyOf(intact, ENDS[LAST - 1]));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aNodeStartsAfterATearAndAgainAfterTheNextCrash(int kind) throws IOException {
        Files.write(open, torn(kind));
        assertThat(hosts.start(files.root()).group(0).submit(SCOPE, command("a"))).containsExactly(COMMANDS);
        assertThat(hosts.counted("torn.tails")).isEqualTo(1);
        assertThat(files.tornTails()).isNotEmptyDirectory();

        assertThat(count(hosts.start(crashImage(files.root(), temp.resolve("again"))).group(0), "a"))
                .isEqualTo(COMMANDS);
        assertThat(hosts.counted("torn.tails")).isZero();
    }

    @Test
    void anEntryWhoseSyncFailedIsWrittenAgainBeforeItIsKept() throws IOException {
        Files.write(open, Arrays.copyOf(intact, ENDS[LAST - 1]));
        FaultyDisk disk = new FaultyDisk(SEED);
        try (DiskFile file = disk.openForWriting(open)) {
            file.write(ByteBuffer.wrap(intact, ENDS[LAST - 1], ENDS[LAST] - ENDS[LAST - 1]), ENDS[LAST - 1]);
            disk.failNextSync();
            assertThatThrownBy(file::sync).isInstanceOf(IOException.class);
        }

        new LogRecovery(disk, files, FLUSHED, new SimpleMeterRegistry().counter("torn")).run();
        disk.cutPower();

        assertThat(open).hasBinaryContent(Arrays.copyOf(intact, ENDS[LAST]));
    }

    @Test
    void strayBytesAfterTheTerminatorAreCutAndCostNothing() throws IOException {
        byte[] bytes = intact.clone();
        bytes[ENDS[LAST] + 1 + random.nextInt(8000)] = 42;
        Files.write(open, bytes);
        assertThat(count(hosts.start(files.root()).group(0), "a")).isEqualTo(COMMANDS);
        assertThat(hosts.counted("torn.tails")).isEqualTo(1);
    }

    @Test
    void aFlippedBitInAnEntryThatALaterOneVouchesForIsRefusedAndLeftAlone() throws IOException {
        for (int round = 0; round < 300; round++) {
            int index = random.nextInt(FIRST_OPEN, LAST);
            int start = index == FIRST_OPEN ? 0 : ENDS[index - 1];
            // Every other round aims at the length, or at the segment's header.
            byte[] bytes = flipped(intact, start, round % 2 == 0 ? start + 2 : ENDS[index]);
            Files.write(open, bytes);
            assertThatThrownBy(() -> recover(FLUSHED)).hasMessageContainingAll(open.toString(), "index " + index + ",");
            assertThat(open).hasBinaryContent(bytes);
        }
        assertThatThrownBy(() -> hosts.start(files.root())).hasMessageContainingAll(open.toString(), "acknowledged");
    }

    @Test
    void damageToTheLastEntryIsRefusedOnceTheDatabaseHoldsIt() throws IOException {
        for (int kind = 0; kind < 4; kind++) {
            Files.write(open, torn(kind));
            assertThatThrownBy(() -> recover(LAST)).hasMessageContainingAll(open.toString(), "index 12,");
        }
        Files.write(open, Arrays.copyOf(intact, ENDS[7]));
        assertThatThrownBy(() -> recover(LAST)).hasMessageContaining("index 8,");
        Files.delete(open);
        assertThatThrownBy(() -> recover(LAST)).hasMessageContaining("index 4,");
    }

    @Test
    void anyDamageToAClosedSegmentIsRefused() throws IOException {
        byte[] sound = Files.readAllBytes(closed);
        for (int round = 0; round < 100; round++) {
            Files.write(closed, round % 2 == 0
                    ? flipped(sound, 0, sound.length)
                    : Arrays.copyOf(sound, random.nextInt(sound.length)));
            assertThatThrownBy(() -> recover(-1)).hasMessageContaining(closed.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"term=0\nvotedFor=\n", "term=9\nvotedFor=", "term=9\nvotedFor=0x\n"})
    void aTermOrVoteThatCannotBeRightIsRefused(String content) throws IOException {
        Files.writeString(files.segments().resolve("raft-meta"), content);
        assertThatThrownBy(() -> hosts.start(files.root())).hasMessageContaining("a term and a vote");
    }

    @Test
    void aMissingLogIsRefusedWithOrWithoutItsDatabase() throws IOException {
        Hosts.deleteTree(files.log());
        assertThatThrownBy(() -> hosts.start(files.root())).hasMessageContainingAll("is missing", "index 3");
        Hosts.deleteTree(files.database());
        assertThatThrownBy(() -> hosts.start(files.root())).hasMessageContaining("is missing");
    }

    @Test
    void aDatabaseBehindAPurgedLogIsRefused() throws IOException {
        Files.delete(closed);
        assertThatThrownBy(() -> recover(2)).hasMessageContainingAll("ends at index 2", "purged up to index 3");
    }

    @Test
    void aGapIsRefusedUnlessItIsWhatAPurgeLeft() throws IOException {
        Path early = Files.move(closed, closed.resolveSibling("log_0-1"));
        assertThatThrownBy(() -> recover(1)).hasMessageContaining("should start at index 2");
        recover(FIRST_OPEN);
        assertThat(early).doesNotExist();
    }

    @Test
    void aRollThatAPowerCutLeftHalfDoneIsFinished() throws IOException {
        Files.move(closed, closed.resolveSibling("log_inprogress_0"));
        Files.write(open, new byte[4096]);
        assertThat(count(hosts.start(files.root()).group(0), "a")).isEqualTo(3);
    }

    @Test
    void aLostQuorumIsNotRecoveredFromEntriesThatWereCutOff() throws IOException {
        Files.move(open, open.resolveSibling("log_4-" + (LAST - 2)));
        Remnant remnant = Remnant.in(Disk.LOCAL, files.root(), Hosts.NODE, Assertions::fail).getFirst();
        try (Database rows = remnant.revive(temp.resolve("revived"), Hosts.NODE, new Counters())) {
            assertThat(count(rows, "a")).isEqualTo(COMMANDS - 2);
        }
    }

    @Test
    void anInterruptedFirstStartIsBegunAgain() throws IOException {
        Hosts.deleteTree(files.database());
        for (Path file : List.of(files.marker(), open, closed, files.segments().resolve("raft-meta.conf"))) {
            Files.delete(file);
        }
        assertThat(hosts.start(files.root()).group(0).submit(SCOPE, command("a"))).containsExactly(1);
    }

    @Test
    void onlyTheLatestTailsAreKept() throws IOException {
        for (int index = FIRST_OPEN + 1; index <= LAST; index++) {
            Files.write(open, Arrays.copyOf(intact, ENDS[index] - 1));
            recover(FLUSHED);
        }
        assertThat(Disk.LOCAL.list(files.tornTails())).hasSize(LogRecovery.KEPT_TAILS)
                .contains("0000000000000000012");
    }

    /** The last entry with its end cut off, its end zeroed, its start zeroed, or a bit flipped. */
    private byte[] torn(int kind) {
        int start = ENDS[LAST - 1];
        int at = random.nextInt(start + 1, ENDS[LAST] - 4);
        byte[] bytes = intact.clone();
        switch (kind % 4) {
            case 0 -> bytes = Arrays.copyOf(bytes, at);
            case 1 -> Arrays.fill(bytes, at, ENDS[LAST], (byte) 0);
            case 2 -> Arrays.fill(bytes, start, at, (byte) 0);
            default -> bytes = flipped(bytes, start, ENDS[LAST]);
        }
        return bytes;
    }

    private byte[] flipped(byte[] sound, int from, int until) {
        byte[] bytes = sound.clone();
        bytes[random.nextInt(from, until)] ^= (byte) (1 << random.nextInt(8));
        return bytes;
    }

    private void recover(long applied) throws IOException {
        new LogRecovery(Disk.LOCAL, files, applied, new SimpleMeterRegistry().counter("torn")).run();
    }
}
