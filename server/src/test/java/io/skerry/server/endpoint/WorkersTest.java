package io.skerry.server.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class WorkersTest {
    @Test
    void aDrainWaitsForTheRunningTaskAndRefusesTheNext() throws InterruptedException {
        Workers workers = new Workers("test", 4);
        Semaphore mayEnd = new Semaphore(0);
        workers.start(mayEnd::acquireUninterruptibly);

        Thread drain = Thread.ofPlatform().start(workers::drain);
        while (drain.isAlive() && drain.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }

        assertThatThrownBy(() -> workers.start(() -> {})).hasMessage("The node is stopping");
        assertThat(drain.isAlive()).isTrue();
        mayEnd.release();
        drain.join();
    }
}
