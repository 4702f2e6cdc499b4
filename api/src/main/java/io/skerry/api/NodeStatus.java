package io.skerry.api;

import java.util.List;

/**
 * One node.
 *
 * @param address where it speaks the native protocol
 * @param up whether it answers now
 * @param usedBytes what its segments take
 * @param freeBytes what it can still accept
 */
public record NodeStatus(String id, String address, String zone, boolean up, NodeState state, long usedBytes,
        long freeBytes, List<DeviceStatus> devices) {}
