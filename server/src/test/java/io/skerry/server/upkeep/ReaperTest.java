package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Admin;
import io.skerry.api.BucketSettings;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.pieces.Devices;
import io.skerry.server.pieces.Pieces;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.KeyHierarchy;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReaperTest {
    private static final long BUCKET = 1;

    @Test
    void aDeletedBucketGetsItsTombstoneThoughThisNodeHasNotHeardOfIt() throws Exception {
        try (MemoryCluster nodes = new MemoryCluster()) {
            MemoryCluster.Member node = nodes.start();
            Cluster cluster = node.cluster;
            cluster.submit(new ControlCommand.ReportVoters(1, List.of(cluster.self())));
            MemoryGroup shard = new MemoryGroup(new ShardMachine());
            shard.lead();
            Catalog catalog = new Catalog(cluster, KeyHierarchy.random(), _ -> shard, InstantSource.system());
            Pieces pieces = Pieces.serve(cluster, new Devices(), new SimpleMeterRegistry());
            Reaper reaper = new Reaper(catalog, new DataPlane(cluster, pieces, new SimpleMeterRegistry()), node.leases,
                    pieces.suspects(),
                    Pace.DEFAULT);
            catalog.shard(1).submit(BUCKET, new ShardCommand.OpenBucket(1, 0, 0));
            catalog.shard(1).submit(BUCKET, new ShardCommand.DeleteBucket());
            // Straight to the group, so that this node's copy is behind until it next asks.
            node.submit(ControlMachine.SCOPE, new ControlCommand.AddBucket(new BucketRecord(0, "gone",
                    Admin.DEFAULT_TENANT, 0, new byte[0], BucketSettings.DEFAULT, 0, BucketRecord.Home.in(1)))
                    .encode());

            assertThat(reaper.step()).isTrue();

            assertThat(cluster.isDeleted(BUCKET)).isTrue();
        }
    }
}
