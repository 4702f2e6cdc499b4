package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/** The cluster, and its master key wrapped by the key that the salt and the cluster secret give. */
@SuppressWarnings("ArrayRecordComponent")
public record ClusterRecord(Id id, byte[] salt, byte[] wrappedMasterKey) {
    private static final int FORMAT = 1;

    void write(Encoder out) {
        out.tag(FORMAT).id(id).bytes(salt).bytes(wrappedMasterKey);
    }

    static ClusterRecord read(Decoder in) {
        in.version("control state", FORMAT);
        return new ClusterRecord(in.id(), in.bytes(), in.bytes());
    }
}
