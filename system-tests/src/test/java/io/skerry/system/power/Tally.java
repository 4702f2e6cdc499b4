package io.skerry.system.power;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The cuts so far, and what they struck. */
final class Tally {
    private final Map<Phase, Integer> struck = new EnumMap<>(Phase.class);
    private final Map<String, Long> others = new LinkedHashMap<>();
    private int cuts;

    void cut(Set<Phase> phases) {
        cuts++;
        phases.forEach(phase -> struck.merge(phase, 1, Integer::sum));
    }

    void add(String what, long count) {
        others.merge(what, count, Long::sum);
    }

    int cuts() {
        return cuts;
    }

    long count(String what) {
        return others.getOrDefault(what, 0L);
    }

    /** The first of these in which no cut has struck yet. */
    Optional<Phase> missed(Phase... phases) {
        return Stream.of(phases).filter(phase -> !struck.containsKey(phase)).findFirst();
    }

    @Override
    public String toString() {
        return cuts + " cuts, during " + struck + "; " + others;
    }
}
