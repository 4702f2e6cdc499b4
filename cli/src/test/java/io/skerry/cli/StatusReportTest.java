package io.skerry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStatus;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Limits;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import io.skerry.api.ScrubStatus;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatusReportTest {
    private static final ScrubStatus HALF_SCRUBBED = new ScrubStatus(7, Instant.EPOCH, false, 0.5, 3 << 20, 2, 0);

    @Test
    void theLargestClusterFitsOnAFewScreensWithWhatIsWrongOnTop() {
        List<NodeStatus> nodes = IntStream.range(0, Limits.NODES).mapToObj(n -> node(n, n != 917)).toList();
        List<BucketStatus> buckets = IntStream.range(0, Limits.BUCKETS).mapToObj(n -> switch (n) {
            case 9000 -> new BucketStatus("weak", BucketSettings.DEFAULT, 3, 0, 0, 1, 0.999, 1234);
            case 9500 -> new BucketStatus("wandering", BucketSettings.DEFAULT, 3, 5, 2, 2, 1, 0);
            default -> new BucketStatus("bucket-" + n, BucketSettings.DEFAULT, 1, 0, 2, 2, 1, 0);
        }).toList();
        StatusReport report = new StatusReport(new ClusterStatus("c", nodes, List.of(), buckets, HALF_SCRUBBED,
                Collections.nCopies(500, "Something\nis wrong.")));

        String brief = report.format(false);
        assertThat(brief.lines().count()).isLessThan(80);
        assertThat(brief).contains("999 of 1000 up. Down: host917:9002.", "cannot spare a node: weak.",
                "1 bucket, 99% done. 1,234 chunks", "wandering from shard 3 to 5",
                "50% done: 3.0 MiB checked, 2 damaged",
                "480 more problems", "980 more nodes", "9,980 more buckets")
                .containsPattern("FREE\nid917 .* down ")
                .containsPattern("WAY\nweak .* 0 nodes \\(data 0, metadata 1\\).*\nwandering .* moving to shard 5\n");
        assertThat(report.format(true)).contains("bucket-9999", "host999:9002").doesNotContain("see --all");
    }

    @Test
    void aBucketWithoutAQuorumIsNotSaidToSurviveAnything() {
        BucketStatus bucket = new BucketStatus("photos", BucketSettings.DEFAULT, 1, 0, 2, -1, 1, 0);
        ClusterStatus status = new ClusterStatus("c", List.of(node(1, true)), List.of(), List.of(bucket), HALF_SCRUBBED,
                List.of("Shard 1 has no quorum."));
        assertThat(new StatusReport(status).format(false)).contains("not healthy", "out of reach", "no quorum now")
                .doesNotContain("survives the loss", "-1");
    }

    private static NodeStatus node(int number, boolean up) {
        return new NodeStatus("id" + number, "host" + number + ":9002", "zone", up, NodeState.ACTIVE, 0, 0, List.of());
    }
}
