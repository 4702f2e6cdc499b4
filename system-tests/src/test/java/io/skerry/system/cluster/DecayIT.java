package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every piece on one node decays before any read or scrub has met it. */
class DecayIT extends ClusterTest {
    private static final String BUCKET = "decayed";
    private static final int OBJECTS = 400;

    @Test
    void fewerCopiesNeverCostTheLastGoodOne() throws Exception {
        List<Member> nodes = cluster.newNodes(2);
        cluster.form(nodes);
        Ledger ledger = newLedger(BUCKET);
        ledger.fill(OBJECTS, "16KiB", 8);
        cluster.awaitHealthy();
        decay(nodes.getLast().data().resolve("device/segments/00000001.seg"));

        cluster.skerry("bucket", "set", BUCKET, "--protection", "copies:1").ok();

        assertThat(bucket(cluster.awaitHealthy(), BUCKET).dataSurvives()).isZero();
        assertThat(nodes.getLast().metric("skerry_repair_bytes_total")).isPositive();
        ledger.audit();
    }

    private static void decay(Path segment) throws IOException {
        assertThat(segment).isNotEmptyFile();
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            for (long offset = 1000; offset < file.length(); offset += 4096) {
                file.seek(offset);
                int damaged = file.read() ^ 1;
                file.seek(offset);
                file.write(damaged);
            }
        }
    }
}
