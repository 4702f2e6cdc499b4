package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Stalls;
import io.skerry.server.fabric.Message;
import io.skerry.server.kv.Database;
import io.skerry.server.kv.Rows;
import io.skerry.server.kv.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** This node's copy of a group: its database, and its place in the Ratis server once it has been attached. */
final class Replica implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);
    private static final long STUCK_TICKS = Stalls.LIMIT.dividedBy(Feed.TICK);

    private final Site site;
    private final GroupFiles files;
    private final Database database;
    private final Machine machine;
    private final GroupMetrics metrics;
    private final List<Meter> gauges;
    private final Checkpoints checkpoints;
    private final Applier applier;
    private final RatisLog log = new RatisLog();
    private final Voter voter;
    private final Barrier barrier;
    private final Steering steering;
    private final LogPurge purge;
    private final List<Feed> feeds = new CopyOnWriteArrayList<>();
    private final CompletableFuture<String> stopped = new CompletableFuture<>();
    private final ReentrantLock upkeep = new ReentrantLock();

    private volatile RaftServer.@Nullable Division division;
    private volatile @Nullable Configured configured;
    private volatile @Nullable Members aloneIn;
    private volatile boolean retired;

    /** Only the thread of the heartbeats uses these two. */
    private long lastProgress;
    private int ticksWithoutProgress;

    private record Configured(RaftConfiguration source, Members members) {}

    private Replica(Site site, GroupFiles files, Database database, Machine machine) {
        this.site = site;
        this.files = files;
        this.database = database;
        this.machine = machine;
        metrics = GroupMetrics.register(site.metrics(), files.number());
        checkpoints = new Checkpoints(database, site.ballast(), site.onCheckpointDue());
        applier = new Applier(files.number(), machine, database, checkpoints, new SegmentNames(site.disk(), files),
                metrics, stopped);
        voter = new Voter(site, this);
        barrier = new Barrier(site, this);
        steering = new Steering(site, this);
        purge = new LogPurge(site, this);
        gauges = List.of(gauge("skerry.raft.applied.index", () -> checkpoints.applied().index()),
                gauge("skerry.raft.flushed.index", () -> checkpoints.flushed().index()),
                gauge("skerry.raft.term", () -> division == null ? Double.NaN : term()),
                gauge("skerry.raft.leader", () -> division != null && leads() ? 1 : 0));
    }

    /** Opens the database, and checks and repairs the log against it. */
    static Replica open(Site site, int number, Machine machine) throws IOException {
        GroupFiles files = site.files(number);
        site.disk().createDirectories(files.database());
        Database database = Database.open(files.database());
        try {
            new LogRecovery(site.disk(), files, Position.appliedTo(database).index(),
                    GroupMetrics.register(site.metrics(), number).tornTails()).run();
            RatisFiles.checkBallot(site.disk(), files.segments(), Position.appliedTo(database));
            RatisFiles.restoreMembers(site.disk(), files.segments(), database);
            return new Replica(site, files, database, machine);
        } catch (IOException | RuntimeException e) {
            database.close();
            throw e;
        }
    }

    void attach(RaftServer.Division started) throws IOException {
        division = started;
        voter.start();
        // It must neither lead nor vote with a state that no longer moves. A lone voter is in nobody's way.
        var _ = stopped.thenRunAsync(() -> {
            if (!retired && !members().isOnly(site.self())) {
                started.close();
            }
        }, Site.ASIDE);
    }

    int number() {
        return files.number();
    }

    GroupFiles files() {
        return files;
    }

    Database database() {
        return database;
    }

    Machine machine() {
        return machine;
    }

    Applier applier() {
        return applier;
    }

    Voter voter() {
        return voter;
    }

    Barrier barrier() {
        return barrier;
    }

    Steering steering() {
        return steering;
    }

    LogPurge purge() {
        return purge;
    }

    /** One for each follower, while this node leads. */
    List<Feed> feeds() {
        return feeds;
    }

    RaftServer.Division division() {
        return requireNonNull(division);
    }

    long term() {
        return division().getInfo().getCurrentTerm();
    }

    long appliedIndex() {
        return checkpoints.applied().index();
    }

    long committedIndex() {
        return division().getRaftLog().getLastCommittedIndex();
    }

    /** The index after the log's last, or -1 if the log is closed. */
    long nextIndex() {
        try {
            return division().getRaftLog().getNextIndex();
        } catch (IllegalStateException | IllegalArgumentException _) {
            return -1;
        }
    }

    boolean holds(Position position) {
        return committedIndex() >= position.index()
                || division().getRaftLog().contains(TermIndex.valueOf(position.term(), position.index()));
    }

    /** The latest in the log, committed or not. */
    @SuppressWarnings("ReferenceEquality") // Ratis makes a new object for each change
    Members members() {
        RaftConfiguration source = division().getRaftConf();
        Configured known = configured;
        if (known == null || known.source() != source) {
            known = new Configured(source, Members.of(source));
            configured = known;
        }
        return known.members();
    }

    Optional<Id> leader() {
        return Optional.ofNullable(division().getInfo().getLeaderId()).map(Members::nodeOf);
    }

    boolean leads() {
        return isElected() && division().getInfo().isLeaderReady();
    }

    /** It {@link #leads} once a quorum has also taken its first entry. */
    boolean isElected() {
        return !isStopped() && division().getInfo().isLeader();
    }

    /**
     * Whether it is the only voter, and has caught up as such. It then cannot be deposed, and acknowledges a command
     * only after applying it, so its database is never behind, even once it has stopped.
     */
    boolean isAlone() {
        Members members = members();
        if (members.equals(aloneIn)) {
            return true;
        }
        if (members.isOnly(site.self()) && leads() && appliedIndex() >= members.index()) {
            aloneIn = members;
            return true;
        }
        return false;
    }

    boolean answersAsLeader() {
        return isAlone() || leads();
    }

    Standing standing() {
        boolean leads = answersAsLeader();
        return new Standing(term(), leads, voter.isWillingToLead(), leads ? null : leader().orElse(null));
    }

    /** Whether this node leads, and its database now holds every write acknowledged before this call. */
    boolean passesBarrier(Barrier.@Nullable Witness witness) {
        if (isAlone()) {
            return true;
        }
        long index = barrier.confirm(witness);
        return index != Barrier.UNCONFIRMED && applier.awaitApplied(index);
    }

    /** Answers as {@link Calls#PROPOSE} does. Blocks only on a disk that is nearly full. */
    CompletableFuture<Message> propose(byte[] entry) {
        if (!answersAsLeader()) {
            return CompletableFuture.completedFuture(Message.EMPTY);
        }
        try {
            requireRunning();
            site.ballast().requireRoom();
        } catch (StoreException e) {
            return CompletableFuture.completedFuture(Outcome.refused(e.refusal(), e.getMessage()).toMessage());
        }
        return log.append(division(), entry);
    }

    /** Whether entries that are sure to be committed are still to be applied. */
    boolean hasUnapplied() {
        return appliedIndex() < (members().isOnly(site.self()) ? nextIndex() - 1 : committedIndex());
    }

    /** Whether the log or the rows have had work for seconds, and done none. To be called at each tick. */
    boolean watchProgress() {
        long synced = division().getRaftLog().getFlushIndex();
        long progress = synced + appliedIndex();
        boolean waiting = synced < nextIndex() - 1 || appliedIndex() < committedIndex();
        // Ticks are counted, and not time, so that a pause of the process is not blamed on its disk.
        ticksWithoutProgress = waiting && progress == lastProgress ? ticksWithoutProgress + 1 : 0;
        lastProgress = progress;
        boolean stuck = ticksWithoutProgress >= STUCK_TICKS;
        if (stuck) {
            site.fitness().stalls().note();
        }
        return stuck;
    }

    /** Runs a query on one snapshot. */
    <T extends @Nullable Object> T read(Function<Rows, T> query) {
        try (Snapshot rows = database.snapshot()) {
            // Only now, since a wait for the snapshot's lock may be one for a processor.
            boolean timed = site.fitness().stalls().begin();
            try {
                return query.apply(rows);
            } finally {
                site.fitness().stalls().end(timed);
            }
        }
    }

    /** Whether a read has failed for a reason of this replica's own, so that another should be asked. */
    boolean isToBlameFor(StoreException failure) {
        return retired || (isDamaged() && Database.isCauseOf(failure) && !members().isOnly(site.self()));
    }

    /** Whether its database has shown damage. It still votes, and applies what it can. */
    boolean isDamaged() {
        return database.damage() != null;
    }

    void verify() {
        try {
            database.verify();
        } catch (StoreException e) {
            LOG.atLevel(isDamaged() ? Level.ERROR : Level.DEBUG).log("The check of metadata group {} failed: {}",
                    number(), e.getMessage());
        }
    }

    boolean isStopped() {
        return stopped.isDone();
    }

    void requireRunning() {
        if (isStopped()) {
            throw new StoreException(Refusal.UNAVAILABLE, stopped.resultNow());
        }
    }

    /** Why the replica has stopped, if it has. */
    Optional<String> problem() {
        if (!division().getInfo().isAlive()) {
            stopped.complete("Metadata group " + number() + " has stopped, because Ratis closed its log");
        }
        return Optional.ofNullable(stopped.getNow(null));
    }

    void fail(String why, Throwable cause) {
        applier.stop(why, cause);
    }

    void checkpointIfDue() {
        if (problem().isEmpty() && checkpoints.isDue()) {
            checkpoint();
        }
    }

    /** Flushes the database, and then purges the log behind it. */
    void checkpoint() {
        keepUp(() -> {
            if (checkpoints.hasUnflushed() && checkpoints.makeRoom()) {
                metrics.flushes().record(checkpoints::flush);
                purge.run(checkpoints.flushed().index());
            }
        });
    }

    /** Purges what was kept for followers that have caught up since. */
    void purgeAgain() {
        keepUp(() -> purge.run(checkpoints.flushed().index()));
    }

    /** Applies nothing more, because it is about to be closed. The next start replays what the log holds beyond. */
    void retire(String reason) {
        retired = true;
        stopped.complete(reason);
    }

    boolean isRetired() {
        return retired;
    }

    /** Lets a purge in progress end, which must come before Ratis closes the log. */
    void awaitUpkeep() {
        keepUp(() -> {});
    }

    @Override
    public void close() {
        gauges.forEach(site.metrics()::remove);
        database.close();
    }

    private interface Chore {
        void run() throws IOException;
    }

    private void keepUp(Chore chore) {
        upkeep.lock();
        try {
            if (!isStopped()) {
                chore.run();
            }
        } catch (IOException | RuntimeException e) {
            if (e instanceof StoreException failure && Database.isOutOfSpace(failure)) {
                LOG.debug("Metadata group {} has no room for a checkpoint, and will try again", number());
            } else {
                fail("a checkpoint failed", e);
            }
        } finally {
            upkeep.unlock();
        }
    }

    private Meter gauge(String name, Supplier<Number> value) {
        return Gauge.builder(name, value).tags(GroupMetrics.tags(number())).register(site.metrics());
    }
}
