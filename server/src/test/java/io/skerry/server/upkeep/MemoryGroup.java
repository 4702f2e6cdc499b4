package io.skerry.server.upkeep;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.kv.Changes;
import io.skerry.server.kv.MemoryRows;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.raft.Group;
import io.skerry.server.raft.Machine;
import io.skerry.server.raft.Query;
import java.util.List;
import java.util.function.Supplier;

/** A state machine over rows in memory, whose reads fail on request. */
final class MemoryGroup implements Group {
    private final Machine machine;
    private final MemoryRows rows = new MemoryRows();
    private boolean failNextRead;
    private boolean leads;

    MemoryGroup(Machine machine) {
        this.machine = machine;
    }

    /** For a test of one thread, since its snapshots are the rows themselves. */
    void lead() {
        leads = true;
    }

    synchronized void failNextRead() {
        failNextRead = true;
    }

    @Override
    public synchronized byte[] submit(long scope, byte[] command) {
        Changes changes = new Changes(rows);
        byte[] result = machine.apply(scope, command, changes);
        changes.applyTo(rows);
        return result;
    }

    @Override
    public List<Supplier<byte[]>> submitEach(long scope, List<byte[]> commands) {
        return commands.stream().map(command -> submit(scope, command)).<Supplier<byte[]>>map(result -> () -> result)
                .toList();
    }

    @Override
    public synchronized <T> T read(Query<T> query) {
        if (failNextRead && !(query instanceof ControlQuery.ChangesSince)) {
            failNextRead = false;
            throw new StoreException(Refusal.UNAVAILABLE, "No snapshot");
        }
        return query.run(rows);
    }

    @Override
    public boolean leads() {
        return leads;
    }

    @Override
    public Snapshot readAsLeader() {
        if (!leads) {
            throw new StoreException(Refusal.UNAVAILABLE, "This node does not lead");
        }
        return rows.asSnapshot(() -> {});
    }

    @Override
    public List<Long> takeChangedScopes() {
        return List.of();
    }
}
