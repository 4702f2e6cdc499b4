package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketStatus;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** One node that holds {@code -Dobjects} objects grows to three, and is then lost. */
class GrowthIT extends ClusterTest {
    private static final int OBJECTS = Integer.getInteger("objects", 10_000);
    private static final double MIB = 1 << 20;

    @Test
    void onceHealthyTheClusterNoLongerNeedsItsFirstNode() throws Exception {
        Member first = cluster.newNode();
        cluster.start(first);
        Ledger ledger = newLedger("grown");
        ledger.fill(OBJECTS, "8KiB", 32);

        Instant start = Instant.now();
        cluster.start(cluster.newNode());
        cluster.start(cluster.newNode());
        BucketStatus grown = bucket(cluster.awaitHealthy(Cluster.PATIENCE.plusSeconds(OBJECTS / 100)), "grown");
        printRepairRate(Duration.between(start, Instant.now()));
        assertThat(grown.dataSurvives()).isEqualTo(2);
        assertThat(grown.metadataSurvives()).isEqualTo(1);

        first.kill();
        delete(first.data());
        ledger.fill(500, "8KiB", 8);
        ledger.audit();
    }

    private void printRepairRate(Duration took) throws Exception {
        double bytes = cluster.metric("skerry_repair_bytes_total");
        double chunks = cluster.metric("skerry_repair_chunks_total");
        double seconds = took.toMillis() / 1000.0;
        Journal.note("REPAIR of %d objects, from the first join until healthy: %.1f s, %.0f MiB, %.1f MiB/s, "
                + "%.0f chunks/s", OBJECTS, seconds, bytes / MIB, bytes / MIB / seconds, chunks / seconds);
        assertThat(bytes).as("bytes written by repair").isGreaterThanOrEqualTo(2.0 * OBJECTS * 8192);
    }
}
