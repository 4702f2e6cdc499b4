package io.skerry.system.fault;

import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.ClusterStatus;
import io.skerry.api.DeviceClass;
import io.skerry.api.Precondition;
import io.skerry.api.StoreException;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.node.DeviceConfig;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.upkeep.Pace;
import io.skerry.system.contract.LocalCluster;
import io.skerry.system.fault.FaultFs.Op;
import io.skerry.system.fault.LoneFolder.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Disks that give errors, fail to sync, hang and fill up, under the files of Skerry, Ratis and RocksDB alike. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class FailingDiskIT {
    private static final Duration HANG = Duration.ofHours(1);

    private final Random random = seeded();
    private FaultFs disk;

    /** One such operation fails in each of these. */
    private record Fault(Op op, boolean stopsWrites, List<String> patterns) {}

    @BeforeEach
    void mount(@TempDir Path folder) throws IOException, InterruptedException {
        disk = FaultFs.mount(folder.toRealPath().resolve("disk"));
        disk.capacity(150 << 20); // too little for the ballast, whose writing would take most of the time
    }

    @AfterEach
    void unmount() throws IOException {
        disk.close();
    }

    /** The restart finds the dropped pages in the cache, and the power cut shows whether it trusted them. */
    @Test
    void aLoneNodeAcknowledgesNothingThatItsDiskHasFailed() throws Exception {
        Path data = data(0);
        Goods goods;
        try (Node node = Node.start(Goods.config(data))) {
            goods = new Goods(node.root(), 1);
        }
        List<Fault> faults = List.of(new Fault(Op.FSYNC, true, List.of("seg$")),
                new Fault(Op.FSYNCDIR, true, List.of("/segments$")),
                new Fault(Op.FSYNC, true, List.of("1/current/log_")),
                new Fault(Op.WRITE, false, List.of("seg$", "/rows/1/.*sst$")),
                new Fault(Op.FSYNC, false, List.of("/rows/1/.*sst$", "/index/.*sst$")),
                new Fault(Op.FSYNC, false, List.of("/rows/1/MANIFEST", "/index/MANIFEST")));
        for (Fault fault : faults) {
            long before = disk.injected();
            try (Node node = Node.start(Goods.config(data))) {
                goods.add(node.root(), 1);
                fault.patterns().forEach(pattern -> disk.fail(1, pattern, fault.op()));
                int refused = 0;
                for (int write = 0; write < 20; write++) {
                    refused += goods.tryAdd(node.root()) ? 0 : 1;
                }
                assertThat(refused > 0 || !fault.stopsWrites()).as("a refusal after %s", fault).isTrue();
                goods.assertIntact(node.root());
            }
            assertThat(disk.injected()).as("%s", fault).isEqualTo(before + fault.patterns().size());
            try (Node node = Node.start(Goods.config(data))) {
                goods.add(node.root(), 1);
                disk.cut();
            }
            disk.powerOn(random.nextLong());
        }
        try (Node node = Node.start(Goods.config(data))) {
            goods.assertIntact(node.root());
            new Watch(node.root()).untilHealthy();

            disk.fail(FaultFs.ALWAYS, "seg$", Op.WRITE, Op.CREATE);
            new Watch(node.root()).until("the device to be taken out",
                    status -> !goods.tryAdd(node.root()) && status.problems().toString().contains("keep failing"));
            goods.assertIntact(node.root());
        }
        System.out.println("FailingDiskIT alone: " + disk.injected() + " faults, " + goods.size() + " objects");
    }

    @Test
    void aLoneNodeNamesAFileThatItCannotRead() throws Exception {
        LoneFolder lone = new LoneFolder(data(0));
        for (FileKind kind : List.of(FileKind.NODE, FileKind.SECRET, FileKind.DEVICE, FileKind.SEGMENT,
                FileKind.INDEX_TABLE, FileKind.TABLE, FileKind.MANIFEST, FileKind.OPEN_LOG, FileKind.BALLOT)) {
            List<Path> files = lone.restore(false).get(kind);
            Path file = kind == FileKind.SEGMENT ? files.getFirst() : files.get(random.nextInt(files.size()));
            long before = disk.injected();
            // A file that is written anew lies on other sectors, which a pattern cannot tell.
            disk.fail(kind.cost == FileKind.Cost.NOTHING ? 1 : FaultFs.ALWAYS, only(file), Op.READ);
            Outcome outcome = lone.run(kind, file, () -> {});
            assertThat(outcome == Outcome.NOTHING).as("%s", file).isEqualTo(kind.cost == FileKind.Cost.NOTHING);
            assertThat(disk.injected() > before || file.toString().endsWith(".copy")).as("%s", file).isTrue();
            disk.heal();
        }
    }

    @Test
    void aDeviceThatSomethingElseHasFilledStillOpensAndGivesSpaceBack(@TempDir Path data) throws Exception {
        NodeConfig config = Goods.config(data).withDevices(List.of(new DeviceConfig(DeviceClass.FAST, data(0))))
                .withDevice(new DeviceOptions(Durability.SYNC, 1 << 20, 8 << 20)).withPace(LoneFolder.HASTY);
        byte[] bulk = new byte[12 << 20];
        Goods goods;
        try (Node node = Node.start(config.withPace(Pace.DEFAULT))) {
            goods = new Goods(node.root(), 1);
            Goods.put(node.root(), "goods-0", "bulk", bulk);
            goods.add(node.root(), 1);
        }
        disk.capacity(disk.usedBytes());
        Node.start(config).close();
        try (Node node = Node.start(config)) {
            assertThatThrownBy(() -> Goods.put(node.root(), "goods-0", "more", bulk)).hasMessageContaining("is full");
            node.root().objects().delete("goods-0", "bulk", Precondition.NONE);
            goods.assertIntact(node.root());
            new Watch(node.root()).until("room", status -> status.nodes().getFirst().freeBytes() > 1 << 20);
            goods.add(node.root(), 1);
        }
    }

    @Test
    void aClusterServesOnAndMendsItself() throws Exception {
        try (LocalCluster cluster = new LocalCluster(Goods::config)) {
            for (int node = 0; node < 3; node++) {
                cluster.add(data(node));
            }
            new Watch(cluster.root(0)).untilHealthy();
            Goods goods = new Goods(cluster.root(0), 6);
            goods.add(cluster.root(0), 1);
            try {
                hangReads(cluster, goods);
                hangSyncs(cluster, goods);
                failHereAndThere(cluster, goods);
                failADevice(cluster, goods);
            } finally {
                disk.heal();
            }
            Watch watch = new Watch(cluster.root(0));
            watch.untilHealthy();
            assertThat(watch.scrub()).isZero();
            for (int node = 0; node < 3; node++) {
                goods.assertIntact(cluster.root(node));
            }
            System.out.println("FailingDiskIT with peers: " + disk.injected() + " calls failed or held, "
                    + goods.size() + " objects");
        }
    }

    /** Each node has a copy of its own, so only the reader that meets the stall waits. */
    private void hangReads(LocalCluster cluster, Goods goods) throws Exception {
        Watch watch = new Watch(cluster.root(0));
        watch.untilHealthy();
        disk.delay(HANG, "^/node2/.*seg$", Op.READ);
        FutureTask<List<StoreException>> unlucky = new FutureTask<>(() -> goods.audit(cluster.root(2)));
        Thread.ofPlatform().start(unlucky);
        watch.until("the slow device", status -> namesSlow(status, data(2).resolve("device")));
        goods.assertIntact(cluster.root(2));
        assertThat(unlucky).isNotDone();
        disk.heal();
        unlucky.get();
    }

    /** Node 1 leads a third of the groups or more, and holds a piece of everything. */
    private void hangSyncs(LocalCluster cluster, Goods goods) throws InterruptedException {
        disk.delay(HANG, "^/node1/", Op.FSYNC, Op.FSYNCDIR);
        goods.add(cluster.root(0), 1);
        String slow = cluster.node(1).id();
        new Watch(cluster.root(2)).until("the slow node to be relieved",
                status -> namesSlow(status, data(1).resolve("device")) && namesSlow(status, data(1).resolve("metadata"))
                        && status.groups().stream().noneMatch(group -> slow.equals(group.leader())));
        for (int node = 0; node < 3; node++) {
            goods.add(cluster.root(node), 1);
            goods.assertIntact(cluster.root(node));
        }
        disk.heal();
    }

    /** Each fault is in another group of node 2, or in its device, and happens once. */
    private void failHereAndThere(LocalCluster cluster, Goods goods) throws InterruptedException {
        Watch watch = new Watch(cluster.root(0));
        watch.until("node 1 to catch up", status -> status.groups().stream().allMatch(group -> group.survives() == 1));
        long before = disk.injected();
        disk.fail(1, "^/node2/.*1/current/log_", Op.WRITE);
        disk.fail(1, "^/node2/.*2/current/log_", Op.FSYNC);
        disk.fail(1, "^/node2/.*/rows/3/.*sst$", Op.WRITE);
        disk.fail(1, "^/node2/.*/rows/4/.*sst$", Op.FSYNC);
        disk.fail(1, "^/node2/.*/rows/5/MANIFEST", Op.FSYNC);
        disk.fail(1, "^/node2/.*/rows/0/.*sst$", Op.READ);
        disk.fail(1, "^/node2/.*seg$", Op.WRITE);
        disk.fail(1, "^/node2/.*seg$", Op.READ);
        goods.add(cluster.root(2), 1);
        goods.assertIntact(cluster.root(2));
        watch.scrub();
        watch.until("all faults, and the replicas to be back", status -> disk.injected() == before + 8
                && status.problems().stream().noneMatch(problem -> problem.contains("etadata group"))
                && status.groups().stream().allMatch(group -> group.survives() == 1));
    }

    private void failADevice(LocalCluster cluster, Goods goods) throws Exception {
        disk.fail(1, "^/node0/.*seg$", Op.FSYNC);
        goods.add(cluster.root(0), 1);
        new Watch(cluster.root(2)).until("the device to be taken out",
                status -> status.problems().toString().contains("because a sync failed"));
        goods.assertIntact(cluster.root(0));
        cluster.stop(0);

        // The node starts without a device that cannot be opened.
        disk.fail(FaultFs.ALWAYS, "^/node0/device/", Op.READ);
        cluster.restart(0);
        goods.assertIntact(cluster.root(0));
        cluster.stop(0);
        disk.heal();
        cluster.restart(0);
    }

    private static boolean namesSlow(ClusterStatus status, Path dir) {
        return status.problems().stream().anyMatch(problem -> problem.contains(dir + " is very slow"));
    }

    private String only(Path file) {
        return "^/" + disk.root().relativize(file) + "$";
    }

    private Path data(int node) {
        return disk.root().resolve("node" + node);
    }
}
