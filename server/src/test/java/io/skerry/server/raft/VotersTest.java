package io.skerry.server.raft;

import static io.skerry.server.raft.Counters.command;
import static io.skerry.server.raft.Hosts.await;

import io.skerry.server.raft.Voters.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test {@link Voters}, not yet started. */
abstract class VotersTest {
    @TempDir
    static Path shared;
    Voters voters;

    /** Set by a test that writes in the background. */
    Ledger ledger;

    @BeforeEach
    final void prepare() throws IOException {
        voters = new Voters(Files.createTempDirectory(shared, "test"));
    }

    @AfterAll
    static void awaitHosts() {
        Hosts.awaitClosed();
    }

    @AfterEach
    final void close() {
        if (ledger != null) {
            ledger.abandon();
        }
        voters.close();
    }

    static void writeUntilPurged(Node leader, long index) throws Exception {
        Replica replica = leader.host.replica(0);
        writePadded(leader, LogPurge.BYTES_FOR_THE_ABSENT + 2 * RatisSettings.SEGMENT_BYTES);
        replica.checkpoint();
        await(() -> {
            replica.purgeAgain();
            return replica.division().getRaftLog().getStartIndex() > index;
        });
    }

    static void writePadded(Node node, long bytes) {
        Counters.submitAll(node.group(), Collections.nCopies((int) (bytes / 200_000) + 1, command("padded", 200_000)));
    }

    static <T> Future<T> async(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread.startVirtualThread(task);
        return task;
    }
}
