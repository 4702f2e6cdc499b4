package io.skerry.server.store;

import io.skerry.server.codec.Id;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The chunks, streams and uploads that this node's open readers and writers need, which the reaper leaves alone. */
public final class Pins {
    private final Map<Id, Integer> counts = new ConcurrentHashMap<>();

    public boolean holds(Id id) {
        return counts.containsKey(id);
    }

    void pin(Id id) {
        counts.merge(id, 1, Integer::sum);
    }

    void unpin(Id id) {
        counts.computeIfPresent(id, (_, count) -> count == 1 ? null : count - 1);
    }
}
