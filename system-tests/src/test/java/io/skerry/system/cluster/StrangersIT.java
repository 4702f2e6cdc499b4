package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.DeviceClass;
import io.skerry.system.process.Result;
import org.junit.jupiter.api.Test;

/** What does not belong to a cluster is refused with the cause, and harms neither side. */
class StrangersIT extends ClusterTest {
    @Test
    void aWrongSecretAndAnotherClustersNodeOrDeviceAreRefused() throws Exception {
        // The two clusters have the same secret and root key, so that only their identity tells them apart.
        Member stranger = cluster.newNode().withDevice(DeviceClass.FAST);
        cluster.start(stranger);
        Ledger strangersData = newLedger("strange");
        strangersData.fill(20, "64KiB", 2);
        stranger.terminate().ok();
        Member home = cluster.newNode().withDevice(DeviceClass.FAST);
        cluster.start(home);
        String seed = home.endpoint().toString();

        assertRefused(cluster.newNode("not " + Cluster.SECRET), "secret", "--join", seed);
        assertRefused(stranger, "another cluster", "--join", seed);
        assertThat(cluster.awaitHealthy().nodes()).hasSize(1);

        home.terminate().ok();
        assertRefused(home, "another cluster", "--device", "bulk=" + stranger.devices().getFirst());

        cluster.start(stranger);
        strangersData.audit();
        assertThat(cluster.awaitHealthy().nodes()).hasSize(1);
    }

    private static void assertRefused(Member node, String cause, String... flags) throws Exception {
        node.launch(flags);
        Result result = node.awaitExit();

        assertThat(result.exit()).as("%s", result).isNotZero();
        assertThat(result.err().lines()).filteredOn(line -> line.startsWith("skerry: ")).singleElement().asString()
                .contains(cause);
        assertThat(result.out() + result.err()).doesNotContain(Cluster.SECRET, "Skerry is ready");
    }
}
