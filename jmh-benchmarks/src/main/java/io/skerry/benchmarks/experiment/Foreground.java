package io.skerry.benchmarks.experiment;

import io.skerry.benchmarks.load.Load;
import io.skerry.benchmarks.load.Schedule;
import io.skerry.benchmarks.load.Shape;
import io.skerry.benchmarks.load.Tally;
import io.skerry.benchmarks.server.Metrics;
import io.skerry.benchmarks.server.SkerryCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A mixed load at a fixed rate, a second at a time. The node's counters are read in between, which delays no request. */
final class Foreground {
    /** Deleted pieces are freed after two epochs. */
    private static final int MOST_SECONDS_TO_BEGIN = 120;
    /** A shorter pause may be a rest between two steps. */
    private static final int STILL_SECONDS_AT_END = 3;
    private static final int SECONDS_TO_WAKE = 2;

    private final Load load;
    private final SkerryCluster node;
    private final double perSecond;

    /** What the clients and the node did in some time. */
    record Period(List<Tally> seconds, Reading from, Reading to) {
        Period plus(Period next) {
            return new Period(Stream.concat(seconds.stream(), next.seconds.stream()).toList(), from, next.to);
        }

        Tally tally() {
            return seconds.stream().reduce(Tally::plus).orElseThrow();
        }

        /** One stall of a shared disk decides the p99 of the whole, and does not move this. */
        double medianP99Micros() {
            return seconds.stream().mapToDouble(second -> second.micros(99)).sorted().toArray()[seconds.size() / 2];
        }

        double mibPerSecond(Work work) {
            return (work.bytes(to.metrics()) - work.bytes(from.metrics())) / (1 << 20) * 1e9
                    / (to.atNanos() - from.atNanos());
        }

        boolean has(Work work) {
            return mibPerSecond(work) > 0;
        }
    }

    record Reading(Metrics metrics, long atNanos) {}

    Foreground(Load load, SkerryCluster node, double perSecond) {
        this.load = load;
        this.node = node;
        this.perSecond = perSecond;
    }

    /** Fails if there was any upkeep. */
    Period quiet(int seconds) throws IOException {
        load.run(Shape.MIXED, Schedule.fixedRate(Duration.ofSeconds(SECONDS_TO_WAKE), perSecond));
        Period whole = second(read());
        for (int second = 1; second < seconds; second++) {
            whole = whole.plus(second(whole.to()));
        }
        if (Stream.of(Work.values()).anyMatch(whole::has)) {
            throw new IOException("The node did upkeep in the time that was to be quiet");
        }
        return whole;
    }

    /** Up to so many seconds, which lie between two that had some of the work. Fails if there are none. */
    Period beside(Work work, int seconds) throws IOException {
        Period last = second(read());
        for (int waited = 0; !last.has(work); waited++) {
            if (waited == MOST_SECONDS_TO_BEGIN) {
                throw new IOException("The " + work + " did not begin");
            }
            last = second(last.to());
        }
        List<Period> periods = new ArrayList<>();
        int covered = 0;
        while (covered < seconds && periods.size() - covered <= STILL_SECONDS_AT_END) {
            last = second(last.to());
            covered = last.has(work) ? periods.size() : covered;
            periods.add(last);
        }
        return periods.stream().limit(covered).reduce(Period::plus)
                .orElseThrow(() -> new IOException("The " + work + " was over too soon: give it more with --work"));
    }

    private Period second(Reading from) throws IOException {
        Tally tally = load.run(Shape.MIXED, Schedule.fixedRate(Duration.ofSeconds(1), perSecond));
        return new Period(List.of(tally), from, read());
    }

    private Reading read() throws IOException {
        return new Reading(node.metrics(), System.nanoTime());
    }
}
