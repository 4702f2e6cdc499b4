package io.skerry.api;

import java.util.List;

/**
 * How the cluster is doing.
 *
 * @param groups the control group, then the shards
 * @param problems what is wrong or unfinished, a sentence each
 */
public record ClusterStatus(String clusterId, List<NodeStatus> nodes, List<GroupStatus> groups,
        List<BucketStatus> buckets, ScrubStatus scrub, List<String> problems) {
    /** No node is down, no rescan is pending, and all is as well protected as the present members allow. */
    public boolean healthy() {
        return problems.isEmpty();
    }
}
