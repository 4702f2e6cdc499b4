package io.skerry.server.blob;

/**
 * How a device uses its disk.
 *
 * @param segmentBytes the size past which a segment takes no further record, up to 1 GiB
 * @param reserveBytes free space that writes leave for logs, indexes and compaction
 */
public record DeviceOptions(Durability durability, long segmentBytes, long reserveBytes) {
    public DeviceOptions {
        if (segmentBytes < 1 || segmentBytes > 1 << 30 || reserveBytes < 0) {
            throw new IllegalArgumentException("A segment holds from 1 byte to 1 GiB, and a reserve is not negative");
        }
    }

    public static DeviceOptions of(Durability durability) {
        return new DeviceOptions(durability, 128 << 20, 256 << 20);
    }
}
