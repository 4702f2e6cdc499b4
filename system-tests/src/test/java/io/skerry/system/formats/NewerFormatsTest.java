package io.skerry.system.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.internal.Digests;
import io.skerry.cli.backup.FolderRepository;
import io.skerry.cli.backup.Repository;
import io.skerry.cli.backup.Restore;
import io.skerry.client.wire.Handshake;
import io.skerry.client.wire.Out;
import io.skerry.server.codec.Encoder;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.FeatureLevel;
import io.skerry.server.fabric.Contact;
import io.skerry.server.kv.Database;
import io.skerry.server.node.Node;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a later build has left, or sends, is refused by name and left as it is. */
class NewerFormatsTest {
    private static final String TOO_OLD = "The cluster is at feature level " + (FeatureLevel.OWN + 1)
            + ", and this build knows up to " + FeatureLevel.OWN;
    private final Fixtures fixtures = Fixtures.latest();
    @TempDir
    Path data;

    @BeforeEach
    void unpack() throws IOException {
        fixtures.unpack("node", data);
    }

    @ParameterizedTest
    @ValueSource(strings = {"node", "cluster", "rotation"})
    void aNodesFile(String name) throws IOException {
        Fixtures.raiseVersion(data.resolve(name), 99);
        assertRefusedUntouched("", name + " file " + data.toRealPath().resolve(name) + " has format version 99");
    }

    @Test
    void aFolderOfALaterLevel() throws IOException {
        byte[] file = Files.readAllBytes(data.resolve("cluster"));
        String row = "TFEATURE_LEVEL\1\1";
        file[new String(file, StandardCharsets.ISO_8859_1).indexOf(row) + row.length()]++;
        Fixtures.rewriteChecked(data.resolve("cluster"), file);
        assertRefusedUntouched("", TOO_OLD);
    }

    @Test
    void aDevicesIndex() throws IOException {
        raiseRow("device/index", Stock.text("c"));
        assertRefusedUntouched("device/segments", "device index has format version 99");
    }

    @Test
    void aGroupsDatabase() throws IOException {
        raiseRow("metadata/rows/1", new byte[Long.BYTES + 2]);
        assertRefusedUntouched("metadata/log/00000000-0000-0001-0000-000000000001/current",
                "metadata database has format version 99");
    }

    @Test
    void aBackup(@TempDir Path folder) throws IOException {
        Repository backup = new FolderRepository(fixtures.unpack("backup", folder));
        String name = "backups/" + backup.list("backups").getFirst();
        byte[] file = backup.get(name).orElseThrow();
        file["SKERRYBK".length()] = 99;
        byte[] body = Arrays.copyOf(file, file.length - 32);
        backup.put(name, new Encoder().raw(body).raw(Digests.sha256().digest(body)).toBytes());

        assertThatThrownBy(() -> Restore.open(backup, null, List.of(), Fixtures.SECRET, Fixtures.UNWATCHED))
                .hasMessageContaining("backup has format version 99");
    }

    @Test
    void aRunningNodeEndsOnceTheClustersLevelHasPassedItsOwn() throws Exception {
        try (Node node = Node.start(Fixtures.config(data)); Peer peer = new Peer(node)) {
            ControlCommand upgraded = new ControlCommand.Register(new Contact(peer.node, 2, "127.0.0.1", 0),
                    "127.0.0.1:0", "default", List.of(), FeatureLevel.OWN + 1);
            peer.call(Peer.service("raft.propose"), Peer.proposal(0, 1, 0, upgraded.encode()));
            assertThat(node.ended().get()).contains(TOO_OLD);
            assertThat(node.ready()).isFalse();
        }
        assertRefusedUntouched("device", TOO_OLD);
    }

    @Test
    void aClientThatOffersNewerVersionsIsServedInThisOne() throws Exception {
        byte[] hello = new Out().writeRaw(Handshake.hello(Fixtures.ROOT.accessKey())).writeByte(99).toBytes();
        try (Node node = Node.start(Fixtures.config(data)); Line line = new Line(node).greet(hello)) {
            assertThat(line.call(1, fixtures.table("native").getFirst().get(2))).startsWith("RESULT:");
        }
    }

    private void raiseRow(String folder, byte[] key) throws IOException {
        try (Database database = Database.open(data.resolve(folder))) {
            byte[] row = database.get(key);
            row[0] = 99;
            database.write(batch -> batch.put(key, row));
            database.flush();
        }
    }

    private void assertRefusedUntouched(String part, String words) throws IOException {
        Map<Path, ByteBuffer> before = filesIn(data.resolve(part));
        assertThatThrownBy(() -> Node.start(Fixtures.config(data)).close()).isInstanceOf(StartException.class)
                .hasMessageContainingAll(words, "run a newer Skerry");
        Map<Path, ByteBuffer> after = filesIn(data.resolve(part));
        assertThat(after.keySet()).isEqualTo(before.keySet())
                .allMatch(file -> after.get(file).equals(before.get(file)));
    }

    private static Map<Path, ByteBuffer> filesIn(Path folder) throws IOException {
        Map<Path, ByteBuffer> contents = new HashMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(path -> Files.isRegularFile(path) && !path.endsWith("lock")).toList()) {
                contents.put(file, ByteBuffer.wrap(Files.readAllBytes(file)));
            }
        }
        return contents;
    }
}
