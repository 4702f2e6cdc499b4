package io.skerry.server.upkeep;

import java.time.Duration;

/**
 * How soon upkeep acts. No setting can lose data: a short one can only make a stalled request fail, or cause needless
 * work.
 *
 * @param tick the pause when there is nothing to do
 * @param linger how long garbage waits, which covers the moment between a reader's look-up and its pin
 * @param epoch the least time that a writer has between placing a piece and committing it
 * @param fullSweep the time between checks that every piece is still needed
 * @param scrub the time between checks that every piece is still sound
 * @param deadAfter how long a node may be down before its pieces and votes are replaced
 */
public record Pace(Duration tick, Duration linger, Duration epoch, Duration fullSweep, Duration scrub,
        Duration deadAfter) {
    public static final Pace DEFAULT = new Pace(Duration.ofMillis(500), Duration.ofSeconds(3), Duration.ofSeconds(15),
            Duration.ofHours(24), Duration.ofDays(14), Duration.ofMinutes(10));

    public Pace withDeadAfter(Duration value) {
        return new Pace(tick, linger, epoch, fullSweep, scrub, value);
    }
}
