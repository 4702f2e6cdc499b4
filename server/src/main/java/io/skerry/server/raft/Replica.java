package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.StoreException;
import io.skerry.server.disk.Disk;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's copy of a group: its database, and its place in the Ratis server once it has been attached. */
final class Replica implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);

    private final Disk disk;
    private final GroupFiles files;
    private final Database database;
    private final GroupMetrics metrics;
    private final Checkpoints checkpoints;
    private final Applier applier;
    private final CompletableFuture<String> stopped = new CompletableFuture<>();
    private volatile RaftServer.@Nullable Division division;

    private Replica(Disk disk, GroupFiles files, Database database, Machine machine, Ballast ballast,
            Runnable onCheckpointDue, MeterRegistry registry) {
        this.disk = disk;
        this.files = files;
        this.database = database;
        metrics = GroupMetrics.register(registry, files.number());
        checkpoints = new Checkpoints(database, ballast, onCheckpointDue);
        applier = new Applier(files.number(), machine, database, checkpoints, new SegmentNames(disk, files), metrics,
                stopped);
        registry.gauge("skerry.raft.applied.index", GroupMetrics.tags(files.number()), checkpoints,
                progress -> progress.applied().index());
        registry.gauge("skerry.raft.flushed.index", GroupMetrics.tags(files.number()), checkpoints,
                progress -> progress.flushed().index());
    }

    /** Opens the database, and checks and repairs the log against it. */
    static Replica open(Disk disk, GroupFiles files, Machine machine, Ballast ballast, Runnable onCheckpointDue,
            MeterRegistry registry) throws IOException {
        disk.createDirectories(files.database());
        Database database = Database.open(files.database());
        try {
            Replica replica = new Replica(disk, files, database, machine, ballast, onCheckpointDue, registry);
            new LogRecovery(disk, files, replica.checkpoints.flushed().index(), replica.metrics.tornTails()).run();
            return replica;
        } catch (IOException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    GroupFiles files() {
        return files;
    }

    Applier applier() {
        return applier;
    }

    void attach(RaftServer.Division division) throws IOException {
        if (division.getRaftConf().getPeer(division.getId()) == null) {
            throw new IOException("The log in " + files.log() + " does not have " + division.getId()
                    + " among its voters: it belongs to another node");
        }
        this.division = division;
    }

    RaftServer.Division division() {
        return requireNonNull(division);
    }

    /** Whether this node leads the group and has applied all of its log. */
    boolean isReady() throws IOException {
        DivisionInfo info = division().getInfo();
        boolean ready = info.isLeaderReady() && appliedIndex() >= division().getRaftLog().getLastCommittedIndex();
        Optional<String> problem = problem();
        if (problem.isPresent()) {
            throw new IOException(problem.get());
        }
        return ready;
    }

    /** Opens a ready replica to a session's commands. */
    LedGroup serve(Session session, AtomicLong sequences, Ballast ballast) throws IOException {
        long seen = Execution.highestBoot(database, session.node());
        if (session.boot() <= seen) {
            // Its requests would be taken for repeats, and answered without being applied.
            throw new IOException("This node's boot number is " + session.boot() + ", but the database in "
                    + files.database() + " has already seen " + seen + ": its identity file is out of date");
        }
        if (!Files.exists(files.marker())) {
            disk.writeAtomically(files.marker(), new byte[0]);
        }
        Proposer proposer = new Proposer("raft-proposer-" + files.number(), new RatisLog(division(), ballast), session,
                sequences, Proposer.Bounds.DEFAULT, metrics).start();
        var _ = stopped.thenAccept(proposer::stop);
        return new LedGroup(proposer, database, checkpoints);
    }

    long appliedIndex() {
        return checkpoints.applied().index();
    }

    boolean hasUnapplied() {
        return appliedIndex() < division().getRaftLog().getNextIndex() - 1;
    }

    /** Why the replica has stopped, if it has. */
    Optional<String> problem() {
        RaftServer.Division attached = division;
        if (attached != null && !attached.getInfo().isAlive()) {
            stopped.complete("Metadata group " + files.number() + " has stopped, because Ratis closed its log");
        }
        return Optional.ofNullable(stopped.getNow(null));
    }

    void checkpointIfDue() {
        if (problem().isEmpty() && checkpoints.isDue()) {
            checkpoint();
        }
    }

    /** Flushes the database, and then purges the log behind it. One caller at a time. */
    void checkpoint() {
        try {
            if (checkpoints.hasUnflushed() && checkpoints.makeRoom()) {
                metrics.checkpoints().record(checkpoints::flush);
                purge();
            }
        } catch (IOException | RuntimeException e) {
            if (e instanceof StoreException failure && Database.isOutOfSpace(failure)) {
                LOG.debug("Metadata group {} has no room for a checkpoint, and will try again", files.number());
            } else {
                String reason = Failures.stopped(files.number(), "a checkpoint failed", e);
                stopped.complete(reason);
                LOG.error(reason, e);
            }
        }
    }

    private void purge() throws IOException {
        RaftServer.Division attached = division;
        if (attached != null && problem().isEmpty()) {
            // The entry that names the members may go, so the file that repeats them must be durable.
            disk.syncDirectory(files.segments());
            // The flushed entry itself stays, so that an empty log always means a lost one.
            attached.getRaftLog().purge(checkpoints.flushed().index() - 1).join();
        }
    }

    /** Applies nothing more. What the log holds beyond that is replayed by the next start. */
    void stop() {
        stopped.complete("The node is shutting down");
    }

    @Override
    public void close() {
        database.close();
    }
}
