package io.skerry.system.cluster;

import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.skerry.api.DeviceClass;
import io.skerry.api.DeviceStatus;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Six nodes of two devices each hold a 4+2 bucket, and lose bits, devices and nodes. */
class ErasureIT extends ClusterTest {
    private static final String BUCKET = "coded";
    private static final String REPAIRED_BYTES = "skerry_repair_bytes_total";
    private static final int FLIPS_A_NODE = 3;

    private Random random;
    private Ledger ledger;

    @Test
    void anyTwoPiecesMayBeLostAndAreRebuiltUnattended() throws Exception {
        random = seeded();
        List<Member> nodes = cluster.newNodes(6);
        for (Member node : nodes) {
            node.withDevice(DeviceClass.BULK).withDevice(DeviceClass.BULK);
        }
        cluster.form(nodes);
        cluster.skerry("bucket", "create", BUCKET, "--protection", "ec:4+2", "--class", "bulk").ok();
        ledger = newLedger(BUCKET);
        ledger.fill(16, "16MiB", 2);
        assertThat(bucket(cluster.awaitHealthy(), BUCKET).survives()).isEqualTo(2);
        assertLittleOverhead(nodes);

        Collections.shuffle(nodes, random);
        List<Member> decayed = nodes.subList(0, 2);
        List<Member> halved = nodes.subList(2, 4);
        List<Member> untouched = nodes.subList(4, 6);
        flipBitsAndScrub(decayed);
        deleteADeviceOfEach(halved);
        // Without the untouched nodes, a read needs every piece that was rebuilt above.
        for (List<Member> pair : List.of(untouched, decayed, halved)) {
            killAndRestart(pair);
        }
        ledger.audit();
    }

    private void assertLittleOverhead(List<Member> nodes) throws IOException {
        long stored = 0;
        for (Member node : nodes) {
            // Each device holds a fixed reserve back for a full disk, whatever it stores.
            stored += files(node).stream().filter(file -> !file.endsWith("ballast"))
                    .mapToLong(file -> file.toFile().length()).sum();
        }
        double ratio = (double) stored / ledger.bytes();
        Journal.note("SPACE: the devices hold %.4f times the data", ratio);
        assertThat(ratio).isBetween(1.5, 1.55);
    }

    private void flipBitsAndScrub(List<Member> nodes) throws Exception {
        for (Member node : nodes) {
            flipBits(files(node).stream().filter(file -> file.toString().endsWith(".seg"))
                    .max(Comparator.comparingLong(file -> file.toFile().length())).orElseThrow());
        }
        // A flip may land in a header, which a read does not need.
        assertThat(scrub().get("damagedPieces").getAsInt()).isBetween(FLIPS_A_NODE + 1, nodes.size() * FLIPS_A_NODE);
        cluster.awaitHealthy();
        assertThat(scrub().get("damagedPieces").getAsInt()).isZero();
    }

    /** Far enough apart to be in different pieces. */
    private void flipBits(Path segment) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
            long stride = file.length() / FLIPS_A_NODE;
            for (int flip = 0; flip < FLIPS_A_NODE; flip++) {
                long offset = flip * stride + random.nextLong(stride / 2);
                file.seek(offset);
                int damaged = file.read() ^ (1 << random.nextInt(Byte.SIZE));
                file.seek(offset);
                file.write(damaged);
                Journal.note("flipped a bit at %d of %s", offset, segment);
            }
        }
    }

    private JsonObject scrub() throws Exception {
        JsonObject report = cluster.skerry("scrub", "--json").json().getAsJsonObject();
        Journal.note("scrubbed: %s", report);
        assertThat(report.get("finished").getAsBoolean()).isTrue();
        assertThat(report.get("skippedPieces").getAsLong()).isZero();
        assertThat(report.get("checkedBytes").getAsLong()).isGreaterThan(ledger.bytes() * 7 / 5);
        return report;
    }

    private void deleteADeviceOfEach(List<Member> nodes) throws Exception {
        double repairedBefore = cluster.metric(REPAIRED_BYTES);
        Instant start = Instant.now();
        for (Member node : nodes) {
            delete(node.devices().get(random.nextInt(2)));
        }
        cluster.awaitStatus("both devices are out of service", status -> nodes.stream()
                .allMatch(node -> node.in(status).devices().stream().filter(DeviceStatus::inService).count() == 1));
        assertThat(bucket(cluster.awaitHealthy(), BUCKET).survives()).isEqualTo(2);
        Journal.note("REPAIR of two devices, from their loss until healthy: %.0f MiB in %d ms",
                (cluster.metric(REPAIRED_BYTES) - repairedBefore) / (1 << 20),
                Duration.between(start, Instant.now()).toMillis());
    }

    private void killAndRestart(List<Member> pair) throws Exception {
        pair.forEach(Member::kill);
        Journal.note("killed %s", pair);
        ledger.fill(4, "5MiB", 2);
        ledger.fill(20, "8KiB", 4);
        ledger.audit();
        cluster.start(pair);
        assertThat(bucket(cluster.awaitHealthy(), BUCKET).survives()).isEqualTo(2);
    }

    private static List<Path> files(Member node) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path device : node.devices()) {
            try (Stream<Path> all = Files.walk(device)) {
                all.filter(Files::isRegularFile).forEach(files::add);
            }
        }
        return files;
    }
}
