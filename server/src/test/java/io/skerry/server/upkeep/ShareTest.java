package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ShareTest {
    private boolean hasClients;
    private boolean isUrgent;
    private final Share share = new Share(() -> hasClients, 3, () -> isUrgent);

    @Test
    void withNoClientsWorkNeverRests() {
        assertThat(share.stepOf(800)).isEqualTo(800);
        assertThat(share.restAfter(10)).isZero();
    }

    @Test
    void besideClientsStepsAreSmallButNeverEmpty() {
        hasClients = true;

        assertThat(share.stepOf(800)).isEqualTo(100);
        assertThat(share.stepOf(1)).isEqualTo(1);
        assertThat(share.restAfter(10)).isEqualTo(30);
    }

    @Test
    void urgentWorkTakesWholeStepsForHalfOfTheTime() {
        hasClients = true;
        isUrgent = true;

        assertThat(share.stepOf(800)).isEqualTo(800);
        assertThat(share.restAfter(10)).isEqualTo(10);
    }
}
