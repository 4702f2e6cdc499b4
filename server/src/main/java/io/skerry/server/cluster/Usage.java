package io.skerry.server.cluster;

/** How full a device is. */
public record Usage(long usedBytes, long freeBytes) {
    public static final Usage UNKNOWN = new Usage(0, 0);
}
