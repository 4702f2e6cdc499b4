package io.skerry.system.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ClusterStatus;
import io.skerry.api.Store;
import java.time.Duration;
import java.util.function.Predicate;

/** Waits for a store's status, and gives up with what that said last. */
record Watch(Store store) {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    ClusterStatus until(String what, Predicate<ClusterStatus> condition) throws InterruptedException {
        long endNanos = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            ClusterStatus status = store.admin().status();
            if (condition.test(status)) {
                return status;
            }
            assertThat(System.nanoTime() - endNanos).withFailMessage("Gave up waiting for %s: %s", what, status)
                    .isNegative();
            Thread.sleep(status.nodes().size() == 1 ? 20 : 200);
        }
    }

    void untilHealthy() throws InterruptedException {
        until("health", ClusterStatus::healthy);
    }

    /** Runs a scrub, and returns how many damaged pieces it found. */
    long scrub() throws InterruptedException {
        long number = store.admin().startScrub();
        return until("the scrub", status -> status.scrub().number() >= number && status.scrub().finished()).scrub()
                .damagedPieces();
    }
}
