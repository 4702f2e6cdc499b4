package io.skerry.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills each change at every one of its steps. The next start must find the replica as it was, or the change made. */
class ReplicaFolderTest {
    private static final String OLD = "old rows, term 1, marked";

    @TempDir
    Path root;

    private interface Change {
        void make(ReplicaFolder folder) throws IOException;
    }

    @Test
    void anInstallIsAllOrNothing() throws IOException {
        LogEntryProto last = LogEntryProto.newBuilder().setTerm(2).setIndex(9).build();
        assertThat(outcomesOf(folder -> folder.install(new RatisFiles.Ballot(2, ""), last))).containsExactly(OLD,
                "new rows, term 2, marked");
    }

    @Test
    void aDropIsAllOrNothing() throws IOException {
        assertThat(outcomesOf(ReplicaFolder::drop)).containsExactly(OLD, "none");
    }

    @Test
    void settingAsideIsAllOrNothing() throws IOException {
        assertThat(outcomesOf(ReplicaFolder::setAside)).containsExactly(OLD, "lost, old rows kept");
    }

    private Set<String> outcomesOf(Change change) throws IOException {
        Set<String> outcomes = new LinkedHashSet<>();
        boolean made = false;
        for (int steps = 0; !made; steps++) {
            Path dir = root.resolve(Integer.toString(steps));
            GroupFiles files = new GroupFiles(dir, 0);
            Files.writeString(Files.createDirectories(files.database()).resolve("rows"), "old rows");
            Files.writeString(Files.createDirectories(files.incomingDatabase()).resolve("rows"), "new rows");
            Files.writeString(Files.createDirectories(files.segments()).resolve("raft-meta"), "term=1\nvotedFor=\n");
            Files.createFile(files.marker());
            try {
                change.make(new ReplicaFolder(failingAfter(steps), files, Hosts.NODE));
                made = true;
            } catch (IOException e) {
                assertThat(e).hasMessage("Killed");
            }
            assertThat(ReplicaFolder.groupsIn(Disk.LOCAL, dir)).isSubsetOf(0);
            ReplicaFolder folder = new ReplicaFolder(Disk.LOCAL, files, Hosts.NODE);
            folder.finishChanges();
            assertThat(files.incomingDatabase()).doesNotExist();
            outcomes.add(describe(folder, files));
        }
        return outcomes;
    }

    private static String describe(ReplicaFolder folder, GroupFiles files) throws IOException {
        if (folder.exists()) {
            return Files.readString(files.database().resolve("rows")) + ", term "
                    + RatisFiles.readBallot(Disk.LOCAL, files.segments()).term()
                    + (Files.exists(files.marker()) && !folder.isLost() ? ", marked" : "");
        }
        Path kept = GroupFiles.suffixed(files.database(), "damaged").resolve("rows");
        return folder.isLost() ? "lost, " + Files.readString(kept) + " kept" : "none";
    }

    private static Disk failingAfter(int steps) {
        AtomicInteger left = new AtomicInteger(steps);
        return (Disk) Proxy.newProxyInstance(Disk.class.getClassLoader(), new Class<?>[]{Disk.class},
                (_, method, arguments) -> {
                    if (left.getAndDecrement() <= 0) {
                        throw new IOException("Killed");
                    }
                    return method.invoke(Disk.LOCAL, arguments);
                });
    }
}
