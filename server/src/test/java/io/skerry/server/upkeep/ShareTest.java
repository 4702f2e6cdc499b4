package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.cluster.ClientLoad;
import org.junit.jupiter.api.Test;

class ShareTest {
    private ClientLoad load = ClientLoad.NONE;
    private boolean isUrgent;
    private final Share share = new Share(() -> load, 3, () -> isUrgent);

    @Test
    void withNoClientsWorkNeverRests() {
        assertThat(share.stepOf(800)).isEqualTo(800);
        assertThat(share.restAfter(10)).isZero();
    }

    @Test
    void besideALightLoadWorkTakesWholeStepsForHalfOfTheTime() {
        load = ClientLoad.LIGHT;

        assertThat(share.stepOf(800)).isEqualTo(800);
        assertThat(share.restAfter(10)).isEqualTo(10);
    }

    @Test
    void besideAHeavyLoadStepsAreSmallButNeverEmpty() {
        load = ClientLoad.HEAVY;

        assertThat(share.stepOf(800)).isEqualTo(100);
        assertThat(share.stepOf(1)).isEqualTo(1);
        assertThat(share.restAfter(10)).isEqualTo(30);
    }

    @Test
    void urgentWorkTakesWholeStepsForHalfOfTheTime() {
        load = ClientLoad.HEAVY;
        isUrgent = true;

        assertThat(share.stepOf(800)).isEqualTo(800);
        assertThat(share.restAfter(10)).isEqualTo(10);
    }
}
