package io.skerry.server.node;

import static io.skerry.server.node.TestNode.BUCKET;
import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.await;
import static io.skerry.server.node.TestNode.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.Writer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deleted space comes back, and nothing that is still needed goes with it. */
class ReclaimTest {
    private static final int NEARLY_NOTHING = 64 * 1024;

    @TempDir
    private Path data;
    private TestNode node;

    @BeforeEach
    void start() throws StartException {
        node = new TestNode(TestNode.config(data));
    }

    @AfterEach
    void stop() {
        assertThat(node.store.admin().status().problems()).isEmpty();
        node.close();
    }

    @Test
    void everyKindOfGarbageComesBack() throws Exception {
        node.put("small", noise(1, 70_000));
        node.put("large", noise(2, 9 * MIB));
        node.put("large", noise(3, 9 * MIB));
        UploadRef aborted = node.createUpload("aborted");
        node.putPart(aborted, 1, noise(4, 5 * MIB));
        node.store.uploads().abort(aborted);
        UploadRef completed = node.createUpload("parts");
        node.putPart(completed, 1, noise(5, MIB));
        CompletedPart kept = node.putPart(completed, 1, noise(6, 5 * MIB));
        node.putPart(completed, 2, noise(7, MIB));
        node.store.uploads().complete(completed, List.of(kept), Precondition.NONE, null, -1);
        try (Writer<ObjectInfo> givenUp = node.writer(BUCKET, "given up", Precondition.NONE)) {
            givenUp.write(ByteBuffer.wrap(noise(8, 9 * MIB)));
        }
        try (Writer<ObjectInfo> loser = node.writer(BUCKET, "race", Precondition.ABSENT)) {
            loser.write(ByteBuffer.wrap(noise(9, MIB)));
            node.put("race", noise(10, 100));
            assertThatThrownBy(() -> loser.commit(Expected.NOTHING)).isInstanceOf(StoreException.class);
        }
        assertThat(node.usedBytes()).isGreaterThan(14 * MIB);

        node.store.objects().deleteAll(BUCKET, List.of("small", "large", "parts"));

        await("the space", () -> node.usedBytes() < NEARLY_NOTHING);
    }

    @Test
    void aDeletedBucketTakesItsUploadsWithIt() throws Exception {
        node.putPart(node.createUpload("unfinished"), 1, noise(1, 9 * MIB));

        node.store.buckets().delete(BUCKET);

        await("the space", () -> node.usedBytes() < NEARLY_NOTHING);
    }

    @Test
    void compactionKeepsTheSurvivorsOfMostlyDeadSegments() throws Exception {
        for (int i = 0; i < 200; i++) {
            node.put("k" + i, noise(i, 200_000));
        }
        node.store.objects().deleteAll(BUCKET,
                IntStream.range(0, 200).filter(i -> i % 10 != 0).mapToObj(i -> "k" + i).toList());

        await("compaction", () -> node.usedBytes() < 12 * MIB);

        for (int i = 0; i < 200; i += 10) {
            assertThat(node.get("k" + i)).isEqualTo(noise(i, 200_000));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 9 * MIB})
    void copiesWriteNoDataAndOutliveTheirSource(int size) throws Exception {
        byte[] body = noise(1, size);
        node.put("source", body);
        long used = node.usedBytes();

        node.copy("source", "source");
        node.copy("source", "copy");
        UploadRef upload = node.createUpload("range");
        try (ObjectReader source = node.store.objects().open(BUCKET, "source")) {
            String etag = node.store.uploads().copyPart(upload, 1, source, 7, size - 10).etag();
            node.store.uploads().complete(upload, List.of(new CompletedPart(1, etag, null)), Precondition.NONE, null,
                    -1);
        }
        assertThat(node.usedBytes()).isEqualTo(used);
        node.delete("source");
        node.awaitUpkeep();

        assertThat(node.get("copy")).isEqualTo(body);
        assertThat(node.get("range")).isEqualTo(Arrays.copyOfRange(body, 7, size - 3));
    }

    @Test
    void aRepeatedCompletionKeepsWhatTheFirstPublished() throws Exception {
        UploadRef upload = node.createUpload("key");
        List<CompletedPart> parts = List.of(node.putPart(upload, 1, noise(1, 5 * MIB)));
        for (int time = 0; time < 2; time++) {
            node.store.uploads().complete(upload, parts, Precondition.NONE, null, -1);
        }

        node.awaitUpkeep();

        assertThat(node.get("key")).isEqualTo(noise(1, 5 * MIB));
    }

    @Test
    void aDedupBucketStoresEqualChunksOnce() throws Exception {
        node.store.buckets().create("dedup", BucketSettings.DEFAULT.withDedup(true));
        byte[] body = noise(1, 8 * MIB);
        for (int i = 0; i < 6; i++) {
            node.put("dedup", "k" + i, body);
        }

        await("the extra sealings", () -> node.freedBytes() >= 5L * body.length);
        node.store.objects().deleteAll("dedup", List.of("k0", "k2", "k3", "k4", "k5"));
        node.awaitUpkeep();

        await("compaction", () -> node.usedBytes() < 2L * body.length);
        assertThat(node.get("dedup", "k1")).isEqualTo(body);
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 9 * MIB})
    void anOpenReaderOutlivesTheObject(int size) throws Exception {
        node.put("key", noise(1, size));
        try (ObjectReader reader = node.store.objects().open(BUCKET, "key")) {
            node.delete("key");
            node.awaitUpkeep();

            assertThat(TestNode.read(reader)).isEqualTo(noise(1, size));
        }
        await("the space", () -> node.usedBytes() < NEARLY_NOTHING);
    }

    @Test
    void aSlowUploadOutlivesManyEpochs() throws Exception {
        byte[] body = noise(1, 10 * MIB);
        try (Writer<ObjectInfo> writer = node.writer(BUCKET, "slow", Precondition.NONE)) {
            writer.write(ByteBuffer.wrap(body, 0, 5 * MIB));
            node.awaitUpkeep();
            writer.write(ByteBuffer.wrap(body, 5 * MIB, 5 * MIB));
            writer.commit(Expected.NOTHING);
        }

        assertThat(node.get("slow")).isEqualTo(body);
    }
}
