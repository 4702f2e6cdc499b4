package io.skerry.system.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.DeviceClass;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.file.HeldLock;
import io.skerry.api.file.Lease;
import io.skerry.api.file.RangeLock;
import io.skerry.api.file.Volume;
import io.skerry.cli.backup.FolderRepository;
import io.skerry.cli.backup.Repository;
import io.skerry.cli.backup.Restore;
import io.skerry.client.cache.CacheOptions;
import io.skerry.client.cache.ClientCache;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.s3.S3Gateway;
import io.skerry.server.disk.Disk;
import io.skerry.server.node.DeviceConfig;
import io.skerry.server.node.Node;
import io.skerry.server.raft.Remnant;
import io.skerry.system.sdk.Intercepted;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens what the builds of every feature level have stored, or have given to clients. */
@ParameterizedClass
@MethodSource("io.skerry.system.formats.Fixtures#all")
class StoredFormatsTest {
    private final Fixtures fixtures;
    @TempDir
    Path folder;

    StoredFormatsTest(Fixtures fixtures) {
        this.fixtures = fixtures;
    }

    @Test
    void aDataFolderOpensAndHonoursWhatItsClientsHold() throws Exception {
        Path data = fixtures.unpack("node", folder.resolve("data"));
        for (int group = 0; group <= 1; group++) {
            assertThat(Fixtures.flushedRows(data, group).keySet()).as("the tail must be replayed").isNotEmpty()
                    .noneMatch(key -> key.endsWith("tail") && !key.endsWith("deleted in the tail"));
        }

        // The rotation file leads from this secret to the one in force.
        try (Node node = Node.start(Fixtures.config(data).withClusterSecret(Fixtures.OFFERED_SECRET))) {
            assertThat(node.rootCredentials()).isEqualTo(Fixtures.ROOT);
            Map<String, String> held = fixtures.table("held").stream()
                    .collect(Collectors.toMap(List::getFirst, List::getLast));
            checkHandles(node, held);
            checkTokens(node, held);
            checkCache(node);
            checkLock(node);
            new Stock(node.root()).check();
        }
    }

    @Test
    void itsLogsAndSegmentsAloneGiveTheSame() throws Exception {
        fixtures.unpack("node", folder);
        for (String derived : List.of("metadata/rows/0", "metadata/rows/1", "device/index")) {
            Remnant.deleteAll(Disk.LOCAL, folder.resolve(derived));
        }

        try (Node node = Node.start(Fixtures.config(folder))) {
            new Stock(node.root()).check();
        }
    }

    @Test
    void aRestoreThatWasCutShortGoesOnFromItsBackup() throws Exception {
        Path data = fixtures.unpack("restoring", folder.resolve("data"));
        Repository backup = new FolderRepository(fixtures.unpack("backup", folder.resolve("backup")));

        try (Node node = Node.start(Fixtures.config(data).withClusterSecret(Fixtures.SECRET))) {
            Restore.open(backup, null, List.of(), Fixtures.SECRET, Fixtures.UNWATCHED).into(node.backups("restorer"));
            new Stock(node.root()).check();
        }
    }

    @Test
    void aCodedChunkIsReadWithoutItsFirstPiece() throws Exception {
        fixtures.unpack("survivor", folder);
        List<DeviceConfig> devices = Stream.of("piece1", "piece2")
                .map(name -> new DeviceConfig(DeviceClass.FAST, folder.resolve(name))).toList();

        try (Node node = Node.start(Fixtures.config(folder.resolve("data")).withDevices(devices))) {
            assertThat(new Stock(node.root()).get("coded", "key")).isEqualTo(Stock.TWO_FRAMES);
        }
    }

    /** An anonymous ListObjectsV2. */
    static String listObjects(Node node, String query) throws IOException {
        try (S3Gateway gateway = S3Gateway.start(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), null,
                node.keyring(), List.of(), false, new SimpleMeterRegistry());
                InputStream body = URI
                        .create("http://127.0.0.1:" + gateway.address().getPort() + "/objects?list-type=2&" + query)
                        .toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    private static void checkHandles(Node node, Map<String, String> held) {
        Volume files = node.root().files("files");
        long inode = Stock.find(files, "sparse");
        Handles handles = new Handles(node.fileHost().handleKey());
        for (Handle handle : List.of(Handle.of(files.id(), inode), Handle.PSEUDO_ROOT,
                Handle.forDataServer(files.id(), inode, false, 3), Handle.forDataServer(files.id(), inode, true, 3))) {
            byte[] bytes = Values.HEX.parseHex(held.get("handle " + handle.kind()));
            assertThat(handles.decode(bytes)).isEqualTo(handle);
            assertThat(handles.encode(handle)).as("to a client, other bytes are another file").isEqualTo(bytes);
        }
    }

    private static void checkTokens(Node node, Map<String, String> held) throws IOException {
        Stock temporary = new Stock(
                node.keyring().findTemporary(held.get("temporary key"), held.get("session token")).store());
        assertThat(temporary.get("tail", "inline")).isEqualTo(Stock.text("replayed"));
        assertThatThrownBy(() -> temporary.get("objects", "chunk")).isInstanceOfSatisfying(StoreException.class,
                refused -> assertThat(refused.refusal()).isEqualTo(Refusal.DENIED));
        assertThat(listObjects(node, "max-keys=1&continuation-token=" + held.get("continuation token")))
                .contains("<Key>multipart</Key>");
    }

    private void checkCache(Node node) throws IOException {
        Store withoutBytes = Intercepted.of(Store.class, node.root(), (call, proceed) -> {
            assertThat(call).isNotEqualTo("ObjectReader.transferTo");
            return proceed.call();
        });
        CacheOptions options = CacheOptions.DEFAULT.withReadAhead(false)
                .withDisk(fixtures.unpack("cache", folder.resolve("cache")));
        try (ClientCache cache = ClientCache.open(options, Fixtures.ROOT.secretKey())) {
            assertThat(new Stock(cache.over(withoutBytes, node.clusterId())).get("objects", "chunk"))
                    .isEqualTo(Stock.CHUNK);
        }
    }

    private static void checkLock(Node node) {
        Volume files = node.root().files("files");
        Lease rival = node.fileHost().leases().begin(7, Stock.text("rival"), 8, Duration.ofMinutes(2), _ -> false);
        assertThat(files.locks().test(rival, Stock.find(files, "sparse"), new RangeLock(new byte[1], 0, -1, false))
                .orElseThrow()).usingRecursiveComparison()
                .isEqualTo(new HeldLock(5, new RangeLock(Stock.text("owner"), 10, 19, true)));
    }
}
