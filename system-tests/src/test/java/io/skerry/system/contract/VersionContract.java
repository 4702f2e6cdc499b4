package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Admin;
import io.skerry.api.BucketOption;
import io.skerry.api.Deleted;
import io.skerry.api.Deletion;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectRef;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.VersionInfo;
import io.skerry.api.VersionPage;
import io.skerry.api.WriteOptions;
import io.skerry.api.access.Acl;
import io.skerry.api.access.Grant;
import io.skerry.api.access.Grantee;
import io.skerry.api.access.Permission;
import io.skerry.api.file.Directories;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import io.skerry.api.setting.Versioning;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Versions, delete markers, locks, and what else an object has besides its bytes. */
interface VersionContract extends VolumeContract {
    @Test
    default void aVersionedBucketKeepsWhatIsOverwrittenAndDeleted() throws IOException {
        setOption(BucketOption.VERSIONING, Versioning.ENABLED);
        String first = put("dir/key", noise(1, 200_000)).status().version();
        String second = put("dir/key", text("second")).status().version();
        Deleted marker = objects().delete(bucket(), Deletion.of("dir/key"));

        assertThat(marker.marker()).isTrue();
        assertThat(keys()).isEmpty();
        assertThat(versions()).containsExactly(marker.version(), second, first);
        assertThat(get(new ObjectRef(bucket(), "dir/key", first), null)).isEqualTo(noise(1, 200_000));
        assertThatThrownBy(() -> get("dir/key")).isInstanceOfSatisfying(StoreException.class, refused -> {
            assertThat(refused.refusal()).isEqualTo(Refusal.NO_SUCH_KEY);
            assertThat(refused.deleteMarker()).isEqualTo(marker.version());
        });
        assertRefused(Refusal.IS_DELETE_MARKER,
                () -> objects().head(new ObjectRef(bucket(), "dir/key", marker.version()), null));
        assertRefused(Refusal.BUCKET_NOT_EMPTY, () -> store().buckets().delete(bucket()));

        assertThat(objects().delete(bucket(), Deletion.ofVersion("dir/key", marker.version()))).isEqualTo(marker);
        assertThat(get("dir/key")).isEqualTo(text("second"));
        objects().delete(bucket(), Deletion.ofVersion("dir/key", second));
        assertThat(get("dir/key")).isEqualTo(noise(1, 200_000));
        assertRefused(Refusal.NO_SUCH_VERSION, () -> objects().head(new ObjectRef(bucket(), "dir/key", second), null));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> objects().head(new ObjectRef(bucket(), "dir/key", "?"), null));
    }

    @Test
    default void aKeyHasOneNullVersion() throws IOException {
        assertThat(put("key", text("before")).status().version()).isNull();
        setOption(BucketOption.VERSIONING, Versioning.ENABLED);
        String kept = put("key", text("kept")).status().version();
        ObjectRef nullVersion = new ObjectRef(bucket(), "key", ObjectRef.NULL_VERSION);
        assertThat(versions()).containsExactly(kept, ObjectRef.NULL_VERSION);
        assertThat(get(nullVersion, null)).isEqualTo(text("before"));

        setOption(BucketOption.VERSIONING, Versioning.SUSPENDED);
        put("key", text("after"));
        assertThat(versions()).containsExactly(ObjectRef.NULL_VERSION, kept);
        assertThat(get(nullVersion, null)).isEqualTo(text("after"));
        assertThat(objects().delete(bucket(), Deletion.of("key"))).isEqualTo(new Deleted(ObjectRef.NULL_VERSION, true));
        assertThat(versions()).containsExactly(ObjectRef.NULL_VERSION, kept);
    }

    @Test
    default void theFilesOfAVersionedBucketAreReadOnly() {
        long file = file(ROOT, "file");
        write(file, 0, text("kept"));
        setOption(BucketOption.VERSIONING, Versioning.ENABLED);

        assertRefused(Refusal.READ_ONLY, () -> file(ROOT, "other"));
        assertRefused(Refusal.READ_ONLY, () -> write(file, 0, text("lost")));
        assertRefused(Refusal.READ_ONLY, () -> set(ALICE, file, NewAttributes.NONE.withSize(0L)));
        assertRefused(Refusal.READ_ONLY, () -> directories().remove(ALICE, ROOT, "file", Directories.Removal.ANY));
        assertThat(textOf(file)).isEqualTo("kept");
    }

    @Test
    default void aLockedVersionStays() {
        Instant until = Instant.now().plus(Duration.ofDays(1)).truncatedTo(ChronoUnit.SECONDS);
        WriteOptions complying = WriteOptions.NONE.withRetention(new Retention(Retention.Mode.COMPLIANCE, until));
        assertRefused(Refusal.INVALID_REQUEST, () -> put("key", text("no lock"), complying));
        setOption(BucketOption.VERSIONING, Versioning.ENABLED);
        setOption(BucketOption.OBJECT_LOCK, new ObjectLock(Retention.Mode.GOVERNANCE, 1, 0));
        String complied = put("key", text("1"), complying).status().version();
        String held = put("key", text("2"), WriteOptions.NONE.withLegalHold(true)).status().version();
        String governed = put("key", text("3")).status().version();

        assertThat(objects().deleteEach(bucket(), List.of(Deletion.ofVersion("key", governed), bypassing(complied),
                bypassing(held), bypassing(governed))))
                .map(outcome -> outcome.failure() == null ? outcome.deleted() : outcome.failure().refusal())
                .containsExactly(Refusal.LOCKED, Refusal.LOCKED, Refusal.LOCKED, new Deleted(governed, false));
        ObjectRef locked = new ObjectRef(bucket(), "key", complied);
        assertRefused(Refusal.LOCKED, () -> store().traits().setRetention(locked, null, true));
        assertRefused(Refusal.INVALID_BUCKET_STATE, () -> setOption(BucketOption.VERSIONING, Versioning.SUSPENDED));
        Retention longer = new Retention(Retention.Mode.COMPLIANCE, until.plusSeconds(1));
        store().traits().setRetention(locked, longer, false);
        assertThat(store().traits().retention(locked)).contains(longer);

        assertThat(store().traits().legalHold(current("key"))).isTrue();
        store().traits().setLegalHold(current("key"), false);
        objects().delete(bucket(), bypassing(held));
        assertThat(versions()).containsExactly(complied);
    }

    @Test
    default void tagsAndAclsChangeWithoutTheBytes() {
        ObjectInfo put = put("key", text("bytes"), WriteOptions.NONE.withTags(Map.of("a", "é"))
                .withAcl(Acl.canned("public-read")).withStorageClass(StorageClass.STANDARD_IA));
        assertThat(put.status().storageClass()).isEqualTo(StorageClass.STANDARD_IA);
        assertThat(objects().head(bucket(), "key").status().tagCount()).isOne();
        assertThat(store().traits().acl(current("key")).isPublic()).isTrue();

        store().traits().setTags(current("key"), Map.of("b", "", "c", "d"));
        store().traits().setAcl(current("key"), Acl.PRIVATE);
        assertRefused(Refusal.INVALID_TAG, () -> store().traits().setTags(current("key"), Map.of("", "nameless")));
        assertRefused(Refusal.NO_SUCH_KEY, () -> store().traits().tags(current("absent")));

        assertThat(store().traits().tags(current("key"))).isEqualTo(Map.of("b", "", "c", "d"));
        assertThat(store().traits().acl(current("key"))).isEqualTo(new Acl(Admin.DEFAULT_TENANT,
                List.of(new Grant(Grantee.tenant(Admin.DEFAULT_TENANT), Permission.FULL_CONTROL))));
        assertThat(objects().head(bucket(), "key")).extracting(ObjectInfo::etag, ObjectInfo::modified)
                .containsExactly(put.etag(), put.modified());
    }

    @Test
    default void aWrongOptionLeavesTheOldOne() {
        List<LifecycleRule> rules = List.of(expiringAfter(3));
        setOption(BucketOption.LIFECYCLE, rules);
        assertRefused(Refusal.INVALID_ARGUMENT, () -> setOption(BucketOption.LIFECYCLE, List.of(expiringAfter(-1))));
        assertRefused(Refusal.MALFORMED_POLICY, () -> setOption(BucketOption.POLICY, "{"));
        assertRefused(Refusal.INVALID_BUCKET_STATE,
                () -> setOption(BucketOption.OBJECT_LOCK, ObjectLock.WITHOUT_DEFAULT));

        assertThat(store().buckets().option(bucket(), BucketOption.LIFECYCLE)).contains(rules);
        assertThat(store().buckets().option(bucket(), BucketOption.POLICY)).isEmpty();
        assertThat(put("key", text("old")).status().expiry().ruleId()).isEqualTo("rule");
        setOption(BucketOption.LIFECYCLE, null);
        assertThat(objects().head(bucket(), "key").status().expiry()).isNull();
    }

    /** In pages of two, so that some end within a key. */
    private List<String> versions() {
        List<String> versions = new ArrayList<>();
        String version = "";
        for (String key = ""; key != null;) {
            VersionPage page = objects().listVersions(bucket(), new ListQuery("", "", key, 2), version);
            for (VersionInfo each : page.page().entries()) {
                assertThat(each.latest()).isEqualTo(versions.isEmpty());
                versions.add(each.object().status().version());
            }
            key = page.page().next();
            version = page.nextVersion();
        }
        return versions;
    }

    private static Deletion bypassing(String version) {
        return new Deletion("key", version, Precondition.NONE, true);
    }

    private static LifecycleRule expiringAfter(int days) {
        return LifecycleRule.of("rule", LifecycleFilter.ALL, new LifecycleAction.Expire(Due.after(days)));
    }
}
