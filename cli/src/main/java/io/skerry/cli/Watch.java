package io.skerry.cli;

import io.skerry.api.ClusterStatus;
import io.skerry.api.StoreException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Follows work that the cluster does in the background, through lost nodes and elections, and reports progress. */
final class Watch {
    /** How long no node may answer. */
    private static final Duration OUTAGE = Duration.ofMinutes(1);
    /** How long a node's status may lag behind the call that started the work. */
    private static final Duration LAG = Duration.ofSeconds(10);
    private static final Duration FIRST_POLL = Duration.ofMillis(200);
    private static final Duration SLOWEST_POLL = Duration.ofSeconds(5);
    private static final Duration FIRST_REPORT = Duration.ofSeconds(2);

    private final Supplier<ClusterStatus> source;
    private final Consumer<String> progress;
    private final long startNanos = System.nanoTime();
    private Duration lastGoodPoll = Duration.ZERO;
    private Duration nextReport = FIRST_REPORT;
    private String reported = "";

    Watch(Supplier<ClusterStatus> source, Consumer<String> progress) {
        this.source = source;
        this.progress = progress;
    }

    /**
     * Returns the first status in which nothing remains to be done.
     *
     * @param remaining says what does remain, or throws a {@link Failure} if the work is not under way
     */
    ClusterStatus until(Function<ClusterStatus, Optional<String>> remaining) {
        Duration lastAnswer = Duration.ZERO;
        while (true) {
            try {
                ClusterStatus status = source.get();
                lastAnswer = elapsed();
                Optional<String> left = remaining.apply(status);
                if (left.isEmpty()) {
                    return status;
                }
                lastGoodPoll = lastAnswer;
                report(left.get());
            } catch (StoreException e) {
                if (!e.refusal().isTransient() || isPast(lastAnswer.plus(OUTAGE))) {
                    throw e;
                }
                lastGoodPoll = elapsed();
                report("Waiting for an answer. " + e.getMessage());
            } catch (Failure notUnderWay) {
                if (isPast(lastGoodPoll.plus(LAG))) {
                    throw notUnderWay;
                }
            }
            // The longer the work, the rarer the polls and the reports.
            Duration pause = FIRST_POLL.plus(elapsed().dividedBy(50));
            LockSupport.parkNanos(Math.min(pause.toNanos(), SLOWEST_POLL.toNanos()));
        }
    }

    private void report(String line) {
        if (!line.equals(reported) && isPast(nextReport)) {
            progress.accept(line);
            reported = line;
            nextReport = elapsed().plus(FIRST_REPORT).plus(elapsed().dividedBy(20));
        }
    }

    private boolean isPast(Duration sinceStart) {
        return elapsed().compareTo(sinceStart) > 0;
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
