package io.skerry.server.raft;

import io.skerry.server.kv.Snapshot;
import java.util.List;

/** A replicated state machine as its users see it. Calls block, and fail with a StoreException. */
public interface Group {
    /** The most that one command may hold. */
    int MAX_COMMAND_BYTES = 256 * 1024;

    /** Applies a command once, durably, and returns its result. UNAVAILABLE means that the outcome is unknown. */
    byte[] submit(long scope, byte[] command);

    /** Submits commands together, so that they share log entries. Waits for all, then throws the first refusal. */
    List<byte[]> submitAll(long scope, List<byte[]> commands);

    /** A snapshot that holds every command acknowledged before this call. The caller closes it. */
    Snapshot read();

    /**
     * A number that grows once an entry's changes are visible, before its commands are acknowledged. It costs one
     * volatile read. To key a cache on it, read it before taking the snapshot.
     */
    long version();
}
