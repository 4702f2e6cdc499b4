package io.skerry.server.raft;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.fabric.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node's replicas under one directory, and reaches every group, with or without a replica of it. */
public final class RaftHost implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RaftHost.class);

    private static final Duration START_PATIENCE = Duration.ofSeconds(60);
    private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(5);
    private static final Duration HAND_OVER_PATIENCE = Duration.ofSeconds(3);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final Site site;
    private final Session session;
    private final Directory directory;
    private final Replicas replicas;
    private final CheckpointReceiver receiver;
    private final Chores chores;
    private final Map<Integer, RoutedGroup> groups = new ConcurrentHashMap<>();

    private final AtomicBoolean closed = new AtomicBoolean();

    private RaftHost(Disk disk, Path dir, Session session, IntFunction<Machine> machines, Peers peers,
            Directory directory, MeterRegistry metrics) {
        this.session = session;
        this.directory = directory;
        Ballast ballast = new Ballast(disk, dir);
        site = new Site(disk, dir, session.node(), peers, ballast, new Fitness(ballast), metrics, this::checkpointSoon);
        replicas = new Replicas(site, machines);
        receiver = new CheckpointReceiver(site, replicas);
        chores = new Chores(site, replicas, receiver, new Relief(site, number -> routed(number).isRemoved(true)));
    }

    /**
     * Opens the replicas found on disk. Waits for those of which this node is the only voter to be led and applied, and
     * for no others.
     *
     * @param machines by group number: 0 is control, and the rest are shards
     * @throws IOException with one line that names the cause
     */
    public static RaftHost start(Disk disk, Path dir, Session session, IntFunction<Machine> machines, Peers peers,
            Directory directory, MeterRegistry metrics) throws IOException {
        RaftHost host = new RaftHost(disk, dir, session, machines, peers, directory, metrics);
        try {
            host.replicas.start(directory);
            host.serve();
            return host;
        } catch (IOException | RuntimeException e) {
            host.close();
            throw new IOException("Cannot start the metadata in " + dir + ": " + Failures.rootCause(e), e);
        }
    }

    /** Gives up the space held in reserve if the disk is nearly full, for what a node writes before it starts this. */
    public static void makeRoom(Disk disk, Path dir) throws IOException {
        if (Files.isDirectory(dir)) {
            new Ballast(disk, dir).makeRoom();
        }
    }

    /** The line with which a start is refused on a full disk. */
    public static String tooFullToStart(Path dir) {
        return "The disk of " + dir + " is full: free " + (Ballast.FLOOR_BYTES >> 20) + " MiB or more, and start again";
    }

    /** Any group, with or without a replica here. */
    public Group group(int number) {
        return routed(number);
    }

    /**
     * Makes a group with this node as its only voter, unless it has a replica, and returns once it is led.
     *
     * @throws IOException also if this node's replica was set aside, since the group then exists
     */
    public void found(int number) throws IOException {
        try {
            replicas.exclusively(number, () -> {
                Replica existing = replicas.get(number);
                Replica replica = existing != null ? existing : replicas.found(number);
                if (replica.members().isOnly(site.self()) && !replica.isAlone()) {
                    awaitAlone(replica);
                }
                site.folder(number).mark();
                return replica;
            });
        } catch (IOException | RuntimeException e) {
            throw new IOException("Cannot found metadata group " + number + ": " + Failures.rootCause(e), e);
        }
    }

    /** The groups of which this node has a replica. */
    public Set<Integer> replicas() {
        return replicas.numbers();
    }

    /** Present if this node leads the group, and is ready to. From memory. */
    public Optional<Leadership> leadership(int number) {
        return Optional.ofNullable(replicas.get(number)).filter(Replica::leads)
                .map(replica -> replica.steering().leadership());
    }

    /**
     * On the leader, takes the next step towards these voters, and says whether there was one: removes a voter that has
     * lost its replica, or adds one that answers, or removes one that is not wanted, or hands the lead on. That goes to
     * any wanted voter if this node is not wanted, and else to the first, if it is current and {@code mayHandOver}.
     * May block for as long as a checkpoint takes, and throws a StoreException if the step fails.
     */
    public boolean steer(int number, List<Id> wanted, boolean mayHandOver) {
        if (wanted.isEmpty()) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "Metadata group " + number + " needs a voter");
        }
        Replica replica = replicas.get(number);
        return replica != null && replica.steering().step(wanted, mayHandOver);
    }

    /** Deletes the replica if the group's leader confirms that this node is no voter, and is not becoming one. */
    public boolean dropIfRemoved(int number) {
        Replica replica = replicas.get(number);
        if (replica == null || replica.answersAsLeader() || replica.voter().isFed()) {
            return false;
        }
        try {
            return replicas.exclusively(number, () -> {
                if (!replica.equals(replicas.get(number)) || !isConfirmedRemoved(number)) {
                    return false;
                }
                replicas.drop(replica);
                LOG.info("Deleted this node's replica of metadata group {}, of which it is no longer a voter", number);
                return true;
            });
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE,
                    "Cannot delete the replica of metadata group " + number + ": " + Failures.rootCause(e), e);
        }
    }

    /** Gives up every leadership that another voter can take, and takes none again. Takes a few seconds at most. */
    public void handOver() {
        replicas.declineToLead();
        long deadline = System.nanoTime() + HAND_OVER_PATIENCE.toNanos();
        CompletableFuture<?>[] all = replicas.all().stream()
                .map(replica -> CompletableFuture.runAsync(() -> handOver(replica, deadline), Site.ASIDE))
                .toArray(CompletableFuture<?>[]::new);
        Calls.ends(CompletableFuture.allOf(all), HAND_OVER_PATIENCE.toNanos());
    }

    /** Has this node lead only what no other can, for as long as a condition holds. That must not block. */
    public void avoidLeadingWhile(BooleanSupplier condition) {
        site.fitness().avoidLeadingWhile(condition);
    }

    /** Reads all of a replica's database. Damage is then among the problems, until the replica has been replaced. */
    public void verify(int number) {
        Replica replica = replicas.working(number);
        if (replica != null) {
            replica.verify();
        }
    }

    /** Whether no replica has stopped. A full disk stops none. */
    public boolean running() {
        return !closed.get() && replicaProblems().findAny().isEmpty();
    }

    /** A sentence for each thing that is wrong. Empty when all is well. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>(replicaProblems().toList());
        replicas.all().stream().filter(replica -> replica.isDamaged() && !replica.isStopped())
                .forEach(replica -> problems.add("The database of metadata group " + replica.number() + " in "
                        + replica.files().database() + " is damaged: " + replica.database().damage()));
        if (site.fitness().stalls().isSlow()) {
            problems.add("The disk of " + site.dir() + " is very slow");
        }
        try {
            if (site.ballast().isExhausted()) {
                problems.add("The disk of " + site.dir() + " is full, so nothing can be changed or deleted");
            }
        } catch (IOException e) {
            problems.add("The disk of " + site.dir() + " does not answer: " + Failures.rootCause(e));
        }
        return problems;
    }

    /** Fails the calls that still wait, and checkpoints, so that the next start has nothing to replay. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        groups.values().forEach(group -> group.proposer().stop(Replicas.CLOSING));
        replicas.beginClosing();
        chores.close();
        replicas.all().forEach(RaftHost::drain);
        replicas.close();
    }

    @Nullable
    Replica replicaIfAny(int number) {
        return replicas.get(number);
    }

    Replica replica(int number) {
        return replicas.opened(number);
    }

    private RoutedGroup routed(int number) {
        RoutedGroup group = groups.get(number);
        return group != null
                ? group
                : groups.computeIfAbsent(number, _ -> new RoutedGroup(site, number, session, replicas, directory));
    }

    private Stream<String> replicaProblems() {
        return replicas.all().stream().flatMap(replica -> replica.problem().filter(_ -> !replica.isRetired()).stream());
    }

    private boolean isConfirmedRemoved(int number) {
        try {
            return routed(number).isRemoved(false);
        } catch (StoreException _) {
            return false;
        }
    }

    private void serve() throws IOException {
        for (Replica replica : replicas.all()) {
            if (replica.members().isOnly(site.self())) {
                awaitAlone(replica);
                requireNewBoot(replica);
            }
        }
        new GroupServices(site, replicas).serve();
        receiver.serve();
        chores.start();
    }

    private void requireNewBoot(Replica replica) throws IOException {
        long seen = Execution.highestBoot(replica.database(), session.node());
        if (session.boot() <= seen) {
            // Its requests would be taken for repeats, and answered without being applied.
            throw new IOException("This node's boot number is " + session.boot() + ", but the database in "
                    + replica.files().database() + " has already seen " + seen + ": its identity file is out of date");
        }
    }

    /** Waits for as long as a replay makes progress. */
    private static void awaitAlone(Replica replica) throws IOException {
        long index = replica.appliedIndex();
        long since = System.nanoTime();
        while (!replica.isAlone()) {
            Optional<String> problem = replica.problem();
            if (problem.isPresent()) {
                throw new IOException(problem.get());
            }
            if (replica.appliedIndex() != index) {
                index = replica.appliedIndex();
                since = System.nanoTime();
            } else if (System.nanoTime() - since > START_PATIENCE.toNanos()) {
                throw new IOException("Metadata group " + replica.number() + " found no leader within "
                        + START_PATIENCE.toSeconds() + " s");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Successors are tried in any order, so that a node's groups do not all go to one. */
    private static void handOver(Replica replica, long deadlineNanos) {
        while (replica.division().getInfo().isLeader() && replica.feeds().stream().anyMatch(Feed::isLive)
                && System.nanoTime() - deadlineNanos < 0) {
            List<Id> successors = new ArrayList<>(replica.members().voters());
            Collections.shuffle(successors);
            try {
                if (replica.steering().handOver(successors) || replica.steering().isRefusedByAll()) {
                    return;
                }
            } catch (StoreException e) {
                LOG.debug("A hand-over failed", e);
            }
            LockSupport.parkNanos(10 * POLL_NANOS);
        }
    }

    /** Lets the entry in flight finish, so that the last checkpoint covers the whole log. */
    private static void drain(Replica replica) {
        long since = System.nanoTime();
        while (replica.problem().isEmpty() && replica.hasUnapplied()
                && System.nanoTime() - since < DRAIN_PATIENCE.toNanos()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        replica.checkpoint();
    }

    private void checkpointSoon() {
        chores.checkpointSoon();
    }
}
