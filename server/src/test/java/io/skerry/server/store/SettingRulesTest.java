package io.skerry.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.StoreException;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingRulesTest {
    private static List<LifecycleRule> expiringOn(String date) {
        return List.of(
                LifecycleRule.of("a", LifecycleFilter.ALL, new LifecycleAction.Expire(Due.on(Instant.parse(date)))));
    }

    /** Any object under such a rule would be shown with that date, and so could no longer be read through S3. */
    @ParameterizedTest
    @ValueSource(strings = {"+10000-01-01T00:00:00Z", "+1000000000-12-31T00:00:00Z", "-0001-12-31T00:00:00Z"})
    void aLifecycleHasNoDateThatCannotBeShown(String date) {
        assertThat(SettingRules.checkLifecycle(expiringOn("9999-12-31T00:00:00Z"))).hasSize(1);
        assertThatThrownBy(() -> SettingRules.checkLifecycle(expiringOn(date))).isInstanceOf(StoreException.class)
                .hasMessageContaining("years 0 to 9999");
    }
}
