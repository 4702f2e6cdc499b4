package io.skerry.server.raft;

import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/** The keys in table 0 of scope 0, which belongs to the group and not to its machine. */
final class GroupKeys {
    static final byte[] APPLIED = of(0).toBytes();
    static final byte[] MEMBERS = of(2).toBytes();

    private GroupKeys() {}

    /** What a node may still ask again. */
    static byte[] answers(Id node) {
        return of(1).id(node).toBytes();
    }

    private static Encoder of(int kind) {
        return new Encoder(Long.BYTES + 2 + Id.BYTES).fixed(0).tag(0).tag(kind);
    }
}
