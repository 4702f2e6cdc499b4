package io.skerry.benchmarks.matrix;

import io.skerry.benchmarks.load.Figures;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All rounds of one server in one cell.
 *
 * @param counts the driver's own, of the last round
 * @param error what ended a round, and with it the cell
 */
public record Result(Cell cell, Server server, List<Figures> rounds, Map<String, Long> counts, @Nullable String error) {
    static Result empty(Cell cell, Server server) {
        return new Result(cell, server, List.of(), Map.of(), null);
    }

    Result with(Figures round, Map<String, Long> newCounts) {
        return new Result(cell, server, Stream.concat(rounds.stream(), Stream.of(round)).toList(), newCounts, error);
    }

    Result failedWith(String reason) {
        return new Result(cell, server, rounds, counts, reason);
    }

    public boolean failed() {
        return error != null;
    }

    /** The round with the median rate, or the slower of the middle two. A cell that failed has none. */
    public Optional<Figures> median() {
        return failed()
                ? Optional.empty()
                : rounds.stream().sorted(Comparator.comparingDouble(Figures::perSecond)).skip((rounds.size() - 1) / 2)
                        .findFirst();
    }
}
