package io.skerry.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final long MILLI = 1_000_000;

    private final ManualClock clock = new ManualClock();
    private final List<Long> startMillis = new ArrayList<>();
    private final List<Long> latencyMillis = new ArrayList<>();

    @Test
    void startsOperationsAtEvenIntervals() throws IOException {
        Schedule schedule = new Schedule(clock, Duration.ofSeconds(1), 4);
        follow(schedule, 7);

        assertThat(startMillis).containsExactly(0L, 250L, 500L, 750L);
        assertThat(latencyMillis).containsExactly(7L, 1L, 1L, 1L);
        assertThat(schedule.awaitEnd()).isEqualTo(1000 * MILLI);
    }

    @Test
    void chargesAStallToEveryOperationThatFellDueInIt() throws IOException {
        follow(new Schedule(clock, Duration.ofMillis(600), 10), 350);

        assertThat(latencyMillis).containsExactly(350L, 251L, 152L, 53L, 1L, 1L);
    }

    @Test
    void makesWhatFellDueEvenAfterTheEnd() throws IOException {
        Schedule schedule = new Schedule(clock, Duration.ofMillis(300), 10);
        follow(schedule, 1000);

        assertThat(latencyMillis).containsExactly(1000L, 901L, 802L);
        assertThat(schedule.awaitEnd()).isEqualTo(1002 * MILLI);
    }

    @Test
    void givesUpOnAServerThatIsFarBehind() {
        assertThatThrownBy(() -> follow(new Schedule(clock, Duration.ofSeconds(1), 10), 31_000))
                .hasMessageContaining("behind the fixed rate");
    }

    @Test
    void aClosedLoopSeesAStallOnce() throws IOException {
        follow(new Schedule(clock, Duration.ofMillis(353), Double.POSITIVE_INFINITY), 350);

        assertThat(latencyMillis).containsExactly(350L, 1L, 1L, 1L);
    }

    /** Every operation but the first takes 1 ms. */
    private void follow(Schedule schedule, long firstMillis) throws IOException {
        long origin = clock.now;
        schedule.follow(() -> {
            startMillis.add((clock.now - origin) / MILLI);
            clock.now += (startMillis.size() == 1 ? firstMillis : 1) * MILLI;
        }, nanos -> latencyMillis.add(nanos / MILLI));
    }

    private static final class ManualClock implements Schedule.Clock {
        long now = -123 * MILLI;

        @Override
        public long nanos() {
            return now;
        }

        @Override
        public void sleepUntil(long nanos) {
            now = Math.max(now, nanos);
        }
    }
}
