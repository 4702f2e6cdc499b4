package io.skerry.system.s3;

import static io.skerry.system.Randoms.noise;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.skerry.api.BodyOptions;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Credentials;
import io.skerry.api.Expected;
import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectRef;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Store;
import io.skerry.api.UploadRef;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.internal.Digests;
import io.skerry.cli.backup.Repository;
import io.skerry.cli.backup.S3Repository;
import io.skerry.cli.importing.Import;
import io.skerry.cli.importing.Outcome;
import io.skerry.cli.importing.Unfinished;
import io.skerry.cli.s3.Listed;
import io.skerry.cli.s3.S3Client;
import io.skerry.cli.s3.S3Location;
import io.skerry.cli.s3.Signer;
import io.skerry.cli.transfer.Tally;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skerry as a client of another store, which is a node's own S3 port or a server that misbehaves. */
class OtherStoreTest {
    private static final int PART_BYTES = (int) Limits.MIN_PART_BYTES;
    private static final Import.Options USUAL = new Import.Options(16, true);
    private static final Import.Options IN_RANGES = new Import.Options(16, true, PART_BYTES);
    private static final ObjectMetadata METADATA = new ObjectMetadata(
            Map.of("content-type", "text/plain", "content-encoding", "gzip", "cache-control", "no-cache"),
            Map.of("author", "Zoë 李"));
    private static final WriteOptions TAGGED = WriteOptions.NONE.withTags(Map.of("team", "a b+c"));

    private static Endpoint endpoint;
    private static Store store;

    @TempDir
    Path notes;

    private final String from = endpoint.newBucket();
    private final String into = from + "-copy";
    private Tally tally = new Tally();

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        endpoint = new Endpoint(data);
        store = endpoint.node.root();
    }

    @AfterAll
    static void stop() {
        endpoint.close();
    }

    @Test
    void anImportKeepsKeysEtagsChecksumsMetadataAndTags() throws IOException {
        List<String> keys = new ArrayList<>(List.of("a b+c%2F&<~*", "/a//b", "a/../b", "dir/", "é\u0001\r\n😀"));
        Iterator<ChecksumAlgorithm> algorithms = List.of(ChecksumAlgorithm.values()).iterator();
        for (String key : keys) {
            put(key, noise(key.length() % 5 * 3000), true, algorithms.next());
        }
        putInParts("no checksum", null);
        putInParts("composite", new ChecksumPlan(ChecksumAlgorithm.SHA256, false));
        putInParts("full", new ChecksumPlan(ChecksumAlgorithm.CRC64NVME, true));
        keys.addAll(List.of("no checksum", "composite", "full"));

        assertThat(importFrom(endpoint.uri(), USUAL)).containsOnlyKeys(keys)
                .allSatisfy((_, outcome) -> assertThat(outcome).isEqualTo("VERIFIED"));
        for (String key : keys) {
            assertThat(store.objects().head(into, key)).usingRecursiveComparison().ignoringFields("modified")
                    .isEqualTo(store.objects().head(from, key));
            assertThat(store.traits().tags(ObjectRef.current(into, key))).isEqualTo(TAGGED.tags());
        }
        assertThat(notes).isEmptyDirectory();
    }

    @Test
    void aSecondImportCopiesOnlyWhatChanged() throws IOException {
        put("same", noise(1), true, null);
        put("opaque", noise(2), false, null);
        put("opaque with a checksum", noise(3), false, ChecksumAlgorithm.CRC32C);
        put("changes", new byte[]{1}, true, null);
        assertThat(importFrom(endpoint.uri(), USUAL)).containsEntry("opaque", "SIZE_ONLY")
                .containsEntry("opaque with a checksum", "VERIFIED");

        put("changes", new byte[]{2}, true, null);
        assertThat(importFrom(endpoint.uri(), USUAL)).containsOnlyKeys("changes");
        assertThat(tally.unchanged.sum()).isEqualTo(3);
    }

    @Test
    void anObjectTooLargeForOnePutGoesInRanges() throws IOException {
        byte[] bytes = noise(2 * PART_BYTES + 1);
        put("large", bytes, true, ChecksumAlgorithm.SHA1);

        assertThat(importFrom(endpoint.uri(), IN_RANGES)).isEqualTo(Map.of("large", "VERIFIED"));
        assertThat(store.objects().head(into, "large").parts()).isEqualTo(3);
        try (S3Client client = client(endpoint.uri())) {
            assertThat(client.get(into, "large", bytes.length).orElseThrow()).isEqualTo(bytes);
        }
        assertThat(importFrom(endpoint.uri(), IN_RANGES)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"whole", "parts", "ranges"})
    void damagedBytesAreNamedAndNeverPublished(String way) throws IOException {
        try (Source source = new Source(way.equals("parts"))) {
            source.bytes[PART_BYTES] ^= 1;
            Import.Options options = way.equals("ranges") ? IN_RANGES : USUAL;
            assertThat(importFrom(source.uri(), options).get("object")).contains("do not match its ETag");
            assertThat(store.objects().list(into, ListQuery.ALL).entries()).isEmpty();
            assertThat(store.uploads().list(into, ListQuery.ALL, "").entries()).isEmpty();

            assertThat(importFrom(source.uri(), new Import.Options(1, false))).containsEntry("object", "SIZE_ONLY");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChecksumIsCheckedWhereTheEtagIsNoMd5(boolean inParts) throws IOException {
        try (Source source = new Source(inParts)) {
            source.headers
                    .putAll(Map.of("x-amz-server-side-encryption", "aws:kms", "x-amz-checksum-crc32", "AAAAAA=="));
            assertThat(importFrom(source.uri(), USUAL).get("object")).contains("do not match its checksum");
            assertThat(store.uploads().list(into, ListQuery.ALL, "").entries()).isEmpty();
        }
    }

    @Test
    void aLaterRunFetchesOnlyThePartsThatAreMissing() throws IOException {
        try (Source source = new Source(true)) {
            source.refusedPart = 2;
            assertThat(importFrom(source.uri(), new Import.Options(1, true)).get("object")).contains("403");

            source.refusedPart = -1;
            source.breaksOff = true;
            assertThat(importFrom(source.uri(), USUAL)).containsEntry("object", "VERIFIED");
            assertThat(source.partsSent).containsExactly(1, 2, 2);
            assertThat(store.objects().head(into, "object").etag()).isEqualTo(source.etag);
        }
    }

    @Test
    void anObjectThatIsNotFoundFailsUnlessTheSourceNoLongerListsIt() throws IOException {
        try (Source source = new Source(false)) {
            source.refusedPart = 0;
            source.refusal = 404;
            assertThat(importFrom(source.uri(), USUAL).get("object")).contains("404");
            assertThat(tally.failed.sum()).isOne();

            source.goesWhenRefused = true;
            assertThat(importFrom(source.uri(), USUAL)).isEmpty();
            assertThat(tally.skipped.sum()).isOne();
        }
    }

    @Test
    void aMissingSourceMakesNoBucket() {
        store.buckets().delete(from);
        assertThatThrownBy(() -> importFrom(endpoint.uri(), USUAL)).hasMessageContaining("NoSuchBucket");
        assertThat(store.buckets().list()).noneMatch(bucket -> bucket.name().equals(into));
    }

    @Test
    void aBucketIsARepositoryForBackups() throws IOException {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int number = 0; number <= Limits.PAGE_ENTRIES; number++) {
                String key = "my site/many/" + number;
                threads.execute(() -> put(key, new byte[0], true, null));
            }
        }
        try (Repository repository = new S3Repository(client(endpoint.uri()), new S3Location(from, "my site"));
                Repository missing = new S3Repository(client(endpoint.uri()), new S3Location(into, ""))) {
            repository.put("packs/1", noise(100_000));
            repository.put("packs/2", new byte[0]);
            repository.put("packs-not", noise(1));
            assertThat(repository.get("packs/1").orElseThrow()).isEqualTo(noise(100_000));
            assertThat(repository.list("packs")).containsExactlyInAnyOrder("1", "2");
            assertThat(repository.list("many")).hasSize(Limits.PAGE_ENTRIES + 1).doesNotHaveDuplicates();
            assertThat(repository.list("absent")).isEmpty();

            assertThat(repository.get("packs/3")).isEmpty();
            assertThatThrownBy(() -> missing.get("packs/1")).hasMessageContaining("NoSuchBucket");
        }
    }

    /** Says for each key that was copied or failed how it was checked, or why. */
    private Map<String, String> importFrom(URI uri, Import.Options options) throws IOException {
        Map<String, String> told = new ConcurrentHashMap<>();
        tally = new Tally();
        try (S3Client client = client(uri)) {
            new Import(client, store, new Unfinished(notes), options, tally, new Import.Listener() {
                @Override
                public void copied(Listed object, Outcome outcome) {
                    told.put(object.key(), outcome.name());
                }

                @Override
                public void failed(Listed object, String reason) {
                    told.put(object.key(), reason);
                }
            }).copy(new S3Location(from, ""), into);
        }
        return told;
    }

    private static S3Client client(URI uri) {
        Credentials key = endpoint.node.rootCredentials();
        return new S3Client(uri, new Signer(key, null, "us-east-1"), null);
    }

    private void put(String key, byte[] bytes, boolean md5, ChecksumAlgorithm checksum) {
        try (Writer<ObjectInfo> writer = store.objects().put(from, key, METADATA, TAGGED, Precondition.NONE,
                new BodyOptions(bytes.length, md5, checksum))) {
            writer.write(ByteBuffer.wrap(bytes));
            writer.commit(Expected.NOTHING);
        }
    }

    private void putInParts(String key, ChecksumPlan plan) {
        UploadRef upload = new UploadRef(from, key, store.uploads().create(from, key, METADATA, TAGGED, plan).id());
        List<CompletedPart> parts = new ArrayList<>();
        for (int size : new int[]{PART_BYTES + 1, PART_BYTES, 7}) {
            try (Writer<PartInfo> writer = store.uploads().putPart(upload, parts.size() + 1,
                    new BodyOptions(size, true, null))) {
                writer.write(ByteBuffer.wrap(noise(size)));
                PartInfo part = writer.commit(Expected.NOTHING);
                parts.add(new CompletedPart(part.number(), part.etag(), part.checksum()));
            }
        }
        store.uploads().complete(upload, parts, Precondition.NONE, null, BodyOptions.UNKNOWN_SIZE);
    }

    /** A store of one object, which has two parts or none. */
    private static final class Source implements AutoCloseable {
        final byte[] bytes = noise(PART_BYTES + 100);
        final Map<String, String> headers = new HashMap<>();
        final List<Integer> partsSent = new CopyOnWriteArrayList<>();
        final String etag;
        volatile int refusedPart = -1;
        volatile int refusal = 403;
        volatile boolean goesWhenRefused;
        volatile boolean gone;
        volatile boolean breaksOff;

        private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                0);

        Source(boolean inParts) throws IOException {
            MessageDigest ofParts = Digests.md5();
            MessageDigest md5 = Digests.md5();
            md5.update(bytes, 0, PART_BYTES);
            ofParts.update(md5.digest());
            md5.update(bytes, PART_BYTES, bytes.length - PART_BYTES);
            ofParts.update(md5.digest());
            etag = inParts
                    ? HexFormat.of().formatHex(ofParts.digest()) + "-2"
                    : HexFormat.of().formatHex(md5.digest(bytes));
            server.createContext("/", this::answer);
            server.start();
        }

        URI uri() {
            return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        }

        private void answer(HttpExchange exchange) throws IOException {
            try (exchange) {
                String query = String.valueOf(exchange.getRequestURI().getQuery());
                int part = query.startsWith("partNumber=")
                        ? Integer.parseInt(query.substring("partNumber=".length()))
                        : 0;
                if (gone) {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().write("<ListBucketResult/>".getBytes(UTF_8));
                } else if (query.contains("list-type")) {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody()
                            .write(("<ListBucketResult><Contents><Key>object</Key><Size>" + bytes.length
                                    + "</Size><ETag>" + etag
                                    + "</ETag><LastModified>2020-01-01T00:00:00Z</LastModified>"
                                    + "</Contents></ListBucketResult>").getBytes(UTF_8));
                } else if (query.startsWith("tagging") || part == refusedPart) {
                    gone = goesWhenRefused;
                    exchange.sendResponseHeaders(part == refusedPart ? refusal : 501, -1);
                } else {
                    send(exchange, part);
                }
            }
        }

        private void send(HttpExchange exchange, int part) throws IOException {
            String range = exchange.getRequestHeaders().getFirst("Range");
            int piece = range == null ? part : range.startsWith("bytes=0-") ? 1 : 2;
            int start = piece == 2 ? PART_BYTES : 0;
            int length = piece == 1 ? PART_BYTES : bytes.length - start;
            headers.forEach(exchange.getResponseHeaders()::set);
            exchange.getResponseHeaders().set("x-amz-mp-parts-count", "2");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.getResponseHeaders().set("Content-Length", Integer.toString(length));
                exchange.sendResponseHeaders(200, -1);
                return;
            }
            partsSent.add(part);
            int sent = breaksOff ? length / 2 : length;
            breaksOff = false;
            exchange.sendResponseHeaders(piece == 0 ? 200 : 206, length);
            exchange.getResponseBody().write(bytes, start, sent);
        }

        @Override
        public void close() {
            server.stop(0);
        }
    }
}
