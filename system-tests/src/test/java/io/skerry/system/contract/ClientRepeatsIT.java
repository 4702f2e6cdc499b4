package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.Deleted;
import io.skerry.api.Deletion;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Renaming;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.UploadStore;
import io.skerry.api.file.Directories;
import io.skerry.api.file.Inodes;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.setting.Versioning;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A client repeats calls whose answers are lost, and whose first attempts land late. */
class ClientRepeatsIT extends RelayedTest {
    @ParameterizedTest
    @ValueSource(ints = {10, 70_000, 17 * MIB})
    void aPutWhoseAnswerIsLostAppliesOnce(int size) throws IOException {
        AtomicReference<ObjectInfo> first = new AtomicReference<>();
        ObjectInfo put = losingTheAnswer(() -> put("key", noise(1, size), Precondition.ABSENT), () -> {
            first.set(direct.objects().head(bucket, "key"));
            direct.objects().delete(bucket, "key", Precondition.NONE);
        });
        assertThat(put).isEqualTo(first.get());
        assertRefused(Refusal.NO_SUCH_KEY, () -> get("key"));
    }

    @Test
    void deletesWhoseAnswersAreLostSpareWhatWasWrittenSince() {
        List<String> keys = IntStream.range(100, 220).mapToObj(String::valueOf).toList();
        put("100", text("old"));
        losingTheAnswer(() -> done(() -> objects().delete(bucket, "100", Precondition.NONE)), () -> putDirectly("100"));
        assertThat(keys()).containsExactly("100");
        losingTheAnswer(() -> done(() -> objects().deleteAll(bucket, keys)), () -> putDirectly("101"));
        assertThat(keys()).containsExactly("101");
    }

    @Test
    void aVersionedPutAndDeleteWhoseAnswersAreLostMakeOneVersionEach() {
        setOption(BucketOption.VERSIONING, Versioning.ENABLED);
        ObjectInfo put = losingTheAnswer(() -> put("key", text("kept")));
        Deleted marker = losingTheAnswer(() -> objects().delete(bucket, Deletion.of("key")));

        assertThat(marker.marker()).isTrue();
        assertThat(objects().listVersions(bucket, ListQuery.ALL, "").page().entries())
                .map(version -> version.object().status().version())
                .containsExactly(marker.version(), put.status().version());
    }

    @Test
    void changesToAnObjectWhoseAnswersAreLostApplyOnce() {
        put("from", text("one"));
        ObjectInfo appended = losingTheAnswer(() -> send(
                objects().append(bucket, "from", 3, new BodyOptions(3, false, null)), text("two"), Expected.NOTHING));
        assertThat(appended).isEqualTo(objects().head(bucket, "from"));

        losingTheAnswer(() -> done(() -> objects().rename(bucket, Renaming.of("from", "to"))));
        losingTheAnswer(() -> done(() -> client.traits().setTags(current("to"), Map.of("by", "client"))),
                () -> direct.traits().setTags(current("to"), Map.of("by", "another")));
        assertThat(client.traits().tags(current("to"))).isEqualTo(Map.of("by", "another"));
    }

    @Test
    void anUploadSurvivesTheLossOfEveryAnswer() {
        UploadStore uploads = client.uploads();
        UploadInfo created = losingTheAnswer(() -> uploads.create(bucket, "key", ObjectMetadata.EMPTY, null));
        assertThat(uploads.list(bucket, ListQuery.ALL, "").entries()).containsExactly(created);
        UploadRef upload = new UploadRef(bucket, "key", created.id());
        PartInfo part = losingTheAnswer(
                () -> send(uploads.putPart(upload, 1, new BodyOptions(9, true, null)), noise(1, 9), Expected.NOTHING));
        assertThat(uploads.listParts(upload, 0, 10).parts()).containsExactly(part);
        AtomicReference<ObjectInfo> first = new AtomicReference<>();
        ObjectInfo completed = losingTheAnswer(() -> uploads.complete(upload,
                List.of(new CompletedPart(1, part.etag(), null)), Precondition.ABSENT, null, 9), () -> {
                    first.set(direct.objects().head(bucket, "key"));
                    putDirectly("key");
                });
        assertThat(completed).isEqualTo(first.get());
        UploadRef other = new UploadRef(bucket, "key", uploads.create(bucket, "key", ObjectMetadata.EMPTY, null).id());
        losingTheAnswer(() -> done(() -> uploads.abort(other)));
        assertThat(uploads.list(bucket, ListQuery.ALL, "").entries()).isEmpty();
    }

    @Test
    void aCopyOntoItsSourceSurvivesTheLossOfItsAnswer() {
        put("key", noise(1, 70_000));
        ObjectMetadata metadata = new ObjectMetadata(Map.of(), Map.of("a", "b"));
        try (ObjectReader source = objects().open(bucket, "key")) {
            assertThat(losingTheAnswer(() -> objects().copy(source, bucket, "key", metadata, Precondition.NONE, null)))
                    .isEqualTo(objects().head(bucket, "key"));
        }
    }

    @Test
    void fileCallsWhoseAnswersAreLostApplyOnce() {
        long file = losingTheAnswer(() -> file(ROOT, "a"));
        assertThat(find(ROOT, "a")).isEqualTo(file);
        losingTheAnswer(() -> directories().link(ALICE, file, ROOT, "b"));
        losingTheAnswer(() -> directories().rename(ALICE, ROOT, "b", ROOT, "c", false));
        losingTheAnswer(() -> directories().remove(ALICE, ROOT, "a", Directories.Removal.ANY));
        assertThat(namesIn(ROOT)).containsExactly("c");
        losingTheAnswer(() -> inodes().setXattr(ALICE, file, "x", text("y"), Inodes.Presence.ABSENT));
        losingTheAnswer(() -> inodes().removeXattr(ALICE, file, "x"));
        long changed = inodes().get(file).changed();
        assertThat(losingTheAnswer(() -> inodes().set(ALICE, file, NewAttributes.NONE.withMode(0600), changed)).after())
                .isEqualTo(inodes().get(file));
    }

    @Test
    void anAppendWhoseAnswerIsLostAppliesOnceWhateverFormTheFileHas() {
        long file = file(ROOT, "log");
        long size = 0;
        for (int length : new int[]{5, 5000, 70_000}) {
            size += length;
            assertThat(losingTheAnswer(() -> volume.contents().append(ALICE, file, ByteBuffer.wrap(noise(1, length))))
                    .after().size()).isEqualTo(size);
            assertThat(inodes().get(file).size()).isEqualTo(size);
        }
    }

    @Test
    void aResultIsRememberedThroughAMoveOfItsBucket() {
        int shard = shardOfBucket();
        int other = shard == 1 ? 2 : 1;
        long file = losingTheAnswer(() -> file(ROOT, "a"), () -> {
            direct.admin().moveBucket(bucket, other);
            await(() -> shardOfBucket() == other);
        });
        assertThat(find(ROOT, "a")).isEqualTo(file);
    }

    @Test
    void aChangeToBucketsWhoseAnswerIsLostSaysThatItsOutcomeIsUnknown() {
        String name = uniqueName();
        assertRefused(Refusal.UNAVAILABLE,
                () -> losingTheAnswer(() -> client.buckets().create(name, BucketSettings.DEFAULT)));
        assertThat(client.buckets().get(name).name()).isEqualTo(name);
    }

    @Test
    void aPutThatLandsAfterItsRepeatIsRefused() throws Exception {
        Callable<Boolean> late = delaying(() -> put("key", text("first")));
        put("key", text("second"));
        assertThat(late.call()).as("refused").isTrue();
        assertThat(get("key")).isEqualTo(text("second"));
    }

    @Test
    void aCallThatWasRefusedOnItsRepeatCannotLandLater() throws Exception {
        Callable<Boolean> late = delaying(() -> assertRefused(Refusal.NO_SUCH_FILE,
                () -> directories().remove(ALICE, ROOT, "a", Directories.Removal.ANY)));
        file(ROOT, "a");
        assertThat(late.call()).as("refused").isTrue();
        assertThat(namesIn(ROOT)).containsExactly("a");
    }

    @Test
    void aWriteThatLandsAfterItsRepeatIsFenced() throws Exception {
        long file = file(ROOT, "a");
        Callable<Boolean> late = delaying(() -> write(file, 0, text("old")));
        write(file, 0, text("new"));
        assertThat(late.call()).as("refused").isTrue();
        assertThat(textOf(file)).isEqualTo("new");
    }

    private <T> T losingTheAnswer(Supplier<T> call) {
        return losingTheAnswer(call, () -> {});
    }

    /** {@code meanwhile} runs after the node has made the change, and before the client hears anything. */
    private <T> T losingTheAnswer(Supplier<T> call, Runnable meanwhile) {
        settle();
        CompletableFuture<Void> lost = new CompletableFuture<>();
        cluster.faults.atNextResult.set(_ -> lost.completeAsync(() -> done(meanwhile)).exceptionally(_ -> null).join());
        try {
            return call.get();
        } finally {
            assertThat(lost).isCompleted();
        }
    }

    /** Makes a call whose first attempt is held back, and returns the way to deliver that. */
    private Callable<Boolean> delaying(Runnable call) {
        settle();
        CompletableFuture<Callable<Boolean>> late = new CompletableFuture<>();
        cluster.faults.atNextCall.set(late);
        call.run();
        return late.resultNow();
    }

    private void putDirectly(String key) {
        send(direct.objects().put(bucket, key, ObjectMetadata.EMPTY, Precondition.NONE, new BodyOptions(1, true, null)),
                new byte[1], Expected.NOTHING);
    }

    private static Void done(Runnable call) {
        call.run();
        return null;
    }
}
