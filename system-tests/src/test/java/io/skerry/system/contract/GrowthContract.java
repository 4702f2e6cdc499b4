package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Renaming;
import io.skerry.api.UploadRef;
import io.skerry.api.WriteOptions;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.setting.Quota;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Objects that change in place, by a rename or an append, and the quota that bounds a bucket. */
interface GrowthContract extends VolumeContract {
    @Test
    default void aRenameChangesOnlyTheKey() throws IOException {
        ObjectInfo put = put("a/from", noise(1, 70_000), WriteOptions.NONE.withTags(Map.of("a", "b")));
        put("b/to", text("replaced"));
        assertRefused(Refusal.PRECONDITION_FAILED, () -> objects().rename(bucket(),
                new Renaming("a/from", "b/to", Precondition.NONE, Precondition.ABSENT, null)));

        Renaming renaming = new Renaming("a/from", "b/to", Precondition.matching(put.etag()), Precondition.NONE, "t");
        objects().rename(bucket(), renaming);
        objects().rename(bucket(), renaming);

        assertThat(keys()).containsExactly("b/to");
        assertThat(get("b/to")).isEqualTo(noise(1, 70_000));
        assertThat(objects().head(bucket(), "b/to").etag()).isEqualTo(put.etag());
        assertThat(store().traits().tags(current("b/to"))).isEqualTo(Map.of("a", "b"));
        assertRefused(Refusal.NO_SUCH_KEY, () -> objects().rename(bucket(), Renaming.of("a/from", "c")));
    }

    @Test
    default void anAppendExtendsAnObjectOfAnyForm() throws IOException {
        put("empty", new byte[0]);
        put("inline", noise(1, 100));
        put("chunked", noise(2, 70_000));
        write(file(ROOT, "written"), 5000, noise(3, 5000));
        UploadRef upload = new UploadRef(bucket(), "parts",
                store().uploads().create(bucket(), "parts", ObjectMetadata.EMPTY, null).id());
        PartInfo part = send(store().uploads().putPart(upload, 1, new BodyOptions(9000, true, null)), noise(4, 9000),
                Expected.NOTHING);
        store().uploads().complete(upload, List.of(new CompletedPart(1, part.etag(), null)), Precondition.NONE, null,
                9000);

        for (String key : List.of("empty", "inline", "chunked", "written", "parts")) {
            ByteArrayOutputStream expected = new ByteArrayOutputStream();
            expected.write(get(key));
            for (byte[] more : List.of(noise(5, 7), noise(6, 140_000))) {
                ObjectInfo appended = append(key, expected.size(), more);
                expected.write(more);
                assertThat(appended).isEqualTo(objects().head(bucket(), key));
                assertThat(get(key)).as(key).isEqualTo(expected.toByteArray());
            }
        }
        assertRefused(Refusal.WRONG_OFFSET, () -> append("inline", 100, text("late")));
        assertRefused(Refusal.NO_SUCH_KEY, () -> append("absent", 1, text("more")));
    }

    @Test
    default void aQuotaBindsObjectsAndFilesAlike() {
        setOption(BucketOption.QUOTA, new Quota(100_000, 2));
        put("object", noise(1, 60_000));
        long file = file(ROOT, "file");

        assertRefused(Refusal.QUOTA_EXCEEDED, () -> put("third", new byte[0]));
        assertRefused(Refusal.QUOTA_EXCEEDED, () -> file(ROOT, "third"));
        assertRefused(Refusal.QUOTA_EXCEEDED, () -> append("object", 60_000, noise(2, 60_000)));
        assertRefused(Refusal.QUOTA_EXCEEDED, () -> write(file, 0, noise(3, 60_000)));
        assertThat(inodes().get(file).size()).isZero();

        put("object", noise(4, 90_000));
        objects().delete(bucket(), "object", Precondition.NONE);
        write(file, 0, noise(3, 60_000));
        assertThat(store().buckets().get(bucket()).bytes()).isEqualTo(60_000);
    }

    @Test
    default void aHugeFileWithManyNamesCannotOverflowTheQuota() {
        setOption(BucketOption.QUOTA, new Quota(100_000, 100));
        long file = file(ROOT, "file");
        for (int link = 1; link < 16; link++) {
            directories().link(ALICE, file, ROOT, "link" + link);
            assertRefused(Refusal.QUOTA_EXCEEDED,
                    () -> set(ALICE, file, NewAttributes.NONE.withSize(FileLimits.FILE_BYTES)));
        }
        assertThat(store().buckets().get(bucket()).bytes()).isZero();
    }

    private ObjectInfo append(String key, long offset, byte[] bytes) {
        return send(objects().append(bucket(), key, offset, new BodyOptions(bytes.length, false, null)), bytes,
                Expected.NOTHING);
    }
}
