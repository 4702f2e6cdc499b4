package io.skerry.system.formats;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.Protection;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.WriteOptions;
import io.skerry.api.file.RangeLock;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.TemporaryKey;
import io.skerry.cli.backup.Backup;
import io.skerry.cli.backup.FolderRepository;
import io.skerry.cli.backup.Restore;
import io.skerry.client.SkerryClient;
import io.skerry.client.cache.CacheOptions;
import io.skerry.client.cache.ClientCache;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.ClusterMap;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Handshake;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Out;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.endpoint.Host;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.Reference;
import io.skerry.server.namespace.Request;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.Slice;
import io.skerry.server.node.Node;
import io.skerry.server.node.Recovery;
import io.skerry.server.raft.Remnant;
import io.skerry.server.store.Bucket;
import io.skerry.system.contract.LocalCluster;
import io.skerry.system.sdk.Intercepted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writes the fixtures of this build's feature level. It runs only when named: docs/formats.md has the command. */
class WriteFixtures {
    /** Nodes record where their devices are, so this is the same on every machine. */
    private static final Path WORK = Path.of("/tmp/skerry-fixtures");
    private final Fixtures fixtures = Fixtures.latest();

    @Test
    void write() throws Exception {
        Files.createDirectories(fixtures.file(""));
        Files.createDirectory(WORK);
        try {
            writeCommands();
            writeNode();
            writeHalfRestoredNode();
            writeSurvivor();
            writeNativeCalls();
            try (Node node = Node.start(Fixtures.config(fixtures.unpack("node", WORK.resolve("peer"))))) {
                fixtures.writeTable("peers", PeerScript.run(node));
            }
        } finally {
            Remnant.deleteAll(Disk.LOCAL, WORK);
        }
    }

    private void writeCommands() throws Exception {
        Samples samples = new Samples();
        Set<List<String>> lines = new LinkedHashSet<>();
        for (Class<?> family : Commands.FAMILIES) {
            for (Class<?> form : Values.formsOf(family)) {
                for (boolean sparse : new boolean[]{false, true}) {
                    lines.add(Commands.lineOf(samples.of(form, sparse), samples, sparse));
                }
            }
        }
        fixtures.writeTable("commands", List.copyOf(lines));
    }

    private void writeNode() throws Exception {
        Path data = Files.createDirectory(WORK.resolve("node"));
        Files.writeString(data.resolve("cluster-secret"), Fixtures.SECRET + "\n");
        try (Node node = Node.start(Fixtures.config(data).withRootKey(Fixtures.ROOT)); Peer peer = new Peer(node)) {
            peer.call(Peer.service("offer-secret"), Peer.message(new Encoder().text(Fixtures.OFFERED_SECRET)));
            Thread.sleep(Duration.ofSeconds(3)); // for upkeep's one round, which would tidy what comes next
            new Stock(node.root()).write();
            leaveUnfinished(node);
            Thread.sleep(Duration.ofSeconds(40)); // for the groups and the device's index to be flushed
            new Stock(node.root()).writeTail();
            fixtures.pack("node", data);

            Backup.take(node.backups(Fixtures.ROOT.accessKey()), new FolderRepository(WORK.resolve("backup")),
                    Stock.BUCKETS, true, Fixtures.UNWATCHED);
            fixtures.pack("backup", WORK.resolve("backup"));
            writeWhatClientsHold(node);
        }
    }

    /** Makes the rows that exist only while something is under way. */
    private static void leaveUnfinished(Node node) {
        Volume files = node.root().files("files");
        files.locks().lock(
                node.fileHost().leases().begin(5, Stock.text("holder"), 6, Duration.ofMinutes(2), _ -> false),
                Stock.find(files, "sparse"), new RangeLock(Stock.text("owner"), 10, 19, true), false);

        node.root().buckets().create("unfinished", BucketSettings.DEFAULT);
        new Stock(node.root()).put("unfinished", "key", Stock.text("decayed"),
                WriteOptions.NONE.withCustomerKey(Stock.CUSTOMER_KEY), null);
        Bucket bucket = node.bucket("unfinished");
        Lookup.Find.Found found = bucket.read(new Lookup.Find("key")).found();
        Slice slice = ((Content.Single) found.object().content()).slice();
        bucket.submit(new ShardCommand.StageExtents(new Id(1, 2), new Id(3, 4), 0, List.of(Reference.toStored(slice))));
        bucket.submit(new ShardCommand.MarkDamaged(List.of(new ShardCommand.BadPiece(slice.chunk(),
                found.onlyBlob().id(), found.onlyBlob().pieces().getFirst()))));
        bucket.submit(new ShardCommand.Leave(1));
        bucket.recall(new Request(Fixtures.NOW.toEpochMilli(), 1, 2));
    }

    private void writeWhatClientsHold(Node node) throws IOException {
        try (ClientCache cache = ClientCache.open(
                CacheOptions.DEFAULT.withDisk(WORK.resolve("cache"), CacheOptions.MIN_DISK_BYTES),
                Fixtures.ROOT.secretKey())) {
            new Stock(cache.over(node.root(), node.clusterId())).get("objects", "chunk");
        }
        fixtures.pack("cache", WORK.resolve("cache"));

        Volume files = node.root().files("files");
        long inode = Stock.find(files, "sparse");
        Handles handles = new Handles(node.fileHost().handleKey());
        List<List<String>> held = new ArrayList<>();
        for (Handle handle : List.of(Handle.of(files.id(), inode), Handle.PSEUDO_ROOT,
                Handle.forDataServer(files.id(), inode, false, 3), Handle.forDataServer(files.id(), inode, true, 3))) {
            held.add(List.of("handle " + handle.kind(), Values.HEX.formatHex(handles.encode(handle))));
        }
        TemporaryKey key = node.keyring().issueTemporary(Fixtures.ROOT.accessKey(), Facts.NONE, Duration.ofHours(1), """
                {"Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"arn:aws:s3:::tail/*"}]}""");
        held.add(List.of("temporary key", key.credentials().accessKey()));
        held.add(List.of("session token", key.token()));
        held.add(List.of("continuation token", StoredFormatsTest.listObjects(node, "max-keys=4")
                .replaceFirst("(?s).*<NextContinuationToken>(.*)</NextContinuationToken>.*", "$1")));
        fixtures.writeTable("held", held);
    }

    private void writeHalfRestoredNode() throws Exception {
        Credentials root = new Credentials("restorer", Fixtures.ROOT.secretKey());
        Path data = WORK.resolve("restoring");
        try (Node node = Node.start(Fixtures.config(data).withClusterSecret(Fixtures.SECRET).withRootKey(root))) {
            Backups failing = Intercepted.of(Backups.class, node.backups(root.accessKey()), (call, proceed) -> {
                if (call.equals("Backups.writePack")) {
                    throw new StoreException(Refusal.UNAVAILABLE, "Cut short");
                }
                return proceed.call();
            });
            Restore restore = Restore.open(new FolderRepository(WORK.resolve("backup")), null, List.of(),
                    Fixtures.SECRET, Fixtures.UNWATCHED);
            assertThatThrownBy(() -> restore.into(failing)).hasMessage("Cut short");
        }
        fixtures.pack("restoring", data);
    }

    /** A lone node codes nothing. This is one that has been recovered from three, with two of their devices. */
    private void writeSurvivor() throws Exception {
        List<Path> folders = Stream.of("a", "b", "c").map(WORK::resolve).toList();
        Path survivor = Files.createDirectory(WORK.resolve("survivor"));
        try (LocalCluster cluster = new LocalCluster()) {
            for (Path folder : folders) {
                cluster.add(folder);
            }
            cluster.root(0).buckets().create("coded", BucketSettings.DEFAULT.withProtection(Protection.coded(2, 1)));
            new Stock(cluster.root(0)).put("coded", "key", Stock.TWO_FRAMES);
            Files.writeString(folders.getFirst().resolve("cluster-secret"), cluster.node(0).clusterSecret());
        }
        try (Recovery recovery = Recovery.prepare(Disk.LOCAL, folders.getFirst(), folders.subList(1, 3),
                Fixtures.NOW)) {
            recovery.carryOut();
        }
        for (Path folder : folders) {
            int piece = Files.readAllBytes(folder.resolve("device/segments/00000001.seg"))[59];
            Files.move(folder.resolve("device"), (piece == 0 ? WORK : survivor).resolve("piece" + piece));
        }
        Remnant.deleteAll(Disk.LOCAL, folders.getFirst().resolve("metadata.before-recovery"));
        Files.move(folders.getFirst(), survivor.resolve("data"));
        fixtures.pack("survivor", survivor);
    }

    /** The requests are the real client's. The answers are those of a fresh copy of the node, as a test gets them. */
    private void writeNativeCalls() throws Exception {
        try (Wiretap tap = new Wiretap()) {
            try (Node node = Node.start(Fixtures.config(fixtures.unpack("node", WORK.resolve("tapped")))
                    .withAddress(tap.address().toString())); Line line = new Line(onItsOwnClock(node))) {
                tap.leadTo(line.socket());
                try (SkerryClient client = new SkerryClient(List.of(tap.address()), Fixtures.ROOT)) {
                    new ClientScript(client).run();
                }
            }
            fixtures.writeTable("handshake", tap.opening());
            try (Node node = Node.start(Fixtures.config(fixtures.unpack("node", WORK.resolve("answering"))));
                    Line line = new Line(node).greet(Handshake.hello(Fixtures.ROOT.accessKey()))) {
                List<List<String>> lines = new ArrayList<>();
                for (Map.Entry<Long, String> call : tap.requests().entrySet()) {
                    lines.add(exchange(line, call.getKey(), call.getValue()));
                    Optional<String> sequel = ClientScript.sequelOf(call.getValue());
                    if (sequel.isPresent()) {
                        lines.add(exchange(line, call.getKey() + 1000, sequel.get()));
                    }
                }
                fixtures.writeTable("native", lines);
            }
        }
    }

    /** A client dates its requests by the node's map, and a node refuses those from the future. */
    private static Host onItsOwnClock(Node node) {
        return Intercepted.of(Host.class, node, (_, proceed) -> {
            Object result = proceed.call();
            return result instanceof ClusterMap map
                    ? new ClusterMap(map.cluster(), map.node(), Fixtures.NOW.toEpochMilli(), map.members())
                    : result;
        });
    }

    private static List<String> exchange(Line line, long id, String request) throws IOException {
        Operation<?> operation = Line.operationOf(request);
        String answer = line.call(id, request);
        if (operation.equals(Operation.CREATE_KEY)) {
            answer = Line.frame(Frame.Kind.RESULT, new Out().writeText("new-key").writeText("not-a-secret").toBytes());
        }
        String name = Line.OPERATIONS.entrySet().stream().filter(each -> each.getValue().equals(operation)).findAny()
                .orElseThrow().getKey();
        return List.of(name, Long.toString(id), request, answer, Values.describe(Line.decode(operation, answer)));
    }
}
