package io.skerry.server.control;

import io.skerry.api.DeviceClass;
import io.skerry.api.NodeState;
import io.skerry.api.Protection;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.util.List;

/** Writes and reads the API's value types. An enum is stored by name, which must therefore never change. */
final class Values {
    private Values() {}

    static void writeProtection(Protection protection, Encoder out) {
        out.number(protection.dataPieces()).number(protection.sparePieces());
    }

    static Protection readProtection(Decoder in) {
        return new Protection(in.count(), in.count());
    }

    static void writeName(Enum<?> value, Encoder out) {
        out.text(value.name());
    }

    static DeviceClass readClass(Decoder in) {
        return DeviceClass.valueOf(in.text());
    }

    static NodeState readState(Decoder in) {
        return NodeState.valueOf(in.text());
    }

    static void writeIds(List<Id> ids, Encoder out) {
        out.list(ids, (id, to) -> to.id(id));
    }
}
