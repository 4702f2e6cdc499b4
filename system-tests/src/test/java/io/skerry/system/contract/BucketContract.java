package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStore;
import io.skerry.api.DeviceClass;
import io.skerry.api.Protection;
import io.skerry.api.Refusal;
import io.skerry.api.file.FileDefaults;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

interface BucketContract extends StoreContract {
    @Test
    default void aBucketIsCreatedFoundListedAndDeleted() {
        BucketStore buckets = store().buckets();
        BucketInfo created = buckets.create(uniqueName(), BucketSettings.DEFAULT.withDedup(true));

        assertThat(created.settings().dedup()).isTrue();
        assertThat(buckets.get(created.name())).isEqualTo(created);
        assertThat(buckets.list()).contains(created).map(BucketInfo::name).isSorted();
        assertRefused(Refusal.BUCKET_EXISTS, () -> buckets.create(created.name(), BucketSettings.DEFAULT));

        buckets.delete(created.name());
        assertThat(buckets.list()).doesNotContain(created);
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> buckets.get(created.name()));
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> buckets.delete(created.name()));
    }

    @Test
    default void settingsAreKeptAndChangedOneAtATime() {
        BucketSettings coded = new BucketSettings(true, Protection.coded(4, 2), DeviceClass.BULK);
        String name = newBucket(coded);
        assertThat(store().buckets().get(name).settings()).isEqualTo(coded);

        BucketSettings copied = coded.withProtection(Protection.copies(2));
        assertThat(store().buckets().change(name, copied.protection(), null).settings()).isEqualTo(copied);
        assertThat(store().buckets().get(name).settings()).isEqualTo(copied);

        BucketInfo changed = store().buckets().change(name, null, DeviceClass.FAST);
        assertThat(changed.settings()).isEqualTo(copied.withDeviceClass(DeviceClass.FAST));
        assertThat(store().buckets().list()).contains(changed);
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> store().buckets().change(uniqueName(), Protection.DEFAULT, null));
    }

    @Test
    default void fileDefaultsAreKeptUnlessTheyGrantMoreThanPermissions() {
        FileDefaults wanted = new FileDefaults(-2, 100, 0640, 0750);
        assertThat(store().buckets().fileDefaults(bucket()).withOwner(-2, 100).withMode(0640)).isEqualTo(wanted);
        store().buckets().setFileDefaults(bucket(), wanted);

        for (FileDefaults bad : List.of(wanted.withMode(04755), new FileDefaults(0, 0, 0644, -1),
                wanted.withOwner(-1, 0), wanted.withOwner(0, -1))) {
            assertRefused(Refusal.INVALID_ARGUMENT, () -> store().buckets().setFileDefaults(bucket(), bad));
        }
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> store().buckets().setFileDefaults(uniqueName(), wanted));
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> store().buckets().fileDefaults(uniqueName()));
        assertThat(store().buckets().fileDefaults(bucket())).isEqualTo(wanted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"copies:1", "copies:9", "ec:2+1", "ec:8+3"})
    default void objectsOutliveAChangeOfProtectionWhateverTheNumberOfNodes(String protection) throws IOException {
        put("before", noise(1, MIB));
        store().buckets().change(bucket(), Protection.parse(protection), DeviceClass.BULK);
        put("after", noise(2, MIB));

        awaitHealthy();

        assertThat(get("before")).isEqualTo(noise(1, MIB));
        assertThat(get("after")).isEqualTo(noise(2, MIB));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "3", "copies:0", "copies:10", "ec:1+2", "ec:4+0", "ec:17+2", "ec:4+9", "raid:5"})
    default void aProtectionThatMakesNoSenseIsRefused(String protection) {
        assertRefused(Refusal.INVALID_ARGUMENT,
                () -> store().buckets().change(bucket(), Protection.parse(protection), null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ab", "Upper", "under_score", "-lead", "trail-", "two..dots", "dot.-dash", "10.1.2.3",
            "a/b/c", "new\nline", "sixty-four-characters-is-one-more-than-a-bucket-name-may-have-00"})
    default void aBadBucketNameIsRefused(String name) {
        assertRefused(Refusal.INVALID_BUCKET_NAME, () -> store().buckets().create(name, BucketSettings.DEFAULT));
    }

    @Test
    default void ofRacingCreatorsOneWins() throws Exception {
        String name = uniqueName();

        List<Object> outcomes = race(8, _ -> store().buckets().create(name, BucketSettings.DEFAULT));

        assertThat(outcomes).filteredOn(Refusal.BUCKET_EXISTS::equals).hasSize(7);
        assertThat(outcomes).contains(store().buckets().get(name));
    }
}
