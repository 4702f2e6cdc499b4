package io.skerry.server.node;

import static io.skerry.server.node.TestNode.BUCKET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.file.Export;
import io.skerry.api.file.Lease;
import io.skerry.api.file.Subnet;
import io.skerry.api.gateway.Exported;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What NFS clients need to find again after a node's restart. */
class FileStateTest {
    @Test
    void exportsHandlesAndLeasesOutliveARestart(@TempDir Path data) throws Exception {
        Export export = new Export(BUCKET, Subnet.parse("10.0.0.0/8"), false, true, false);
        byte[] handleKey;
        long volume;
        try (TestNode node = new TestNode(TestNode.config(data))) {
            node.store.admin().addExport(export);
            handleKey = node.node.fileHost().handleKey();
            volume = node.node.fileHost().find(BUCKET).orElseThrow().volume().id();
            begin(node, 1, "returns", Duration.ofHours(1));
            begin(node, 2, "dawdles", Duration.ofHours(1));
            begin(node, 3, "left", Duration.ofHours(1)).end();
        }

        try (TestNode node = new TestNode(TestNode.config(data))) {
            assertThat(node.node.fileHost().handleKey()).isEqualTo(handleKey);
            assertThat(node.node.fileHost().find(volume).map(Exported::exports).orElseThrow()).containsExactly(export);
            assertThat(begin(node, 4, "returns", Duration.ofHours(1)).isReclaiming()).isTrue();
            assertThat(begin(node, 5, "left", Duration.ofHours(1)).isReclaiming()).isFalse();

            Lease dawdler = begin(node, 6, "dawdles", Duration.ofMillis(100));
            TestNode.await("upkeep to end the reclaim", () -> !dawdler.isReclaiming());
            assertThat(dawdler.isHeld()).isTrue();
        }
    }

    private static Lease begin(TestNode node, long id, String client, Duration term) {
        return node.node.fileHost().leases().begin(id, client.getBytes(UTF_8), 1, term, _ -> false);
    }
}
