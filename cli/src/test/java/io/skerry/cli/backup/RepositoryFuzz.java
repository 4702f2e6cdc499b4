package io.skerry.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Writer;
import io.skerry.api.internal.Digests;
import io.skerry.client.wire.Backups;
import io.skerry.server.codec.Encoder;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The files of a real backup, to a restore's checks. An input is flags, the number of a file, and what takes its place.
 * Only the file that was written may pass, unless the input is sealed here as the cluster would.
 */
public final class RepositoryFuzz {
    /** The input is what is within the seal. */
    private static final int SEALED_HERE = 1;
    private static final String SECRET = "the cluster's secret";
    /** A restore starts by stretching the secret, which is slow on purpose. */
    private static final int INPUTS_TO_A_RESTORE = 64;
    private static final int SHA256_BYTES = 32;

    private final Memory repository = new Memory();
    private final SortedMap<String, byte[]> written;
    private final List<String> names;
    private final Vault vault;
    private final Manifest manifest;

    public RepositoryFuzz(Path folder) throws IOException, StartException {
        try (Node node = Node.start(NodeConfig.of(folder).withClusterSecret(SECRET))) {
            node.root().buckets().create("bucket", BucketSettings.DEFAULT);
            try (Writer<ObjectInfo> writer = node.root().objects().put("bucket", "key", ObjectMetadata.EMPTY,
                    Precondition.NONE, new BodyOptions(4100, true, null))) {
                writer.write(ByteBuffer.allocate(4100));
                writer.commit(Expected.NOTHING);
            }
            Backups cluster = node.backups(node.rootCredentials().accessKey());
            manifest = Backup.take(cluster, repository, List.of(), true, new Quiet()).manifest();
            vault = new Vault(repository, cluster.repositoryKey());
        }
        written = new TreeMap<>(repository.files);
        names = List.copyOf(written.keySet());
    }

    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int number = 0; number < names.size(); number++) {
            String name = names.get(number);
            seeds.add(new Encoder().tag(0).tag(number).raw(written.get(name)).toBytes());
            seeds.add(new Encoder().tag(SEALED_HERE).tag(number)
                    .raw(number == 0 ? manifest.encode() : vault.open(name, written.get(name))).toBytes());
        }
        return seeds;
    }

    public boolean accepts(byte[] input) throws IOException {
        if (input.length < 3) {
            return false;
        }
        boolean sealedHere = (input[0] & SEALED_HERE) != 0;
        String name = names.get(Byte.toUnsignedInt(input[1]) % names.size());
        boolean isManifest = name.equals(names.getFirst());
        byte[] content = Arrays.copyOfRange(input, 2, input.length);
        repository.files.putAll(written);
        repository.files.put(name,
                isManifest ? manifestOf(content, sealedHere) : sealedHere ? vault.seal(name, content) : content);
        try {
            ManifestFile file = ManifestFile.read(repository, manifest.name());
            Restore restore = Arrays.hashCode(input) % INPUTS_TO_A_RESTORE == 0
                    ? Restore.open(repository, null, List.of(), SECRET, new Quiet())
                    : new Restore(vault, file.open(vault).only(List.of()), SECRET, new Quiet());
            restore.verify();
            if (!sealedHere) {
                assertThat(restore.manifest().encode()).isEqualTo(manifest.encode());
                assertThat(isManifest || Arrays.equals(content, written.get(name))).as("the file is unchanged")
                        .isTrue();
            }
            return true;
        } catch (BackupException _) {
            return false;
        }
    }

    /** Anyone who can write the file can put its checksum right. */
    private byte[] manifestOf(byte[] content, boolean sealedHere) {
        String name = names.getFirst();
        byte[] real = written.get(name);
        Encoder body = new Encoder();
        if (sealedHere) {
            int sealedBytes = vault.seal(name, manifest.encode()).length;
            body.raw(Arrays.copyOf(real, real.length - SHA256_BYTES - sealedBytes)).raw(vault.seal(name, content));
        } else {
            body.raw(Arrays.copyOf(content, Math.max(0, content.length - SHA256_BYTES)));
        }
        byte[] bytes = body.toBytes();
        return new Encoder().raw(bytes).raw(Digests.sha256().digest(bytes)).toBytes();
    }

    private static final class Memory implements Repository {
        final Map<String, byte[]> files = new ConcurrentHashMap<>();

        @Override
        public void put(String name, byte[] content) {
            files.put(name, content);
        }

        @Override
        public Optional<byte[]> get(String name) {
            return Optional.ofNullable(files.get(name));
        }

        @Override
        public List<String> list(String folder) {
            return files.keySet().stream().filter(name -> name.startsWith(folder + "/"))
                    .map(name -> name.substring(folder.length() + 1)).toList();
        }
    }

    private static final class Quiet implements Progress {
        @Override
        public void step(String what) {}

        @Override
        public void moved(long bytes) {}

        @Override
        public void warn(String problem) {}
    }
}
