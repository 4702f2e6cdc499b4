package io.skerry.system.history;

import java.util.Map;

/**
 * What a client was told.
 *
 * @param seen the values that a read showed, by name or by block
 */
record Answer(Outcome outcome, Map<String, Integer> seen) {
    static final Answer DONE = of(Outcome.OK);

    static Answer of(Outcome outcome) {
        return new Answer(outcome, Map.of());
    }

    static Answer showing(Map<String, Integer> seen) {
        return new Answer(Outcome.OK, seen);
    }
}
