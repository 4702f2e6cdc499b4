package io.skerry.server.node;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Credentials;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.disk.Disk;
import io.skerry.server.upkeep.Pace;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to start a node.
 *
 * @param clusterSecret null to use the one in the data folder, which a first start generates
 * @param rootKey used on a first start only; null to generate one
 * @param address where other programs reach the native protocol, as HOST:PORT
 */
public record NodeConfig(Path data, @Nullable String clusterSecret, @Nullable Credentials rootKey, String address,
        String zone, DeviceOptions device, Disk disk, MeterRegistry metrics, Pace pace) {
    public static NodeConfig of(Path data) {
        return new NodeConfig(data, null, null, "127.0.0.1:9002", "default", DeviceOptions.of(Durability.SYNC),
                Disk.LOCAL, new SimpleMeterRegistry(), Pace.DEFAULT);
    }

    public NodeConfig withClusterSecret(@Nullable String value) {
        return new NodeConfig(data, value, rootKey, address, zone, device, disk, metrics, pace);
    }

    public NodeConfig withRootKey(@Nullable Credentials value) {
        return new NodeConfig(data, clusterSecret, value, address, zone, device, disk, metrics, pace);
    }

    public NodeConfig withAddress(String value) {
        return new NodeConfig(data, clusterSecret, rootKey, value, zone, device, disk, metrics, pace);
    }

    public NodeConfig withZone(String value) {
        return new NodeConfig(data, clusterSecret, rootKey, address, value, device, disk, metrics, pace);
    }

    public NodeConfig withDurability(Durability value) {
        return withDevice(new DeviceOptions(value, device.segmentBytes(), device.reserveBytes()));
    }

    public NodeConfig withDevice(DeviceOptions value) {
        return new NodeConfig(data, clusterSecret, rootKey, address, zone, value, disk, metrics, pace);
    }

    public NodeConfig withDisk(Disk value) {
        return new NodeConfig(data, clusterSecret, rootKey, address, zone, device, value, metrics, pace);
    }

    public NodeConfig withMetrics(MeterRegistry value) {
        return new NodeConfig(data, clusterSecret, rootKey, address, zone, device, disk, value, pace);
    }

    public NodeConfig withPace(Pace value) {
        return new NodeConfig(data, clusterSecret, rootKey, address, zone, device, disk, metrics, value);
    }

    @Override
    public String toString() {
        return "NodeConfig[" + data + "]";
    }
}
