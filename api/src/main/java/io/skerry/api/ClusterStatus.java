package io.skerry.api;

import java.util.List;

/**
 * How the cluster is doing.
 *
 * @param problems what is wrong, a sentence each
 */
public record ClusterStatus(String clusterId, List<NodeStatus> nodes, List<String> problems) {
    public boolean healthy() {
        return problems.isEmpty();
    }
}
