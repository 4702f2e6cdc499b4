package io.skerry.server.raft;

import io.skerry.server.codec.Id;
import java.util.List;
import java.util.Set;

/**
 * A group as its leader sees it.
 *
 * @param voters those of the committed configuration; during a change, those of the old and the new
 * @param current the voters that answer and have nearly all of the log, the leader among them
 */
public record Leadership(List<Id> voters, Set<Id> current) {}
