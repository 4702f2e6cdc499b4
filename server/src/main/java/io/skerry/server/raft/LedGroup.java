package io.skerry.server.raft;

import io.skerry.server.kv.Database;
import io.skerry.server.kv.Snapshot;
import java.util.List;

/** A group that this node leads. */
record LedGroup(Proposer proposer, Database database, Checkpoints checkpoints) implements Group {
    @Override
    public byte[] submit(long scope, byte[] command) {
        return proposer.submit(scope, List.of(command)).getFirst();
    }

    @Override
    public List<byte[]> submitAll(long scope, List<byte[]> commands) {
        return proposer.submit(scope, commands);
    }

    /**
     * The read barrier. A lone voter cannot be deposed and acknowledges a command only after applying it, so its
     * database is never behind, even once the replica has stopped. More voters need a round of term checks here.
     */
    @Override
    public Snapshot read() {
        return database.snapshot();
    }

    @Override
    public long version() {
        return checkpoints.applied().index();
    }
}
