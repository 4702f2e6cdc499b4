package io.skerry.server.node;

import io.skerry.server.cluster.Usage;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.fabric.Message;
import io.skerry.server.raft.Leadership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one node says of itself.
 *
 * @param failedDevices why each is out of service, which stops being a problem once it has been rebuilt
 * @param led the groups that it leads, by number
 */
record Report(List<String> problems, List<String> failedDevices, Map<Integer, Usage> usage,
        Map<Integer, Leadership> led) {
    Message encode() {
        return Message.of(new Encoder().texts(problems).texts(failedDevices).with(usage, Usage::writeAll)
                .list(led.entrySet(), (each, out) -> out.number(each.getKey()).ids(each.getValue().voters())
                        .ids(each.getValue().current())));
    }

    static Report decode(Decoder in) {
        Report report = new Report(in.list(Decoder::text), in.list(Decoder::text), Usage.readAll(in), new HashMap<>());
        for (int left = in.count(); left > 0; left--) {
            report.led.put(in.count(), new Leadership(in.list(Decoder::id), Set.copyOf(in.list(Decoder::id))));
        }
        return report;
    }
}
