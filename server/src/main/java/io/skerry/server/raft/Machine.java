package io.skerry.server.raft;

import io.skerry.server.kv.MutableRows;
import io.skerry.server.kv.Rows;

/**
 * The logic of a group. It runs on every replica and again on replay, so it reads no clock and no random source.
 *
 * <p>A key starts with an 8-byte scope (in a shard, the bucket id) and a table byte. Table 0 of scope 0 is the
 * group's own, for the applied index, the members and the results of requests.
 */
public interface Machine {
    /**
     * Applies one command and returns its result, which should be small.
     *
     * <p>A {@link io.skerry.api.StoreException} refuses the command: its changes are dropped, and the proposer gets
     * that refusal. Any other exception stops the replica.
     */
    byte[] apply(long scope, byte[] command, MutableRows rows);

    /** Runs an encoded {@link Query} for another node. A StoreException reaches that node. */
    byte[] answer(byte[] query, Rows rows);
}
