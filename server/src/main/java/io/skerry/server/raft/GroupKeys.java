package io.skerry.server.raft;

import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/** The keys in table 0, which belongs to the group and not to its machine. */
final class GroupKeys {
    static final byte[] APPLIED = of(0, 0).toBytes();

    private GroupKeys() {}

    /** What a node may still ask again of a scope. */
    static byte[] answers(long scope, Id node) {
        return of(scope, 1).id(node).toBytes();
    }

    /** The highest boot of a node that the group has seen. */
    static byte[] boot(Id node) {
        return of(0, 2).id(node).toBytes();
    }

    private static Encoder of(long scope, int kind) {
        return new Encoder(Long.BYTES + 2 + Id.BYTES).fixed(scope).tag(0).tag(kind);
    }
}
