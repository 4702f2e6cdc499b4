package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Expected;
import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.Page;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Writer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

interface ObjectContract extends StoreContract {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4096, 4097, 65_536, 65_537, 131_073, 4 * MIB, 4 * MIB + 1, 9 * MIB})
    default void aBodyComesBackWholeAndInRanges(int size) throws IOException {
        byte[] body = noise(size, size);
        ObjectInfo written = put("key", body);

        assertThat(written.etag()).isEqualTo(md5(body));
        assertThat(objects().head(bucket(), "key")).isEqualTo(written);
        try (ObjectReader reader = objects().open(bucket(), "key")) {
            assertThat(read(reader, 0, size)).isEqualTo(body);
            Random random = new Random(size);
            for (int i = 0; i < 8; i++) {
                int from = random.nextInt(size + 1);
                int until = from + random.nextInt(size - from + 1);
                assertThat(read(reader, from, until - from)).isEqualTo(Arrays.copyOfRange(body, from, until));
            }
            assertRefused(Refusal.INVALID_ARGUMENT, () -> read(reader, size, 1));
        }
    }

    @ParameterizedTest
    @EnumSource
    default void metadataAndChecksumAreKept(ChecksumAlgorithm algorithm) {
        byte[] body = noise(1, 200_000);
        ObjectMetadata metadata = new ObjectMetadata(Map.of("content-type", "text/plain"), Map.of("a", "é", "b", ""));

        send(objects().put(bucket(), "key", metadata, Precondition.NONE,
                new BodyOptions(BodyOptions.UNKNOWN_SIZE, false, algorithm)), body,
                new Expected(null, checksum(algorithm, body)));

        ObjectInfo info = objects().head(bucket(), "key");
        assertThat(info.metadata()).isEqualTo(metadata);
        assertThat(info.checksum()).isEqualTo(checksum(algorithm, body));
        assertThat(info.etag()).as("not to be taken for an MD5").endsWith("-1");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5 * MIB})
    default void aBadBodyPublishesNothing(int size) throws IOException {
        byte[] old = noise(1, 70_000);
        byte[] body = noise(2, size);
        put("key", old);
        Function<Integer, Writer<ObjectInfo>> declaring = declared -> objects().put(bucket(), "key",
                ObjectMetadata.EMPTY, Precondition.NONE, new BodyOptions(declared, true, ChecksumAlgorithm.CRC32));

        assertRefused(Refusal.INCOMPLETE_BODY, () -> send(declaring.apply(size + 1), body, Expected.NOTHING));
        assertRefused(Refusal.INCOMPLETE_BODY, () -> send(declaring.apply(size - 1), body, Expected.NOTHING));
        assertRefused(Refusal.BAD_DIGEST, () -> send(declaring.apply(size), body, new Expected(md5(old), null)));
        assertRefused(Refusal.BAD_CHECKSUM,
                () -> send(declaring.apply(size), body, new Expected(null, checksum(ChecksumAlgorithm.CRC32, old))));
        try (Writer<ObjectInfo> uncommitted = declaring.apply(size)) {
            uncommitted.write(ByteBuffer.wrap(body));
        }

        assertThat(get("key")).isEqualTo(old);
    }

    @Test
    default void whatIsPastALimitIsRefusedBeforeAnyBody() {
        BodyOptions empty = new BodyOptions(0, true, null);
        ObjectMetadata large = new ObjectMetadata(Map.of(), Map.of("k", "v".repeat(Limits.USER_METADATA_BYTES)));

        put("é".repeat(Limits.KEY_BYTES / 2), new byte[0]);
        assertRefused(Refusal.KEY_TOO_LONG, () -> put("é".repeat(Limits.KEY_BYTES / 2) + "a", new byte[0]));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> put("", new byte[0]));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> put("half \uD83D", new byte[0]));
        assertRefused(Refusal.METADATA_TOO_LARGE, () -> objects().put(bucket(), "k", large, Precondition.NONE, empty));
        assertRefused(Refusal.TOO_LARGE, () -> objects().put(bucket(), "k", ObjectMetadata.EMPTY, Precondition.NONE,
                new BodyOptions(Limits.BODY_BYTES + 1, true, null)));
        assertRefused(Refusal.INVALID_ARGUMENT,
                () -> objects().deleteAll(bucket(), Collections.nCopies(Limits.PAGE_ENTRIES + 1, "k")));
    }

    @Test
    default void keysAreNeverTidiedAndListInByteOrder() throws IOException {
        List<String> keys = List.of(" ", ".", "..", "/", "/a", "a", "a+", "a.txt", "a/", "a/../b", "a//b", "a/b", "a0",
                "\uFFFD", "\uD83D\uDE00");
        keys.reversed().forEach(key -> put(key, key.getBytes(UTF_8)));

        assertThat(objects().list(bucket(), ListQuery.ALL).entries()).map(ObjectInfo::key).isEqualTo(keys);
        for (String key : keys) {
            assertThat(get(key)).asString(UTF_8).isEqualTo(key);
        }
    }

    @Test
    default void aDirectoryIsAnObjectOnlyIfItWasPut() {
        put("implied/key", new byte[0]);
        put("marked/", new byte[0]);

        assertRefused(Refusal.NO_SUCH_KEY, () -> objects().head(bucket(), "implied/"));
        assertRefused(Refusal.NO_SUCH_KEY, () -> objects().head(bucket(), "marked"));
        ObjectInfo marked = objects().head(bucket(), "marked/");
        put("marked/key", new byte[0]);
        objects().deleteAll(bucket(), List.of("marked/key", "implied/key", "missing"));

        assertThat(objects().list(bucket(), new ListQuery("", "/", "", 10)).commonPrefixes())
                .containsExactly("marked/");
        assertThat(objects().list(bucket(), ListQuery.ALL).entries()).containsExactly(marked);
    }

    @Test
    default void aListingKeepsItsPlaceWhileItsKeysAreDeleted() {
        List<String> keys = IntStream.range(10, 40).mapToObj(i -> "d" + i / 10 + "/" + i).toList();
        keys.forEach(key -> put(key, new byte[0]));

        List<String> seen = new ArrayList<>();
        for (String after = ""; after != null;) {
            Page<ObjectInfo> page = objects().list(bucket(), new ListQuery("", "", after, 5));
            List<String> listed = page.entries().stream().map(ObjectInfo::key).toList();
            objects().deleteAll(bucket(), listed);
            seen.addAll(listed);
            after = page.next();
        }

        assertThat(seen).isEqualTo(keys);
    }

    @Test
    default void preconditionsGuardWritesAndDeletes() throws IOException {
        assertRefused(Refusal.NO_SUCH_KEY, () -> put("key", noise(1, 9), Precondition.matching("*")));
        String first = put("key", noise(1, 9), Precondition.ABSENT).etag();
        put("key", noise(2, 9), Precondition.matching(first));

        assertRefused(Refusal.PRECONDITION_FAILED, () -> put("key", noise(3, 9), Precondition.ABSENT));
        assertRefused(Refusal.PRECONDITION_FAILED, () -> put("key", noise(3, 9), Precondition.matching(first)));
        assertRefused(Refusal.PRECONDITION_FAILED,
                () -> objects().delete(bucket(), "key", Precondition.matching(first)));
        assertThat(get("key")).isEqualTo(noise(2, 9));
    }

    @Test
    default void ofRacingFirstWritesExactlyOneWins() throws Exception {
        // All are started before any commits, so only the commit can decide.
        List<Writer<ObjectInfo>> writers = Stream.generate(() -> objects().put(bucket(), "key", ObjectMetadata.EMPTY,
                Precondition.ABSENT, new BodyOptions(70_000, true, null))).limit(16).toList();

        List<Object> outcomes = race(16, i -> send(writers.get(i), noise(i, 70_000), Expected.NOTHING));

        assertThat(outcomes).filteredOn(Refusal.PRECONDITION_FAILED::equals).hasSize(15);
        assertThat(get("key")).isEqualTo(noise(outcomes.indexOf(objects().head(bucket(), "key")), 70_000));
    }

    @Test
    default void aReaderKeepsTheStateThatItOpened() throws IOException {
        put("key", noise(1, 5 * MIB));
        try (ObjectReader reader = objects().open(bucket(), "key")) {
            put("key", noise(2, 5 * MIB));

            assertThat(read(reader, 0, 5 * MIB)).isEqualTo(noise(1, 5 * MIB));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 70_000, 5 * MIB})
    default void aCopyHasTheSameBytesAndEtagInAnyBucket(int size) throws IOException {
        byte[] body = noise(1, size);
        put("source", body);
        ObjectMetadata metadata = new ObjectMetadata(Map.of(), Map.of("new", "value"));

        for (String target : List.of(bucket(), newBucket(BucketSettings.DEFAULT.withDedup(true)))) {
            ObjectStore copier = objects();
            try (ObjectReader source = copier.open(bucket(), "source")) {
                ObjectInfo copy = copier.copy(source, target, "copy", metadata, Precondition.ABSENT,
                        ChecksumAlgorithm.SHA1);

                assertThat(copy).isEqualTo(objects().head(target, "copy")).extracting(ObjectInfo::etag,
                        ObjectInfo::metadata, ObjectInfo::checksum)
                        .containsExactly(md5(body), metadata, checksum(ChecksumAlgorithm.SHA1, body));
            }
            assertThat(get(target, "copy")).isEqualTo(body);
        }
    }

    @Test
    default void aBucketCountsItsObjectsAndIsNotDeletedWithAny() {
        put("a", noise(1, 10));
        put("a", noise(1, 20));
        put("d/", noise(1, 5));

        assertThat(store().buckets().get(bucket())).extracting(BucketInfo::objects, BucketInfo::bytes)
                .containsExactly(2L, 25L);
        assertRefused(Refusal.BUCKET_NOT_EMPTY, () -> store().buckets().delete(bucket()));
    }

    @Test
    default void aWriteDoesNotLandInALaterBucketOfTheSameName() {
        Writer<ObjectInfo> late = objects().put(bucket(), "key", ObjectMetadata.EMPTY, Precondition.NONE,
                new BodyOptions(9, true, null));
        store().buckets().delete(bucket());
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> objects().head(bucket(), "key"));
        store().buckets().create(bucket(), BucketSettings.DEFAULT);

        // Not NO_SUCH_BUCKET, since one of that name exists, and the node cannot tell that it did not all along.
        assertRefused(Refusal.UNAVAILABLE, () -> send(late, noise(1, 9), Expected.NOTHING));
        assertRefused(Refusal.NO_SUCH_KEY, () -> objects().head(bucket(), "key"));
    }
}
