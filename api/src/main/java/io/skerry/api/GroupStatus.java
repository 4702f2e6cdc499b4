package io.skerry.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A replicated group of metadata.
 *
 * @param number 0 for the control group, else the shard's
 * @param leader a node's id, or null if no leader answered
 * @param voters the ids of its nodes
 * @param survives how many more nodes it may lose and still answer: -1 if it has no quorum now
 */
public record GroupStatus(int number, @Nullable String leader, List<String> voters, int survives) {}
