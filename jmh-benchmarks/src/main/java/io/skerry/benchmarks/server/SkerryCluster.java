package io.skerry.benchmarks.server;

import io.skerry.api.ClusterStatus;
import io.skerry.api.Store;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.benchmarks.nfs.NfsExport;
import io.skerry.client.ClientOptions;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Nodes in processes of their own, on free ports. They end with their {@link Scratch}. */
public final class SkerryCluster {
    private record Member(SkerryProcess process, Endpoint rpc, InetSocketAddress s3, InetSocketAddress nfs,
            InetSocketAddress admin) {}

    private final Path launcher;
    private final Scratch scratch;
    private final List<String> flags;
    private final List<Member> members = new ArrayList<>();
    private SkerryClient root;

    /** Starts the first node. Every node gets the flags. */
    public SkerryCluster(Path launcher, Scratch scratch, String... flags) throws IOException {
        this.launcher = launcher;
        this.scratch = scratch;
        this.flags = List.of(flags);
        startNode();
        root = connect(ClientOptions.DEFAULT);
    }

    /** Ends a lone node with {@code kill -9}. */
    public void kill() {
        root.close();
        members.removeLast().process().close();
    }

    /** Starts the node that was killed, on new ports. So its earlier clients are of no use. */
    public void restart() throws IOException {
        startNode();
        root = connect(ClientOptions.DEFAULT);
    }

    /** Adds nodes until there are so many, and waits until all serve and nothing is left to move. */
    public void growTo(int nodes) throws IOException {
        while (members.size() < nodes) {
            startNode();
        }
        Programs.await("a healthy cluster", () -> {
            ClusterStatus status = root.admin().status();
            return status.healthy() && status.nodes().size() == nodes && root.admin().nfsServers().size() == nodes;
        });
    }

    /** The cluster as the root key sees it. */
    public Store root() {
        return root;
    }

    /** A client of its own, with the root key. */
    public SkerryClient connect(ClientOptions options) {
        SkerryClient client = new SkerryClient(List.of(members.getFirst().rpc()), SkerryProcess.KEY, options);
        scratch.onClose(client::close);
        return client;
    }

    public List<ProcessHandle> processes() {
        return members.stream().map(member -> member.process().handle()).toList();
    }

    public List<InetSocketAddress> s3Endpoints() {
        return members.stream().map(Member::s3).toList();
    }

    /** The first node's metrics, as they are now. */
    public Metrics metrics() throws IOException {
        return Metrics.scrape(members.getFirst().admin());
    }

    /** Exports a bucket, and returns the first node's address for it. */
    public NfsExport export(String bucket) {
        root.admin().addExport(new Export(bucket, Subnet.parse("127.0.0.1"), false, false, true));
        return new NfsExport(members.getFirst().nfs(), members.getFirst().nfs(), bucket);
    }

    /** Mounts a bucket through FUSE on an empty folder, and returns the mount's process. */
    public ProcessHandle mount(String bucket, Path folder) throws IOException {

        SkerryProcess mount = scratch.own(new SkerryProcess(launcher, scratch.path(bucket + "-mount.log"),
                List.of("mount", bucket, folder.toString(), "--endpoint=" + members.getFirst().rpc(),
                        "--patience=10s")));
        mount.await("the mount", () -> isMounted(folder));
        scratch.onClose(() -> {
            if (isMounted(folder)) { // Ctrl-C reaches the mount too, which then unmounts itself.
                Programs.run("fusermount3", "-uz", folder);
            }
        });
        return mount.handle();
    }

    private void startNode() throws IOException {
        String name = "node-" + members.size();
        List<String> arguments = new ArrayList<>(List.of("server", "--data=" + scratch.path(name)));
        Stream.of("s3", "admin", "rpc", "raft", "nfs").forEach(port -> arguments.add("--" + port + "-port=0"));
        arguments.addAll(flags);
        if (!members.isEmpty()) {
            arguments.add("--join=" + members.getFirst().rpc());
        }
        SkerryProcess node = scratch.own(new SkerryProcess(launcher, scratch.path(name + ".log"), arguments));
        node.await("(Skerry is ready)");
        members.add(new Member(node, Endpoint.parse(node.await("Native +(\\S+)\\s")), addressOf(node, "S3"),
                addressOf(node, "NFS"), addressOf(node, "Admin")));
    }

    private static InetSocketAddress addressOf(SkerryProcess node, String protocol) throws IOException {
        return Peers.loopback(Integer.parseInt(node.await(protocol + " +\\S+:(\\d+)\\s")));
    }

    private static boolean isMounted(Path folder) {
        try {
            return !Files.getAttribute(folder, "unix:dev").equals(Files.getAttribute(folder.resolve(".."), "unix:dev"));
        } catch (IOException e) {
            return true; // by a process that has died
        }
    }
}
