package io.skerry.server.raft;

import io.skerry.server.codec.Id;
import java.util.List;

/** Where a group is to be looked for. It is asked often, so it answers from memory, and may be out of date. */
@FunctionalInterface
public interface Directory {
    /** The nodes that were last known to be its voters. Empty if nothing is known. */
    List<Id> votersOf(int group);

    /** Other nodes that may have become its voters since. */
    default List<Id> successorsIn(int group) {
        return List.of();
    }
}
