package io.skerry.server.cluster;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.HashMap;
import java.util.Map;

/** How full a device is, and whether it is too slow to be waited for. */
public record Usage(long usedBytes, long freeBytes, boolean slow) {
    public static final Usage UNKNOWN = new Usage(0, 0, false);

    public static void writeAll(Map<Integer, Usage> byDevice, Encoder out) {
        out.list(byDevice.entrySet(), (each, to) -> to.number(each.getKey()).number(each.getValue().usedBytes())
                .number(each.getValue().freeBytes()).flag(each.getValue().slow()));
    }

    public static Map<Integer, Usage> readAll(Decoder in) {
        Map<Integer, Usage> byDevice = new HashMap<>();
        for (int left = in.count(); left > 0; left--) {
            byDevice.put(in.count(), new Usage(in.number(), in.number(), in.flag()));
        }
        return byDevice;
    }
}
