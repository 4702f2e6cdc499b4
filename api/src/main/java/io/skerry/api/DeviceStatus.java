package io.skerry.api;

/** One device of a node. Its sizes are 0 while they are not known. */
public record DeviceStatus(String path, DeviceClass deviceClass, boolean inService, long usedBytes, long freeBytes) {}
