package io.skerry.server.raft;

import io.skerry.api.StoreException;
import io.skerry.server.kv.Changes;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies committed entries to the database, on Ratis's thread. Once one fails it applies no other.
 *
 * <p>It never throws at Ratis, whose handling of that can hang a shutdown.
 */
final class Applier extends BaseStateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
    private static final long SPACE_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final int group;
    private final Machine machine;
    private final Database database;
    private final Checkpoints checkpoints;
    private final SegmentNames segmentNames;
    private final GroupMetrics metrics;
    private final CompletableFuture<String> stopped;
    private final Set<Long> changedScopes = ConcurrentHashMap.newKeySet();

    private volatile Members members;
    private volatile CompletableFuture<Boolean> nextApplied = new CompletableFuture<>();

    /** The members that the entry being applied names, which are written with its position. */
    private @Nullable LogEntryProto newMembers;

    /** {@code stopped} is completed, here or elsewhere, with the reason that the replica cannot go on. */
    Applier(int group, Machine machine, Database database, Checkpoints checkpoints, SegmentNames segmentNames,
            GroupMetrics metrics, CompletableFuture<String> stopped) {
        this.group = group;
        this.machine = machine;
        this.database = database;
        this.checkpoints = checkpoints;
        this.segmentNames = segmentNames;
        this.metrics = metrics;
        this.stopped = stopped;
        members = RatisFiles.membersOf(database);
        var _ = stopped.thenRun(() -> nextApplied.complete(false));
    }

    /** As of the last entry applied. */
    Members members() {
        return members;
    }

    List<Long> takeChangedScopes() {
        List<Long> taken = List.copyOf(changedScopes);
        taken.forEach(changedScopes::remove);
        return taken;
    }

    /** Waits for a committed entry. False if the replica stops first, or takes far too long. */
    boolean awaitApplied(long index) {
        long deadline = System.nanoTime() + Calls.PATIENT.toNanos();
        while (true) {
            CompletableFuture<Boolean> next = nextApplied;
            if (checkpoints.applied().index() >= index) {
                return true;
            }
            if (stopped.isDone() || !Calls.ends(next, deadline - System.nanoTime())) {
                return false;
            }
        }
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto logged = transaction.getLogEntry();
        Message reply = Message.EMPTY;
        if (!stopped.isDone()) {
            try {
                reply = apply(new Position(logged.getTerm(), logged.getIndex()),
                        logged.getStateMachineLogEntry().getLogData().toByteArray());
            } catch (Throwable e) {
                stop("it cannot apply entry " + logged.getIndex(), e);
            }
        }
        return CompletableFuture.completedFuture(reply);
    }

    @Override
    public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto configuration) {
        newMembers = LogEntryProto.newBuilder().setTerm(term).setIndex(index).setConfigurationEntry(configuration)
                .build();
    }

    /** An entry of Ratis's own, which changes at most the members. */
    @Override
    public void notifyTermIndexUpdated(long term, long index) {
        if (!stopped.isDone()) {
            try {
                Position position = new Position(term, index);
                Changes changes = new Changes(database);
                if (newMembers != null) {
                    changes.put(GroupKeys.MEMBERS, RatisFiles.membersRow(newMembers));
                    members = Members.of(index, newMembers.getConfigurationEntry());
                    newMembers = null;
                }
                write(changes, position);
                announce(position, 0, 0);
            } catch (Throwable e) {
                stop("it cannot apply entry " + index, e);
            }
        }
    }

    @Override
    public TermIndex getLastAppliedTermIndex() {
        return termIndexOf(checkpoints.applied());
    }

    /** The flushed database is the snapshot, so replay starts after it. */
    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        Position flushed = checkpoints.flushed();
        return flushed.index() < 0 ? null : new SnapshotInfo() {
            @Override
            public TermIndex getTermIndex() {
                return termIndexOf(flushed);
            }

            @Override
            public List<FileInfo> getFiles() {
                return List.of();
            }
        };
    }

    /** The log's writer calls this before each sync, and acknowledges nothing if it fails. */
    @Override
    public CompletableFuture<Void> flush(long index) {
        try {
            segmentNames.makeDurable();
            return CompletableFuture.allOf();
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        stop("its log cannot be written", cause);
    }

    private Message apply(Position position, byte[] content) {
        Entry entry = Entry.decode(content);
        Execution execution = new Execution(machine, database, entry);
        write(execution.changes(), position);
        List<Outcome> outcomes = execution.outcomes();
        for (Entry.Command command : entry.commands()) {
            changedScopes.add(command.scope());
        }
        announce(position, content.length, outcomes.size() + execution.changes().size());
        metrics.entries().increment();
        metrics.bytes().increment(content.length);
        metrics.commands().increment(outcomes.size());
        for (Outcome outcome : outcomes) {
            if (outcome.isRefusal()) {
                metrics.refusals().increment();
            }
        }
        return RatisLog.replyOf(position.index(), outcomes);
    }

    private void announce(Position position, int bytes, int steps) {
        checkpoints.applied(position, bytes, steps);
        CompletableFuture<Boolean> awaited = nextApplied;
        nextApplied = new CompletableFuture<>();
        awaited.complete(true);
    }

    private void write(Changes changes, Position position) {
        changes.put(GroupKeys.APPLIED, position.encode());
        while (true) {
            try {
                database.write(changes::writeTo);
                return;
            } catch (StoreException e) {
                // After a flush has met a full disk, RocksDB takes no writes until it finds room again.
                if (!Database.isOutOfSpace(e) || stopped.isDone()) {
                    throw e;
                }
                checkpoints.makeRoom();
                LockSupport.parkNanos(SPACE_WAIT_NANOS);
            }
        }
    }

    void stop(String why, Throwable cause) {
        String reason = Failures.stopped(group, why, cause);
        if (stopped.complete(reason)) {
            LOG.error(reason, cause);
        }
    }

    private static TermIndex termIndexOf(Position position) {
        return TermIndex.valueOf(position.term(), position.index());
    }
}
