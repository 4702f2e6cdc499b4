package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.skerry.api.Admin;
import io.skerry.api.BucketSettings;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.Contents;
import io.skerry.api.file.DataServer;
import io.skerry.api.file.Directories;
import io.skerry.api.file.Export;
import io.skerry.api.file.Inodes;
import io.skerry.api.file.Locks;
import io.skerry.api.file.Space;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.Exported;
import io.skerry.api.gateway.FileHost;
import io.skerry.server.codec.Decoder;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.store.LocalFileHost;
import io.skerry.server.upkeep.MemoryCluster.Member;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the gateway of one node sees of what is done on another. */
class FileHostTest {
    private final MemoryCluster cluster = new MemoryCluster();
    private Member near;
    private Member far;
    private FileHost host;

    private record Named(long id, Directories directories, Inodes inodes, Contents contents, Locks locks,
            Space space) implements Volume {}

    @BeforeEach
    void start() throws IOException {
        near = cluster.start();
        far = cluster.start();
        host = hostOn(far);
        near.cluster.submit(new ControlCommand.ReportVoters(1, List.of(near.cluster.self())));
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void anExportIsFoundByNameAndIdUntilItsBucketGoes() {
        long zebra = addBucket("zebra");
        long hidden = addBucket("hidden");
        long aardvark = addBucket("aardvark");
        assertThat(host.exported()).isEmpty();
        Export wide = export(zebra, "zebra", "10.0.0.0/8");
        Export narrow = export(zebra, "zebra", "10.0.0.1");
        export(aardvark, "aardvark", "::1");

        assertThat(host.exported()).map(Exported::bucket).containsExactly("aardvark", "zebra");
        assertThat(host.find(zebra)).isSameAs(host.find("zebra"))
                .contains(new Exported("zebra", volume(zebra), List.of(narrow, wide)));
        assertThat(host.find(hidden)).isEmpty();
        assertThat(host.find("hidden")).isEmpty();

        near.cluster.submit(new ControlCommand.RemoveBucket("zebra", zebra));
        assertThat(host.find(addBucket("zebra"))).isEmpty();
        assertThat(host.find(zebra)).isEmpty();
        assertThat(host.exported()).map(Exported::volume).containsExactly(volume(aardvark));
    }

    @Test
    void aNodeThatIsCutOffServesNoExportThatWasRemoved() {
        long id = addBucket("bucket");
        export(id, "bucket", "10.0.0.0/8");
        assertThat(host.find(id)).isPresent();
        far.cutOff = true;

        near.cluster.submitEverywhere(new ControlCommand.RemoveExports("bucket", id, null));

        assertThatExceptionOfType(StoreException.class).isThrownBy(() -> host.find(id))
                .extracting(StoreException::refusal).isEqualTo(Refusal.UNAVAILABLE);
    }

    @Test
    void theKeyOfHandlesIsTheClustersOwn() throws IOException {
        assertThat(host.handleKey()).hasSize(32).isEqualTo(hostOn(near.restart()).handleKey());
        try (MemoryCluster another = new MemoryCluster()) {
            assertThat(hostOn(another.start()).handleKey()).isNotEqualTo(host.handleKey());
        }
    }

    @Test
    void dataServersAreTheNodesThatServeNfsAndAnswer() throws InterruptedException {
        far.cluster.heartbeats().announceNfs(2);
        DataServer own = new DataServer(host.nodeId(), "127.0.0.1", 2);
        cluster.await(() -> far.cluster.heartbeats().answers(near.cluster.self()));
        assertThat(host.dataServers()).containsExactly(own);

        near.cluster.heartbeats().announceNfs(1);
        cluster.await(() -> host.dataServers().size() == 2 && hostOn(near).dataServers().size() == 2);
        assertThat(host.dataServers()).map(DataServer::port).containsExactlyInAnyOrder(1, 2);
        assertThat(host.dataServers()).isEqualTo(hostOn(near).dataServers());

        near.kill();
        cluster.await(() -> host.dataServers().equals(List.of(own)));
    }

    private Export export(long id, String bucket, String network) {
        Export export = new Export(bucket, Subnet.parse(network), false, true, false);
        near.cluster.submitEverywhere(new ControlCommand.AddExport(id, export));
        return export;
    }

    private long addBucket(String name) {
        return new Decoder(near.cluster.submit(new ControlCommand.AddBucket(new BucketRecord(0, name,
                Admin.DEFAULT_TENANT, 0, new byte[0], BucketSettings.DEFAULT, 0, BucketRecord.Home.in(1))))).number();
    }

    private static FileHost hostOn(Member node) {
        return new LocalFileHost(node.catalog, node.leases, FileHostTest::volume);
    }

    private static Volume volume(long id) {
        return new Named(id, null, null, null, null, null);
    }
}
