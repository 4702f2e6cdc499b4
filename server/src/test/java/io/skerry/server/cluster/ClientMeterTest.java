package io.skerry.server.cluster;

import static io.skerry.server.cluster.ClientMeter.BYTES_PER_UNIT;
import static io.skerry.server.cluster.ClientMeter.HEAVY_UNITS_PER_SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ClientMeterTest {
    private long nowNanos = Long.MAX_VALUE - 1; // the clock wraps
    private final ClientMeter meter = new ClientMeter(nowNanos);

    @Test
    void theRateOfRequestsDecidesTheLoad() {
        assertThat(afterASecondOf(0, 0)).isEqualTo(ClientLoad.NONE);
        assertThat(afterASecondOf(1, 0)).isEqualTo(ClientLoad.LIGHT);
        assertThat(afterASecondOf(HEAVY_UNITS_PER_SECOND - 1, 0)).isEqualTo(ClientLoad.LIGHT);
        assertThat(afterASecondOf(HEAVY_UNITS_PER_SECOND, 0)).isEqualTo(ClientLoad.HEAVY);
    }

    @Test
    void oneLongTransferIsHeavy() {
        assertThat(afterASecondOf(1, HEAVY_UNITS_PER_SECOND * BYTES_PER_UNIT)).isEqualTo(ClientLoad.HEAVY);
    }

    @Test
    void aLoadOutlastsAPauseAndThenFades() {
        afterASecondOf(HEAVY_UNITS_PER_SECOND, 0);

        assertThat(afterASecondOf(1, 0)).isEqualTo(ClientLoad.HEAVY);
        assertThat(afterASecondOf(0, 0)).isEqualTo(ClientLoad.LIGHT);
        assertThat(afterASecondOf(0, 0)).isEqualTo(ClientLoad.NONE);
    }

    private ClientLoad afterASecondOf(int calls, int bytes) {
        for (int call = 0; call < calls; call++) {
            meter.note(bytes);
        }
        nowNanos += TimeUnit.SECONDS.toNanos(1);
        meter.count(nowNanos);
        return meter.load();
    }
}
