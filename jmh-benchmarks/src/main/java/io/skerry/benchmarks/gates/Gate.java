package io.skerry.benchmarks.gates;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A limit on the ratio of a score to a floor from the same run. The floor's time is that of its parts, one after another.
 */
record Gate(String subject, Kind kind, double limit, List<String> floors) {
    private static final Pattern LINE = Pattern.compile("(\\S+) +(rate +>=|p99 +<=) +(\\d+(?:\\.\\d+)?) +x +(\\S.*)");

    enum Kind {
        /** Operations in the floor's time: at least the limit. */
        RATE,
        /** The p99 in floor's times: at most the limit. */
        P99
    }

    /** The ratio is empty if the run lacks the score or a floor. */
    record Verdict(Gate gate, OptionalDouble ratio) {
        /** By what factor the score is better than it has to be. Under 1, the gate is missed. */
        double margin() {
            return gate.kind() == Kind.RATE ? ratio.orElseThrow() / gate.limit() : gate.limit() / ratio.orElseThrow();
        }

        boolean measured() {
            return ratio.isPresent();
        }

        boolean passed() {
            return measured() && margin() >= 1;
        }

        String outcome() {
            if (!measured()) {
                return "not measured";
            }
            return passed() ? "passed" : "MISSED";
        }
    }

    static List<Gate> parse(List<String> lines) {
        return lines.stream().map(line -> line.replaceFirst("#.*", "").strip()).filter(line -> !line.isEmpty())
                .map(Gate::parseLine).toList();
    }

    Verdict judge(Map<String, Score> scores) {
        Score score = scores.get(subject);
        if (score == null || !scores.keySet().containsAll(floors)) {
            return new Verdict(this, OptionalDouble.empty());
        }
        double floorSeconds = floors.stream().mapToDouble(floor -> 1 / requireNonNull(scores.get(floor)).perSecond())
                .sum();
        return new Verdict(this, switch (kind) {
            case RATE -> OptionalDouble.of(score.perSecond() * floorSeconds);
            case P99 -> score.p99Seconds().stream().map(seconds -> seconds / floorSeconds).findAny();
        });
    }

    String title() {
        return subject + (kind == Kind.RATE ? " rate" : " p99");
    }

    @Override
    public String toString() {
        return title() + (kind == Kind.RATE ? " >= " : " <= ")
                + BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString() + " x " + String.join(" + ", floors);
    }

    private static Gate parseLine(String line) {
        Matcher gate = LINE.matcher(line);
        if (!gate.matches() || Double.parseDouble(gate.group(3)) == 0) {
            throw new IllegalArgumentException("'" + line + "' is not a gate such as 'a rate >= 0.5 x b + c'");
        }
        return new Gate(gate.group(1), gate.group(2).startsWith("rate") ? Kind.RATE : Kind.P99,
                Double.parseDouble(gate.group(3)), List.of(gate.group(4).split(" *\\+ *", -1)));
    }
}
