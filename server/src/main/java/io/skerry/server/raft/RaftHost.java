package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.GroupManagementRequest;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node's replicas of all its groups, in one Ratis server and under one directory. */
public final class RaftHost implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RaftHost.class);
    private static final Duration START_PATIENCE = Duration.ofSeconds(60);
    private static final Duration DRAIN_PATIENCE = Duration.ofSeconds(5);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** A start writes a new segment and a new RocksDB manifest for each group. */
    private static final long START_BYTES_PER_GROUP = 2 << 20;

    private final Disk disk;
    private final Path dir;
    private final Ballast ballast;
    private final Map<Integer, Replica> replicas = new ConcurrentHashMap<>();
    private final Map<Integer, LedGroup> groups = new ConcurrentHashMap<>();

    /** One thread, so that a node runs one flush at a time. It also keeps the ballast. */
    private final ScheduledExecutorService upkeep = Executors
            .newSingleThreadScheduledExecutor(Thread.ofPlatform().name("raft-upkeep").daemon().factory());
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable RaftServer server;

    private RaftHost(Disk disk, Path dir) {
        this.disk = disk;
        this.dir = dir;
        ballast = new Ballast(disk, dir);
    }

    /**
     * Recovers or creates the groups, and returns once each is led and has applied its log.
     *
     * @param voter this node's name in its groups, which lasts as long as its logs do
     * @param machines by group number: 0 is control, and the rest are shards
     * @throws IOException with one line that names the cause
     */
    public static RaftHost start(Disk disk, Path dir, Session session, Id voter, Map<Integer, Machine> machines,
            MeterRegistry metrics) throws IOException {
        RaftHost host = new RaftHost(disk, dir);
        try {
            host.checkDirectory(machines.keySet());
            host.openReplicas(machines, metrics);
            host.startRatis(voter);
            host.serve(session);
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

    public Group group(int number) {
        Group group = groups.get(number);
        if (group == null) {
            throw new IllegalArgumentException("This node has no metadata group " + number);
        }
        return group;
    }

    /** Whether no replica has stopped. A full disk stops none. */
    public boolean running() {
        return replicas.values().stream().allMatch(replica -> replica.problem().isEmpty());
    }

    /** A sentence for each thing that is wrong. Empty when all is well. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        new TreeMap<>(replicas).values().forEach(replica -> replica.problem().ifPresent(problems::add));
        try {
            if (ballast.isExhausted()) {
                problems.add("The disk of " + dir + " is full, so nothing can be changed or deleted");
            }
        } catch (IOException e) {
            problems.add("The disk of " + dir + " does not answer: " + Failures.rootCause(e));
        }
        return problems;
    }

    /** Fails the calls that still wait, and checkpoints, so that the next start has nothing to replay. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        groups.values().forEach(group -> group.proposer().stop("The node is shutting down"));
        upkeep.close();
        groups.keySet().forEach(this::drain);
        replicas.values().forEach(Replica::stop);
        RaftServer started = server;
        if (started != null) {
            try {
                started.close();
            } catch (IOException | RuntimeException e) {
                LOG.warn("Ratis did not shut down cleanly", e);
            }
        }
        replicas.values().forEach(Replica::close);
    }

    Replica replica(int number) {
        return requireNonNull(replicas.get(number));
    }

    private void checkDirectory(Set<Integer> numbers) throws IOException {
        disk.createDirectories(GroupFiles.logs(dir));
        if (ballast.makeRoom() < START_BYTES_PER_GROUP * numbers.size()) {
            throw new IOException(tooFullToStart(dir));
        }
        Set<String> known = numbers.stream().map(number -> new GroupFiles(dir, number).id().toString())
                .collect(Collectors.toSet());
        for (String name : disk.list(GroupFiles.logs(dir))) {
            Path log = GroupFiles.logs(dir).resolve(name);
            if (!known.contains(name) && Files.isDirectory(log)) {
                throw new IOException("The log in " + log + " belongs to no group that this node knows");
            }
        }
    }

    private void openReplicas(Map<Integer, Machine> machines, MeterRegistry metrics) throws IOException {
        for (Map.Entry<Integer, Machine> each : new TreeMap<>(machines).entrySet()) {
            replicas.put(each.getKey(), Replica.open(disk, new GroupFiles(dir, each.getKey()), each.getValue(), ballast,
                    this::checkpointSoon, metrics));
        }
    }

    private void startRatis(Id voter) throws IOException {
        // The address is a name that never changes, for a transport to resolve: Ratis cannot change one it has stored.
        RaftPeer self = RaftPeer.newBuilder().setId(voter.toString()).setAddress(voter + ".voter.skerry:1").build();
        RaftServer ratis = RaftServer.newBuilder().setServerId(self.getId())
                .setProperties(RatisSettings.properties(GroupFiles.logs(dir)))
                .setStateMachineRegistry(id -> replica((int) id.getUuid().getLeastSignificantBits()).applier()).build();
        server = ratis;
        ratis.start(); // with the groups that have a log
        Set<RaftGroupId> recovered = new HashSet<>();
        ratis.getGroupIds().forEach(recovered::add);
        for (Replica replica : replicas.values()) {
            RaftGroupId id = RaftGroupId.valueOf(replica.files().id());
            if (!recovered.contains(id)) {
                RaftClientReply reply = ratis.groupManagement(
                        GroupManagementRequest.newAdd(ClientId.randomId(), self.getId(), 0,
                                RaftGroup.valueOf(id, self)));
                if (!reply.isSuccess()) {
                    throw new IOException(reply.getException());
                }
            }
            replica.attach(ratis.getDivision(id));
        }
    }

    private void serve(Session session) throws IOException {
        AtomicLong sequences = new AtomicLong();
        for (Replica replica : replicas.values()) {
            awaitReady(replica);
            groups.put(replica.files().number(), replica.serve(session, sequences, ballast));
        }
        var _ = upkeep.scheduleWithFixedDelay(this::checkpointWhereDue, 1, 1, TimeUnit.SECONDS);
        var _ = upkeep.scheduleWithFixedDelay(this::restoreBallast, 500, 5000, TimeUnit.MILLISECONDS);
    }

    /** Waits for as long as a replay makes progress. */
    private static void awaitReady(Replica replica) throws IOException {
        long index = replica.appliedIndex();
        long since = System.nanoTime();
        while (!replica.isReady()) {
            if (replica.appliedIndex() != index) {
                index = replica.appliedIndex();
                since = System.nanoTime();
            } else if (System.nanoTime() - since > START_PATIENCE.toNanos()) {
                throw new IOException("Metadata group " + replica.files().number() + " found no leader within "
                        + START_PATIENCE.toSeconds() + " s");
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Lets the entry in flight finish, so that the last checkpoint covers the whole log. */
    private void drain(int number) {
        Replica replica = replica(number);
        long since = System.nanoTime();
        while (replica.problem().isEmpty() && replica.hasUnapplied()
                && System.nanoTime() - since < DRAIN_PATIENCE.toNanos()) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        if (replica.problem().isEmpty()) {
            replica.checkpoint();
        }
    }

    private void checkpointSoon() {
        try {
            upkeep.execute(this::checkpointWhereDue);
        } catch (RejectedExecutionException _) {
            // Closing, which checkpoints anyway.
        }
    }

    private void checkpointWhereDue() {
        replicas.values().forEach(Replica::checkpointIfDue);
    }

    private void restoreBallast() {
        try {
            ballast.restore(closed::get);
        } catch (IOException e) {
            LOG.warn("Cannot set aside spare space in {}: {}", dir, e.toString());
        }
    }
}
