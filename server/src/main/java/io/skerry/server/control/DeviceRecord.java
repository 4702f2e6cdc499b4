package io.skerry.server.control;

import io.skerry.api.DeviceClass;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/**
 * A device.
 *
 * @param number how chunk rows name it: never reused, and 0 until the device is registered
 * @param capacityBytes the room that it had for pieces, which sets its share of them
 */
public record DeviceRecord(int number, Id id, String path, DeviceClass deviceClass, long capacityBytes,
        boolean inService) {
    DeviceRecord withNumber(int assigned) {
        return new DeviceRecord(assigned, id, path, deviceClass, capacityBytes, inService);
    }

    public DeviceRecord withCapacity(long bytes) {
        return new DeviceRecord(number, id, path, deviceClass, bytes, inService);
    }

    DeviceRecord outOfService() {
        return new DeviceRecord(number, id, path, deviceClass, capacityBytes, false);
    }

    void write(Encoder out) {
        out.number(number).id(id).text(path).named(deviceClass).number(capacityBytes).flag(inService);
    }

    static DeviceRecord read(Decoder in) {
        return new DeviceRecord(in.count(), in.id(), in.text(), Values.readClass(in), in.number(), in.flag());
    }
}
