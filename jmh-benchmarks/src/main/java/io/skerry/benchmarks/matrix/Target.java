package io.skerry.benchmarks.matrix;

import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.benchmarks.driver.FileDriver;
import io.skerry.benchmarks.driver.MountClient;
import io.skerry.benchmarks.driver.NativeDriver;
import io.skerry.benchmarks.driver.S3Driver;
import io.skerry.benchmarks.driver.StoreClient;
import io.skerry.benchmarks.load.Driver;
import io.skerry.benchmarks.nfs.Nfs3Client;
import io.skerry.benchmarks.nfs.Nfs4Client;
import io.skerry.benchmarks.nfs.NfsExport;
import io.skerry.benchmarks.nfs.PnfsClient;
import io.skerry.benchmarks.nfs.Session;
import io.skerry.benchmarks.server.Peers;
import io.skerry.benchmarks.server.Scratch;
import io.skerry.benchmarks.server.SkerryCluster;
import io.skerry.benchmarks.server.SkerryProcess;
import io.skerry.client.ClientOptions;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A running server: how to load it, and the processes whose CPU and memory count as its own. */
record Target(Driver driver, List<ProcessHandle> processes) {
    private static final String BUCKET = "matrix";

    /** Starts a server that holds nothing. It ends with the scratch folder. */
    static Target start(Server server, Cell cell, Path launcher, Peers peers, Scratch scratch) throws IOException {
        return switch (server) {
            case SKERRY -> {
                if (cell.protocol() == Protocol.IN_PROCESS) {
                    yield inProcess(scratch);
                }
                SkerryCluster cluster = new SkerryCluster(launcher, scratch);
                cluster.growTo(cell.nodes());
                yield of(cluster, BUCKET, cell, scratch);
            }
            case MINIO, SEAWEEDFS, GARAGE -> {
                Peers.S3Peer peer = peers.startS3(server.toString(), cell.nodes(), scratch);
                yield new Target(s3(peer.endpoints(), peer.key(), BUCKET), peer.processes());
            }
            case GANESHA -> {
                Peers.NfsPeer peer = peers.startGanesha(scratch);
                yield new Target(nfs(peer.export(), cell, scratch), peer.processes());
            }
        };
    }

    static Target inProcess(Scratch scratch) throws IOException {
        try {
            Node node = Node.start(NodeConfig.of(scratch.path("in-process")));
            scratch.onClose(node::close);
            node.root().buckets().create(BUCKET, BucketSettings.DEFAULT);
            return new Target(_ -> new StoreClient(node.root(), BUCKET), List.of(ProcessHandle.current()));
        } catch (StartException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Makes a new bucket in a running cluster. */
    static Target of(SkerryCluster cluster, String bucket, Cell cell, Scratch scratch) throws IOException {
        if (cell.protocol() != Protocol.S3) {
            cluster.root().buckets().create(bucket, BucketSettings.DEFAULT);
        }
        List<ProcessHandle> processes = new ArrayList<>(cluster.processes());
        Driver driver = switch (cell.protocol()) {
            case IN_PROCESS -> throw new IllegalArgumentException("A cluster is not in this process");
            // With no patience, a failure is not hidden by another try.
            case NATIVE -> new NativeDriver(cluster.connect(ClientOptions.DEFAULT.withPatience(Duration.ZERO)), bucket);
            case S3 -> s3(cluster.s3Endpoints(), SkerryProcess.KEY, bucket);
            case NFS3, NFS41, PNFS -> nfs(cluster.export(bucket), cell, scratch);
            case FUSE -> {
                Path folder = Files.createDirectory(scratch.path(bucket));
                processes.add(cluster.mount(bucket, folder));
                yield new FileDriver<>(worker -> new MountClient(folder, worker, cell.inFlight()), cell.objects());
            }
        };
        return new Target(driver, processes);
    }

    private static Driver s3(List<InetSocketAddress> endpoints, Credentials key, String bucket) throws IOException {
        S3Driver driver = new S3Driver(endpoints, key, bucket);
        driver.createBucket();
        return driver;
    }

    private static Driver nfs(NfsExport export, Cell cell, Scratch scratch) throws IOException {
        if (cell.protocol() == Protocol.NFS3) {
            return new FileDriver<>(_ -> new Nfs3Client(export, cell.sizeBytes()), cell.objects());
        }
        boolean layouts = cell.protocol() == Protocol.PNFS;
        Session session = scratch.own(new Session(export, layouts));
        return layouts
                ? new FileDriver<>(worker -> new PnfsClient(session, worker, cell.sizeBytes()), cell.objects())
                : new FileDriver<>(worker -> new Nfs4Client(session, worker, cell.sizeBytes()), cell.objects());
    }
}
