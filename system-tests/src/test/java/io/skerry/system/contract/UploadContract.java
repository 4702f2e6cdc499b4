package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.Page;
import io.skerry.api.PartInfo;
import io.skerry.api.PartPage;
import io.skerry.api.PartRange;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.UploadStore;
import io.skerry.api.Writer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

interface UploadContract extends StoreContract {
    int PART = 5 * MIB;

    @Test
    default void theListedPartsBecomeTheObject() throws IOException {
        byte[] body = noise(1, 2 * PART + 10);
        UploadRef upload = create("key", null);
        putPart(upload, 2, noise(2, 10));
        putPart(upload, 5, noise(3, 10));
        List<CompletedPart> parts = List.of(putPart(upload, 1, Arrays.copyOfRange(body, 0, PART)),
                putPart(upload, 2, Arrays.copyOfRange(body, PART, 2 * PART)),
                putPart(upload, Limits.PARTS, Arrays.copyOfRange(body, 2 * PART, body.length)));
        assertRefused(Refusal.NO_SUCH_KEY, () -> get("key"));

        ObjectInfo info = complete(upload, parts);

        String etags = parts.stream().map(CompletedPart::etag).collect(Collectors.joining());
        assertThat(info.etag()).isEqualTo(md5(HexFormat.of().parseHex(etags)) + "-3");
        try (ObjectReader reader = objects().open(bucket(), "key")) {
            assertThat(reader.info()).isEqualTo(info);
            assertThat(read(reader, 0, body.length)).isEqualTo(body);
            assertThat(read(reader, PART - 3, PART + 6)).isEqualTo(Arrays.copyOfRange(body, PART - 3, 2 * PART + 3));
            assertThat(reader.part(3)).contains(new PartRange(2 * PART, 10, null));
            assertThat(reader.part(4)).isEmpty();
        }
        assertRefused(Refusal.NO_SUCH_UPLOAD, () -> putPart(upload, 1, new byte[1]));
    }

    @Test
    default void aRefusedCompletionLeavesTheUploadAndTheOldObject() throws IOException {
        put("key", noise(1, 9));
        UploadRef upload = create("key", null);
        CompletedPart one = putPart(upload, 1, noise(2, 9));
        CompletedPart two = putPart(upload, 2, noise(3, 9));

        assertRefused(Refusal.PART_TOO_SMALL, () -> complete(upload, List.of(one, two)));
        assertRefused(Refusal.INVALID_PART_ORDER, () -> complete(upload, List.of(two, one)));
        assertRefused(Refusal.INVALID_PART, () -> complete(upload, List.of(new CompletedPart(1, two.etag(), null))));
        assertRefused(Refusal.INVALID_PART, () -> complete(upload, List.of(new CompletedPart(3, two.etag(), null))));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> putPart(upload, Limits.PARTS + 1, new byte[1]));
        assertRefused(Refusal.INVALID_REQUEST,
                () -> uploads().complete(upload, List.of(two), Precondition.NONE, null, 10));
        assertRefused(Refusal.PRECONDITION_FAILED,
                () -> uploads().complete(upload, List.of(two), Precondition.ABSENT, null, 9));
        assertThat(get("key")).isEqualTo(noise(1, 9));

        complete(upload, List.of(two));
        assertThat(get("key")).isEqualTo(noise(3, 9));
    }

    @Test
    default void completingTwiceEvenAtOnceGivesOneResult() throws Exception {
        UploadRef upload = create("key", null);
        List<CompletedPart> parts = List.of(putPart(upload, 1, noise(1, 70_000)));

        List<Object> outcomes = race(8, _ -> uploads().complete(upload, parts, Precondition.ABSENT, null, 70_000));

        assertThat(outcomes).containsOnly(complete(upload, parts));
        assertRefused(Refusal.NO_SUCH_UPLOAD, () -> uploads().abort(upload));
        assertThat(get("key")).isEqualTo(noise(1, 70_000));
    }

    @ParameterizedTest
    @EnumSource
    default void theChecksumIsMadeAsPlanned(ChecksumAlgorithm algorithm) {
        byte[] body = noise(1, PART + 77);
        byte[] first = Arrays.copyOf(body, PART);
        byte[] second = Arrays.copyOfRange(body, PART, body.length);
        byte[] both = ByteBuffer.allocate(2 * algorithm.bytes()).put(checksum(algorithm, first).value())
                .put(checksum(algorithm, second).value()).array();
        Checksum composite = new Checksum(algorithm, checksum(algorithm, both).base64(), 2);

        for (boolean fullObject : new boolean[]{false, true}) {
            ChecksumPlan plan = new ChecksumPlan(algorithm, fullObject);
            if (fullObject && !algorithm.isCrc()) {
                assertRefused(Refusal.INVALID_REQUEST, () -> create("key", plan));
                continue;
            }
            UploadRef upload = create("key", plan);
            List<CompletedPart> parts = List.of(putPart(upload, 1, first), putPart(upload, 2, second));
            assertRefused(Refusal.BAD_CHECKSUM,
                    () -> uploads().complete(upload, parts, Precondition.NONE, checksum(algorithm, first), -1));
            assertThat(complete(upload, parts).checksum())
                    .isEqualTo(fullObject ? checksum(algorithm, body) : composite);
        }
    }

    @ParameterizedTest
    @EnumSource
    default void aCopyOfACompositeHasTheChecksumOfItsBytes(ChecksumAlgorithm algorithm) {
        byte[] body = noise(1, PART + 77);
        UploadRef upload = create("source", new ChecksumPlan(algorithm, false));
        complete(upload, List.of(putPart(upload, 1, Arrays.copyOf(body, PART)),
                putPart(upload, 2, Arrays.copyOfRange(body, PART, body.length))));

        for (String target : List.of(bucket(), newBucket(BucketSettings.DEFAULT))) {
            ObjectStore copier = objects();
            try (ObjectReader source = copier.open(bucket(), "source")) {
                ObjectInfo copy = copier.copy(source, target, "copy", ObjectMetadata.EMPTY, Precondition.NONE, null);
                assertThat(copy).isEqualTo(objects().head(target, "copy"));
                assertThat(copy.checksum()).isEqualTo(checksum(algorithm, body));
            }
        }
    }

    @Test
    default void aCopiedPartHasTheDigestsOfItsBytes() throws IOException {
        byte[] body = noise(1, PART + 100);
        UploadRef original = create("source", new ChecksumPlan(ChecksumAlgorithm.CRC32, false));
        complete(original, List.of(putPart(original, 1, Arrays.copyOf(body, PART)),
                putPart(original, 2, Arrays.copyOfRange(body, PART, body.length))));

        for (String target : List.of(bucket(), newBucket(BucketSettings.DEFAULT))) {
            ChecksumPlan plan = new ChecksumPlan(ChecksumAlgorithm.CRC32, true);
            UploadRef upload = new UploadRef(target, "copy",
                    uploads().create(target, "copy", ObjectMetadata.EMPTY, plan).id());
            List<CompletedPart> parts = new ArrayList<>();
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            for (int[] range : new int[][]{{0, PART}, {50, PART + 60}, {PART, PART + 100}}) {
                byte[] bytes = Arrays.copyOfRange(body, range[0], range[1]);
                Store copier = store();
                try (ObjectReader source = copier.objects().open(bucket(), "source")) {
                    copier.uploads().copyPart(upload, parts.size() + 1, source, range[0], bytes.length);
                }
                parts.add(new CompletedPart(parts.size() + 1, md5(bytes), checksum(plan.algorithm(), bytes)));
                expected.writeBytes(bytes);
            }
            complete(upload, parts);
            assertThat(get(target, "copy")).isEqualTo(expected.toByteArray());
        }
    }

    @Test
    default void partsAndUploadsAreListedInPages() {
        UploadRef older = create("a", null);
        UploadRef younger = create("a", null);
        create("d/1", null);
        IntStream.of(3, 1, 2).forEach(number -> putPart(older, number, noise(number, number)));

        PartPage firstParts = uploads().listParts(older, 0, 2);
        assertThat(firstParts.parts()).map(PartInfo::size).containsExactly(1L, 2L);
        assertThat(firstParts.truncated()).isTrue();
        assertThat(uploads().listParts(older, 1, 2).truncated()).isFalse();

        Page<UploadInfo> first = uploads().list(bucket(), new ListQuery("", "/", "", 1), "");
        assertThat(first.entries()).map(UploadInfo::id).containsExactly(older.id());
        Page<UploadInfo> rest = uploads().list(bucket(), new ListQuery("", "/", first.next(), 5), older.id());
        assertThat(rest.entries()).map(UploadInfo::id).containsExactly(younger.id());
        assertThat(rest.commonPrefixes()).containsExactly("d/");
        assertThat(objects().list(bucket(), ListQuery.ALL).entries()).isEmpty();
    }

    @Test
    default void anUploadAnswersOnlyToItsOwnKeyAndId() {
        UploadRef upload = create("key", null);

        assertRefused(Refusal.NO_SUCH_UPLOAD, () -> uploads().abort(new UploadRef(bucket(), "other", upload.id())));
        assertRefused(Refusal.NO_SUCH_UPLOAD, () -> uploads().abort(new UploadRef(bucket(), "key", "nonsense")));
        Writer<PartInfo> late = uploads().putPart(upload, 1, new BodyOptions(9, true, null));
        uploads().abort(upload);
        assertRefused(Refusal.NO_SUCH_UPLOAD, () -> send(late, noise(1, 9), Expected.NOTHING));
    }

    private UploadStore uploads() {
        return store().uploads();
    }

    private UploadRef create(String key, ChecksumPlan plan) {
        return new UploadRef(bucket(), key, uploads().create(bucket(), key, ObjectMetadata.EMPTY, plan).id());
    }

    private CompletedPart putPart(UploadRef upload, int number, byte[] body) {
        PartInfo part = send(uploads().putPart(upload, number, new BodyOptions(body.length, true, null)), body,
                new Expected(md5(body), null));
        return new CompletedPart(number, part.etag(), part.checksum());
    }

    private ObjectInfo complete(UploadRef upload, List<CompletedPart> parts) {
        return uploads().complete(upload, parts, Precondition.NONE, null, BodyOptions.UNKNOWN_SIZE);
    }
}
