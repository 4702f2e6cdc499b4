package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketSettings;
import io.skerry.api.ClusterStatus;
import io.skerry.api.DeviceClass;
import io.skerry.api.DeviceStatus;
import io.skerry.api.GroupStatus;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import io.skerry.api.Protection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.S3Client;

/** What an operator does to a cluster that is in use. Each node has a fast device and a bulk one. */
class OperationsIT extends ClusterTest {
    private static final String BUCKET = "in-use";
    /** So light that what was there before makes up nearly all of the bucket's bytes. */
    private static final List<String> LIGHT = List.of("-size=6KiB", "-c=4", "-pause=40ms");

    private Ledger ledger;
    private long largeBytes;

    @Test
    void bucketsAndNodesChangeUnderLoadAndNothingIsLost() throws Exception {
        List<Member> nodes = List.of(newNode(), newNode(), newNode());
        cluster.form(nodes);
        ledger = newLedger(BUCKET);
        ledger.fill(96, "1MiB", 4);
        largeBytes = ledger.bytes();

        underLoad("the bucket moves", this::moveTheBucket);
        assertSixBucketsHaveLeadersOnAllNodes();
        underLoad("a node joins", this::addANode);
        underLoad("the founder is drained and removed", () -> drainAndRemove(nodes.get(0)));
        underLoad("a node dies and is replaced", () -> replace(nodes.get(1)));
        underLoad("the bucket is converted", this::convert);

        // What shows that the conversion left nothing behind.
        for (Member node : cluster.running()) {
            delete(node.devices().getFirst());
        }
        cluster.awaitStatus("no fast device is in service", status -> status.nodes().stream().filter(NodeStatus::up)
                .flatMap(node -> node.devices().stream())
                .allMatch(device -> device.inService() == (device.deviceClass() == DeviceClass.BULK)));
        ledger.audit();
    }

    private Member newNode() throws IOException {
        return cluster.newNode().with("--dead-after", "5s").withDevice(DeviceClass.FAST).withDevice(DeviceClass.BULK);
    }

    private void underLoad(String what, Ledger.Step step) throws Exception {
        ledger.during(what, LIGHT, step);
        ledger.audit();
    }

    /** While it is the only bucket, so that evening out the shards has no reason to move it again. */
    private void moveTheBucket() throws Exception {
        ClusterStatus before = cluster.awaitHealthy();
        int target = before.groups().stream()
                .filter(group -> group.number() > 0 && !leaderOf(before, BUCKET).equals(group.leader())).findFirst()
                .orElseThrow().number();

        cluster.skerry("bucket", "move", BUCKET, "--shard", String.valueOf(target), "--wait").ok();

        assertThat(bucket(cluster.awaitHealthy(), BUCKET).shard()).isEqualTo(target);
    }

    private void assertSixBucketsHaveLeadersOnAllNodes() throws Exception {
        try (S3Client s3 = cluster.running().getLast().s3()) {
            IntStream.range(1, 6).forEach(number -> s3.createBucket(request -> request.bucket("idle-" + number)));
        }
        cluster.awaitStatus("each node leads some of six buckets", status -> status.healthy()
                && status.buckets().size() == 6
                && status.buckets().stream().map(bucket -> leaderOf(status, bucket.name())).collect(Collectors.toSet())
                        .equals(status.nodes().stream().map(NodeStatus::id).collect(Collectors.toSet())));
    }

    private void addANode() throws Exception {
        Member added = newNode();
        cluster.start(added);
        ClusterStatus status = cluster.awaitHealthy();

        // Its share of three copies on four nodes is 75%.
        long taken = added.in(status).usedBytes() - (ledger.bytes() - largeBytes);
        Journal.note("%s took %d%% of what was there before it", added, 100 * taken / largeBytes);
        assertThat(taken).isGreaterThan(largeBytes / 2);
        String id = added.in(status).id();
        cluster.awaitStatus(added + " leads a group",
                later -> later.groups().stream().anyMatch(group -> id.equals(group.leader())));
    }

    private void drainAndRemove(Member node) throws Exception {
        String id = node.in(cluster.awaitHealthy()).id();

        cluster.skerry("node", "drain", id, "--wait").ok();
        ClusterStatus drained = cluster.awaitStatus(node + " is drained",
                status -> node.in(status).state() == NodeState.DRAINED);
        assertThat(drained.groups()).flatMap(GroupStatus::voters).doesNotContain(id);
        assertThat(cluster.skerry("node", "list").ok()).containsIgnoringCase("drained");

        cluster.skerry("node", "remove", "--yes", id).ok();
        assertThat(node.awaitExit().err()).contains("removed");
        assertGone(node, id);
    }

    private void replace(Member node) throws Exception {
        String id = node.in(cluster.awaitHealthy()).id();
        node.kill();
        cluster.start(newNode());

        cluster.awaitStatus("the votes and pieces of " + node + " are elsewhere",
                status -> node.in(status).state() == NodeState.DEAD && bucket(status, BUCKET).dataSurvives() == 2
                        && status.groups().stream()
                                .allMatch(group -> !group.voters().contains(id) && group.survives() == 1));
        cluster.skerry("node", "remove", "--yes", node.endpoint().toString()).ok();
        assertGone(node, id);
    }

    private void assertGone(Member node, String id) throws Exception {
        delete(node.data());
        for (Path device : node.devices()) {
            delete(device);
        }
        ClusterStatus status = cluster.awaitHealthy();
        assertThat(status.nodes()).filteredOn(listed -> listed.state() != NodeState.REMOVED).map(NodeStatus::id)
                .hasSize(3).doesNotContain(id);
        assertThat(bucket(status, BUCKET).dataSurvives()).isEqualTo(2);
    }

    private void convert() throws Exception {
        BucketSettings coded = new BucketSettings(false, Protection.coded(2, 1), DeviceClass.BULK);
        assertThat(bulkBytes(cluster.awaitHealthy())).isLessThan(1 << 20);

        cluster.skerry("bucket", "set", BUCKET, "--protection", "ec:2+1", "--class", "bulk").ok();

        ClusterStatus converted = cluster.awaitStatus("the bucket is converted",
                status -> status.healthy() && bucket(status, BUCKET).settings().equals(coded));
        // Small objects may stay as copies, and each has a header.
        long mostForSmall = 4 * (ledger.bytes() - largeBytes);
        assertThat(bulkBytes(converted)).isBetween(largeBytes * 3 / 2, largeBytes * 2 + mostForSmall);
        assertThat(bucket(converted, BUCKET).survives()).isEqualTo(1);
    }

    private static long bulkBytes(ClusterStatus status) {
        return status.nodes().stream().flatMap(node -> node.devices().stream())
                .filter(device -> device.deviceClass() == DeviceClass.BULK).mapToLong(DeviceStatus::usedBytes).sum();
    }
}
