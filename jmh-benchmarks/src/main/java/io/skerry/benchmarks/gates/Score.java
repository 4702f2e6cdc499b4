package io.skerry.benchmarks.gates;

import io.skerry.benchmarks.load.Figures;
import java.util.OptionalDouble;

/** What one benchmark or cell achieved. Only cells have a tail. */
record Score(double perSecond, OptionalDouble p99Seconds) {
    static Score of(Figures figures) {
        return new Score(figures.perSecond(), OptionalDouble.of(figures.p99Micros() / 1e6));
    }

    /** From a JMH score, whose unit is such as {@code ops/s} or {@code us/op}. */
    static Score of(double value, String unit) {
        double perSecond = switch (unit) {
            case "ops/s" -> value;
            case "ops/ms" -> value * 1e3;
            case "ops/us" -> value * 1e6;
            case "ops/ns" -> value * 1e9;
            case "s/op" -> 1 / value;
            case "ms/op" -> 1e3 / value;
            case "us/op" -> 1e6 / value;
            case "ns/op" -> 1e9 / value;
            default -> throw new IllegalArgumentException("The gates do not know the unit " + unit);
        };
        return new Score(perSecond, OptionalDouble.empty());
    }
}
