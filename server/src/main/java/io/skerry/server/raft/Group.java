package io.skerry.server.raft;

import io.skerry.server.codec.Id;
import io.skerry.server.kv.Snapshot;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A replicated state machine as its users see it, on any node, with or without a replica. Calls block, follow the
 * leader by themselves, and fail with a StoreException: within seconds and with UNAVAILABLE if there is no quorum.
 */
public interface Group {
    /** The most that one command may hold. */
    int MAX_COMMAND_BYTES = 256 * 1024;

    /** Applies a command once, durably, and returns its result. UNAVAILABLE means that the outcome is unknown. */
    byte[] submit(long scope, byte[] command);

    /** Submits commands together, to share log entries. Each outcome gives a result or throws a refusal. */
    List<Supplier<byte[]>> submitEach(long scope, List<byte[]> commands);

    /** Runs a query against one snapshot that holds every command acknowledged, by any node, before this call. */
    <T extends @Nullable Object> T read(Query<T> query);

    /** Whether this node believes that it leads the group. It may have been deposed. */
    boolean leads();

    /** The node that this one last found to lead the group, if it knows of one. It asks nobody. */
    default @Nullable Id leader() {
        return null;
    }

    /** A snapshot as current as {@link #read}'s, or UNAVAILABLE if this node does not lead. The caller closes it. */
    Snapshot readAsLeader();

    /** The scopes whose commands this node's replica has made visible since the last call, or since it was opened. */
    List<Long> takeChangedScopes();
}
