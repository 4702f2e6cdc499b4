package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/** A tenant, and its key wrapped by the master key. */
@SuppressWarnings("ArrayRecordComponent")
public record TenantRecord(String name, byte[] wrappedKey) {
    private static final int FORMAT = 1;

    void write(Encoder out) {
        out.tag(FORMAT).text(name).bytes(wrappedKey);
    }

    static TenantRecord read(Decoder in) {
        in.version("tenant row", FORMAT);
        return new TenantRecord(in.text(), in.bytes());
    }
}
