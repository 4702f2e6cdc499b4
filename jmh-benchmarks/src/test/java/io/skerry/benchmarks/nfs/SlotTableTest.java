package io.skerry.benchmarks.nfs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class SlotTableTest {
    private final SlotTable table = new SlotTable(4);

    @Test
    void givesTheLowestFreeSlotItsNextSequence() throws IOException {
        SlotTable.Slot first = table.take();
        assertThat(table.take()).isEqualTo(new SlotTable.Slot(1, 1, 1));
        table.release(first, 3);

        assertThat(table.take()).isEqualTo(new SlotTable.Slot(0, 2, 1));
    }

    @Test
    void waitsWhileTheServerWantsNoMoreSlotsInUse() throws Exception {
        SlotTable.Slot first = table.take();
        table.release(table.take(), 0);
        FutureTask<SlotTable.Slot> next = new FutureTask<>(table::take);
        Thread taker = Thread.ofPlatform().start(next);
        while (taker.isAlive() && taker.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        table.release(first, 0);

        assertThat(next.get()).isEqualTo(new SlotTable.Slot(0, 2, 0));
    }
}
