package io.skerry.system.formats;

import io.skerry.api.Credentials;
import io.skerry.cli.backup.Progress;
import io.skerry.server.control.FeatureLevel;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Database;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.upkeep.Pace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** The fixtures of one feature level, which {@link WriteFixtures} wrote when that level was the latest. */
public record Fixtures(int level) {
    static final String SECRET = "not-a-real-cluster-secret";
    static final String OFFERED_SECRET = "not-a-real-secret-either";
    static final Credentials ROOT = new Credentials("fixture-root", "not-a-real-secret-key");
    /** The time on a fixture's node, which stands still, so that nothing expires and its answers repeat. */
    static final Instant NOW = Instant.parse("2025-01-01T12:00:00Z");
    static final Progress UNWATCHED = new Progress() {
        @Override
        public void step(String what) {}

        @Override
        public void moved(long bytes) {}

        @Override
        public void warn(String problem) {
            throw new AssertionError(problem);
        }
    };
    private static final Duration NEVER = Duration.ofDays(36_500);
    /** Locks and logs, which name the machine, and what no start reads. */
    private static final Pattern LEFT_OUT = Pattern.compile("(.*/)?(lock|LOCK|LOG.*|OPTIONS-.*|in_use\\.lock|ballast)");

    static List<Fixtures> all() {
        return IntStream.rangeClosed(1, FeatureLevel.OWN).mapToObj(Fixtures::new).toList();
    }

    static Fixtures latest() {
        return new Fixtures(FeatureLevel.OWN);
    }

    /** Upkeep makes one round at the start, and frees nothing. */
    static NodeConfig config(Path data) {
        return NodeConfig.of(data).withClock(InstantSource.fixed(NOW))
                .withPace(new Pace(NEVER, NEVER, NEVER, NEVER, NEVER, NEVER));
    }

    /** Gives one of a node's small files another version, with a checksum to match, and returns its bytes. */
    public static byte[] raiseVersion(Path file, int version) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes["SKERRYND".length()] = (byte) version;
        return rewriteChecked(file, bytes);
    }

    static byte[] rewriteChecked(Path file, byte[] bytes) throws IOException {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length - Long.BYTES);
        Files.write(file, ByteBuffer.wrap(bytes).putLong(bytes.length - Long.BYTES, crc.getValue()).array());
        return bytes;
    }

    /** The bytes of a lone node's flushed rows, in Latin-1 by key. Group 0 is control, and 1 the shard. */
    static Map<String, String> flushedRows(Path data, int group) throws IOException {
        Map<String, String> rows = new TreeMap<>();
        try (Database database = Database.openReadOnly(data.resolve("metadata/rows/" + group));
                Cursor cursor = database.scan(new byte[0], new byte[]{-1})) {
            while (cursor.next()) {
                rows.put(new String(cursor.key(), StandardCharsets.ISO_8859_1),
                        new String(cursor.value(), StandardCharsets.ISO_8859_1));
            }
        }
        return rows;
    }

    Path file(String name) {
        return Path.of("src/test/fixtures/level-" + level, name);
    }

    /** The tab-separated columns of each line. */
    List<List<String>> table(String name) throws IOException {
        return Files.readAllLines(file(name + ".tsv")).stream().map(line -> List.of(line.split("\t", -1))).toList();
    }

    void writeTable(String name, List<List<String>> lines) throws IOException {
        Files.write(file(name + ".tsv"), lines.stream().map(columns -> String.join("\t", columns)).toList());
    }

    Path unpack(String name, Path into) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file(name + ".zip")))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null;) {
                Path target = into.resolve(entry.getName());
                Files.createDirectories(target.getParent());
                Files.copy(zip, target);
            }
        }
        return into;
    }

    void pack(String name, Path folder) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file(name + ".zip")));
                Stream<Path> files = Files.walk(folder)) {
            zip.setLevel(Deflater.BEST_COMPRESSION);
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                ZipEntry entry = new ZipEntry(folder.relativize(file).toString());
                if (!LEFT_OUT.matcher(entry.getName()).matches()) {
                    entry.setTimeLocal(LocalDateTime.ofInstant(NOW, ZoneOffset.UTC));
                    zip.putNextEntry(entry);
                    Files.copy(file, zip);
                }
            }
        }
    }
}
