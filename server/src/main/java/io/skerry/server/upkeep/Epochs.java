package io.skerry.server.upkeep;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Since when each bucket's epoch has been known here. None may be ended that has not been seen to last. */
final class Epochs {
    private final Duration least;
    private final Map<Long, Sighting> sightings = new HashMap<>();

    private record Sighting(long epoch, long sinceNanos) {}

    Epochs(Duration least) {
        this.least = least;
    }

    boolean hasLasted(long bucket, long epoch) {
        Sighting seen = sightings.merge(bucket, new Sighting(epoch, System.nanoTime()),
                (old, fresh) -> old.epoch() == epoch ? old : fresh);
        return System.nanoTime() - seen.sinceNanos() >= least.toNanos();
    }

    void forget(long bucket) {
        sightings.remove(bucket);
    }
}
