package io.skerry.server.cluster;

import io.skerry.server.codec.Id;

/** What changes from second to second about the places for pieces. It steers choices, and no safety rests on it. */
public interface Reach {
    boolean isUp(Id node);

    /** Whether the node is up and not about to stop. */
    boolean takesWrites(Id node);

    boolean hasRoom(Site site, long bytes);
}
