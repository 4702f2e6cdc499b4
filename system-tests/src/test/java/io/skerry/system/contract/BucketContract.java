package io.skerry.system.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStore;
import io.skerry.api.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

interface BucketContract extends StoreContract {
    @Test
    default void aBucketIsCreatedFoundListedAndDeleted() {
        BucketStore buckets = store().buckets();
        BucketInfo created = buckets.create(uniqueName(), new BucketSettings(true));

        assertThat(created.settings().dedup()).isTrue();
        assertThat(buckets.get(created.name())).isEqualTo(created);
        assertThat(buckets.list()).contains(created).map(BucketInfo::name).isSorted();
        assertRefused(Refusal.BUCKET_EXISTS, () -> buckets.create(created.name(), BucketSettings.DEFAULT));

        buckets.delete(created.name());
        assertThat(buckets.list()).doesNotContain(created);
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> buckets.get(created.name()));
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> buckets.delete(created.name()));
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
