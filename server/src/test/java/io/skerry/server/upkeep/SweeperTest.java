package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Admin;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.DeviceClass;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.cluster.ClientLoad;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Heartbeats;
import io.skerry.server.cluster.Mirror;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.disk.Disk;
import io.skerry.server.fabric.Fabric;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.pieces.Devices;
import io.skerry.server.pieces.Held;
import io.skerry.server.pieces.Suspects;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.KeyHierarchy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real device under a sweeper that asks groups in memory. */
class SweeperTest {
    private static final int DEVICE = 1;
    private static final long BUCKET = 1;

    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final MemoryGroup control = new MemoryGroup(new ControlMachine());
    private final Mirror mirror = new Mirror(ControlState.EMPTY, List::of);
    private final Devices devices = new Devices();
    private Fabric fabric;
    private Cluster cluster;
    private Device device;
    private Suspects suspects;
    private Sweeper sweeper;

    @BeforeEach
    void start(@TempDir Path dir) throws IOException {
        Id node = Id.random();
        KeyHierarchy keys = KeyHierarchy.random();
        control.submit(ControlMachine.SCOPE, keys.found(Id.random(), node, "a cluster secret",
                new Credentials("root", "a root secret"), false, Instant.EPOCH).encode());
        mirror.start(control, _ -> {});
        fabric = Fabric.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), "127.0.0.1", node, 1,
                metrics);
        cluster = new Cluster(fabric, control, mirror, new Heartbeats(fabric, 1, Map::of));
        device = Device.open(Disk.LOCAL, dir, Id.random(), new DeviceOptions(Durability.SYNC, 1 << 20, 0), metrics);
        devices.add(device, dir, DeviceClass.FAST);
        devices.number(List.of(new DeviceRecord(DEVICE, device.id(), dir.toString(), DeviceClass.FAST, 1, true)));
        suspects = new Suspects(cluster);
        Catalog catalog = new Catalog(cluster, keys, _ -> new MemoryGroup(new ShardMachine()), InstantSource.system());
        sweeper = new Sweeper(catalog, devices, suspects, Pace.DEFAULT,
                new Share(() -> ClientLoad.NONE, 1, () -> false),
                metrics);
    }

    @AfterEach
    void stop() {
        mirror.close();
        fabric.close();
        devices.close();
    }

    @Test
    void aSuspectOutlastsAFailureToJudgeIt() {
        cluster.submit(new ControlCommand.ReportVoters(1, List.of(cluster.self())));
        cluster.submit(new ControlCommand.AddBucket(new BucketRecord(0, "gone", Admin.DEFAULT_TENANT, 0, new byte[0],
                BucketSettings.DEFAULT, 0, BucketRecord.Home.in(1))));
        cluster.submit(new ControlCommand.RemoveBucket("gone", BUCKET));
        Piece piece = writeSuspect();
        control.failNextRead();

        assertThatThrownBy(sweeper::sweepSuspects).hasMessage("No snapshot");
        assertThat(sweeper.sweepSuspects()).isTrue();

        assertThat(device.find(piece.key())).isNull();
        assertThat(suspects.all()).isEmpty();
    }

    @Test
    void aPieceOfAnUnknownBucketWithoutATombstoneIsKept() {
        Piece piece = writeSuspect();

        assertThat(sweeper.sweepSuspects()).isTrue();
        sweeper.sweepSome();

        assertThat(device.find(piece.key())).isEqualTo(piece);
    }

    private Piece writeSuspect() {
        Piece piece = new Piece(new PieceKey(BUCKET, Id.random(), 0), Id.random(), 0, 100);
        device.write(piece, List.of(new byte[100]));
        suspects.add(new Held(DEVICE, piece));
        return piece;
    }
}
