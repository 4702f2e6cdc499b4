package io.skerry.benchmarks.gates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateTest {
    /** The floors take 1 ms and 0.25 ms. */
    private static final Map<String, Score> SCORES = Map.of(
            "fsync", Score.of(1, "ms/op"),
            "echo", Score.of(4000, "ops/s"),
            "put", new Score(2000, OptionalDouble.of(0.010)));

    @ParameterizedTest
    @CsvSource({
            "put rate >= 2 x fsync, 2, passed",
            "put rate >= 2.1 x fsync, 2, MISSED",
            "put rate >= 0.4 x echo, 0.5, passed",
            "put rate >= 2.6 x fsync + echo, 2.5, MISSED",
            "put p99 <= 11 x fsync, 10, passed",
            "put p99 <= 9 x fsync, 10, MISSED",
            "put p99 <= 9 x fsync + echo, 8, passed"})
    void holdsTheRatioToTheFloorToItsLimit(String line, double ratio, String outcome) {
        Gate.Verdict verdict = gate(line).judge(SCORES);

        assertThat(verdict.ratio().orElseThrow()).isCloseTo(ratio, within(1e-9));
        assertThat(verdict.outcome()).isEqualTo(outcome);
        assertThat(verdict.gate()).hasToString(line);
    }

    @ParameterizedTest
    @ValueSource(strings = {"get rate >= 1 x echo", "put rate >= 1 x fsync + copy", "echo p99 <= 1000 x fsync"})
    void doesNotPassWhatWasNotMeasured(String line) {
        Gate.Verdict verdict = gate(line).judge(SCORES);

        assertThat(verdict.measured()).isFalse();
        assertThat(verdict.passed()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"put rate <= 1 x echo", "put p99 >= 1 x echo", "put rate >= 0 x echo", "put rate >= 1"})
    void refusesALineThatGuardsNothing(String line) {
        assertThatThrownBy(() -> gate(line)).isInstanceOf(IllegalArgumentException.class).hasMessageContaining(line);
    }

    @Test
    void readsTheFileOfGates() throws IOException {
        assertThat(Gate.parse(Files.readAllLines(Path.of("gates.txt")))).isNotEmpty()
                .allSatisfy(gate -> assertThat(gate.floors()).isSubsetOf("Floor.copy", "Floor.echo", "Floor.fsync"));
    }

    private static Gate gate(String line) {
        return Gate.parse(List.of("# a comment", "", line + " # another")).getFirst();
    }
}
