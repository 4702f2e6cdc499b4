package io.skerry.system.cluster;

import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BucketSettings;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Protection;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.client.ClientOptions;
import io.skerry.client.SkerryClient;
import io.skerry.system.history.Workload;
import io.skerry.system.process.GoProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Clients of all protocols work on the same keys while faults strike, and tools/histories judges what they saw.
 * {@code -Dminutes} makes it long and adds the slow faults, and {@code -Dnodes} sets the size of the cluster. A seed
 * repeats the choices but not the timing. The history and any picture of a violation stay beside the nodes' logs.
 */
class NemesisIT extends ClusterTest {
    private static final int MINUTES = Integer.getInteger("minutes", 0);
    private static final int NODES = Integer.getInteger("nodes", 3);
    private static final Map<String, BucketSettings> BUCKETS = new TreeMap<>(Map.of("copied", BucketSettings.DEFAULT,
            "coded", BucketSettings.DEFAULT.withProtection(Protection.coded(2, NODES < 5 ? 1 : 2))));

    private Fleet fleet;

    /** Only now, since the report of a failure asks the nodes. */
    @AfterEach
    void scrapMachines() throws IOException {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void whatClientsSeeUnderFaultsIsLinearizableAndNothingIsLost() throws Exception {
        Random random = seeded();
        String judge = GoProgram.build("histories");
        Path history = logs.resolve("history.jsonl");
        fleet = new Fleet(user, cluster);
        fleet.form(NODES);
        createBuckets();

        String summary;
        try (Workload workload = new Workload(List.copyOf(BUCKETS.keySet()),
                cluster.running().stream().map(Member::endpoint).toList(), history)) {
            workload.start(fleet.gateways(), random.nextLong());
            Nemesis nemesis = new Nemesis(cluster, fleet, workload, random, Duration.ofSeconds(MINUTES > 0 ? 10 : 4));
            nemesis.run(MINUTES > 0 ? EnumSet.allOf(Nemesis.Fault.class) : Nemesis.QUICK, Duration.ofMinutes(MINUTES));
            workload.stop();
            workload.readEverything(random);
            workload.assertNoSurprise();
            summary = workload.summary() + " under " + nemesis.counts();
        }
        String verdict = user.run(judge, history.toString()).ok().strip();
        Journal.note("NEMESIS on %d nodes: %s; %s; %d bytes scrubbed", NODES, summary, verdict, scrub());
    }

    private void createBuckets() {
        try (SkerryClient client = new SkerryClient(List.of(cluster.running().getFirst().endpoint()), ROOT,
                ClientOptions.DEFAULT)) {
            BUCKETS.forEach((name, settings) -> {
                client.buckets().create(name, settings);
                client.admin()
                        .addExport(new Export(name, Subnet.parse(fleet.network.clientAddress()), false, false, true));
            });
        }
    }

    /** Returns how many bytes it found sound. */
    private long scrub() throws Exception {
        cluster.awaitHealthy();
        long number = fleet.insist("a scrub starts", Admin::startScrub);
        ClusterStatus status = cluster.awaitStatus("the scrub is over",
                seen -> seen.healthy() && seen.scrub().number() >= number && seen.scrub().finished());
        assertThat(status.scrub().damagedPieces()).as("damaged pieces").isZero();
        assertThat(status.scrub().skippedPieces()).as("pieces that were out of reach").isZero();
        assertThat(status.scrub().checkedBytes()).isPositive();
        return status.scrub().checkedBytes();
    }
}
