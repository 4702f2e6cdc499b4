package io.skerry.system.process;

import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kills a node while it takes writes, {@code -Dkills} times, and reads back every byte that it acknowledged. */
@Tag("slow")
class CrashIT extends SandboxedTest {
    /** A kill comes after a random number of acknowledgements below {@code mostPuts}, which bounds the disk used. */
    private record Load(String size, int connections, int mostPuts) {}

    private static final List<Load> LOADS = List.of(
            new Load("1KiB", 16, 8000), new Load("64KiB", 16, 3000), new Load("9MiB", 4, 30));

    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void nothingAcknowledgedIsLost() throws Exception {
        Random random = seeded();
        S3load s3load = new S3load(user, "crashed");
        int kills = Integer.getInteger("kills", 9);
        Path all = Files.createFile(user.path("all"));
        RunningNode node = user.withKey(ROOT).server();
        for (int round = 0; round < kills; round++) {
            Load load = LOADS.get(round % LOADS.size());
            Path ledger = Files.createFile(user.path("ledger-" + round));
            Child writer = s3load.startWriting(List.of(node.s3Url()), ledger, "-size=" + load.size(),
                    "-c=" + load.connections(), "-duration=2m");
            int puts = 1 + random.nextInt(load.mostPuts());
            while (Files.readAllLines(ledger).size() < puts) {
                assertThat(writer.process().waitFor(10, TimeUnit.MILLISECONDS)).as("the load ended early").isFalse();
            }
            assertThat(writer.err()).as("failures before the kill").isEmpty();
            node.child().kill();

            if (random.nextInt(3) == 0) { // and once more, during recovery
                Child recovering = user.withKey(ROOT).startServer();
                assertThat(recovering.process().waitFor(random.nextInt(2000), TimeUnit.MILLISECONDS))
                        .as("recovery ended: %s", recovering.err()).isFalse();
                recovering.kill();
            }
            node = user.withKey(ROOT).server();
            writer.kill(); // only now, so that it has recorded the very last acknowledgements
            s3load.audit(List.of(node.s3Url()), ledger);
            Files.write(all, Files.readAllBytes(ledger), StandardOpenOption.APPEND);
        }
        System.out.println(kills + " kills: " + s3load.audit(List.of(node.s3Url()), all));
    }
}
