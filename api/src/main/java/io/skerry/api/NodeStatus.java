package io.skerry.api;

/**
 * One node.
 *
 * @param address where it speaks the native protocol
 * @param usedBytes what its segments take
 * @param freeBytes what it can still accept
 */
public record NodeStatus(String id, String address, String zone, boolean up, long usedBytes, long freeBytes) {}
