package io.skerry.server.upkeep;

import java.time.Duration;

/**
 * How soon upkeep acts. No setting can lose data: a short one can only make a stalled request fail.
 *
 * @param tick the pause when there is nothing to do
 * @param linger how long garbage waits, which covers the moment between a reader's look-up and its pin
 * @param epoch the least time that a writer has between placing a piece and committing it
 * @param fullSweep the time between checks of every piece
 */
public record Pace(Duration tick, Duration linger, Duration epoch, Duration fullSweep) {
    public static final Pace DEFAULT = new Pace(Duration.ofMillis(500), Duration.ofSeconds(3), Duration.ofSeconds(20),
            Duration.ofHours(24));
}
