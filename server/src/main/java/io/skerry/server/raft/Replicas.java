package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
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

/** The replicas of a node, in one Ratis server, as they come and go. */
final class Replicas implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);

    static final String CLOSING = "The node is shutting down";

    /** A start writes a new segment and a new RocksDB manifest for each group. */
    private static final long START_BYTES_PER_GROUP = 2 << 20;

    private final Site site;
    private final IntFunction<Machine> machines;
    private final RaftPeer self;

    /** All whose database is open, which Ratis may ask for. */
    private final Map<Integer, Replica> opened = new ConcurrentHashMap<>();

    /** Those that are attached too. One that is being replaced stays until its successor is. */
    private final Map<Integer, Replica> attached = new ConcurrentHashMap<>();
    private final Map<Integer, ReentrantLock> locks = new ConcurrentHashMap<>();

    private volatile @Nullable RaftServer server;
    private volatile boolean closing;
    private volatile boolean decliningToLead;

    Replicas(Site site, IntFunction<Machine> machines) {
        this.site = site;
        this.machines = machines;
        self = Members.peerOf(site.self());
    }

    /** Opens what is on disk. A damaged replica is set aside if the directory names other voters to rebuild it. */
    void start(Directory directory) throws IOException {
        Disk disk = site.disk();
        disk.createDirectories(GroupFiles.logs(site.dir()));
        disk.createDirectories(GroupFiles.databases(site.dir()));
        // A killed process may have left a name that decides a change, and that is not yet durable.
        disk.syncDirectory(GroupFiles.logs(site.dir()));
        disk.syncDirectory(GroupFiles.databases(site.dir()));
        ReplicaFolder.deleteTree(disk, GroupFiles.outgoing(site.dir()));
        Set<Integer> numbers = ReplicaFolder.groupsIn(disk, site.dir());
        if (site.ballast().makeRoom() < START_BYTES_PER_GROUP * Math.max(1, numbers.size())) {
            throw new IOException(RaftHost.tooFullToStart(site.dir()));
        }
        for (int number : numbers) {
            recover(number, directory);
        }
        RaftServer ratis = RaftServer.newBuilder().setServerId(self.getId())
                .setProperties(RatisSettings.properties(GroupFiles.logs(site.dir())))
                .setParameters(new RatisTransport(site, this::opened).asParameters())
                .setStateMachineRegistry(id -> opened(GroupFiles.numberOf(id.getUuid())).applier()).build();
        server = ratis;
        ratis.start(); // with the groups that have a log
        for (Replica replica : opened.values()) {
            attach(replica);
        }
    }

    @Nullable
    Replica get(int number) {
        Replica replica = attached.get(number);
        return replica == null || replica.isRetired() ? null : replica;
    }

    /** The replica, unless it has stopped. */
    @Nullable
    Replica working(int number) {
        Replica replica = attached.get(number);
        return replica == null || replica.isStopped() ? null : replica;
    }

    /** As {@link #get}, for another node, which must not take a replica that will be back for one that is lost. */
    @Nullable
    Replica forPeer(int number) {
        requireOpen();
        Replica replica = attached.get(number);
        if (replica != null && replica.isRetired()) {
            replica.requireRunning();
            throw new StoreException(Refusal.UNAVAILABLE, "Metadata group " + number + " is being closed");
        }
        return replica;
    }

    /** In the order of their numbers. */
    List<Replica> all() {
        return attached.values().stream().filter(replica -> !replica.isRetired())
                .sorted(Comparator.comparingInt(Replica::number)).toList();
    }

    Set<Integer> numbers() {
        return Set.copyOf(attached.keySet());
    }

    void requireOpen() {
        if (closing) {
            throw new StoreException(Refusal.UNAVAILABLE, CLOSING);
        }
    }

    /** Runs a step while nothing else makes, replaces or deletes the group's replica. The methods below need this. */
    <T> T exclusively(int number, Voter.Step<T> step) throws IOException {
        ReentrantLock lock = locks.computeIfAbsent(number, _ -> new ReentrantLock());
        lock.lock();
        try {
            requireOpen();
            return step.run();
        } finally {
            lock.unlock();
        }
    }

    /** Makes a group of this node alone. */
    Replica found(int number) throws IOException {
        if (site.folder(number).isLost()) {
            throw new IOException("This node has lost its replica of metadata group " + number
                    + ", and an empty one cannot take its place");
        }
        if (site.ballast().makeRoom() < START_BYTES_PER_GROUP) {
            throw new IOException(RaftHost.tooFullToStart(site.dir()));
        }
        return add(number, List.of(self));
    }

    /** Makes a replica of a checkpoint that has arrived. Any that it replaces is retired or has stopped. */
    void install(int number, long term, LogEntryProto last) throws IOException {
        ReplicaFolder folder = site.folder(number);
        Replica old = attached.get(number);
        try {
            RatisFiles.Ballot ballot = new RatisFiles.Ballot(term, "");
            if (old != null) {
                boolean failed = !old.isRetired();
                remove(old);
                if (failed) {
                    folder.setAside();
                } else {
                    RatisFiles.Ballot cast = RatisFiles.readBallot(site.disk(), old.files().segments());
                    ballot = cast.term() >= term ? cast : ballot;
                }
            }
            folder.install(ballot, last);
            add(number, List.of());
        } finally {
            if (old != null) {
                attached.remove(number, old);
            }
        }
    }

    void drop(Replica replica) throws IOException {
        try {
            remove(replica);
            site.folder(replica.number()).drop();
        } finally {
            attached.remove(replica.number());
        }
    }

    /** Holds for replicas that come later too. */
    void declineToLead() {
        decliningToLead = true;
        for (Replica replica : all()) {
            try {
                replica.voter().declineToLead();
            } catch (IOException | RuntimeException e) {
                LOG.debug("Metadata group {} is past elections", replica.number(), e);
            }
        }
    }

    /** Refuses calls and changes from now on, and waits for the change in progress. */
    void beginClosing() {
        closing = true;
        locks.values().forEach(ReentrantLock::lock);
        locks.values().stream().filter(ReentrantLock::isHeldByCurrentThread).forEach(ReentrantLock::unlock);
    }

    @Override
    public void close() {
        opened.values().forEach(replica -> replica.retire(CLOSING));
        RaftServer started = server;
        if (started != null) {
            try {
                started.close();
            } catch (IOException | RuntimeException e) {
                LOG.warn("Ratis did not shut down cleanly", e);
            }
        }
        opened.values().forEach(Replica::close);
    }

    Replica opened(int number) {
        return requireNonNull(opened.get(number));
    }

    private void recover(int number, Directory directory) throws IOException {
        ReplicaFolder folder = site.folder(number);
        folder.requireOwn();
        folder.finishChanges();
        if (!folder.exists()) {
            return;
        }
        Replica replica;
        try {
            folder.requireSoundMarker();
            replica = Replica.open(site, number, machines.apply(number));
        } catch (IOException | StoreException e) {
            if (directory.votersOf(number).stream().allMatch(site.self()::equals)) {
                throw e;
            }
            folder.setAside();
            LOG.error("Set aside this node's replica of metadata group {}, for the other voters to rebuild: {}", number,
                    Failures.rootCause(e));
            return;
        }
        if (Files.exists(replica.files().log())) {
            opened.put(number, replica);
            folder.mark();
        } else {
            // Its founding was cut short before the first entry.
            replica.close();
            folder.drop();
        }
    }

    private Replica add(int number, List<RaftPeer> voters) throws IOException {
        Replica replica = Replica.open(site, number, machines.apply(number));
        opened.put(number, replica);
        try {
            manage(GroupManagementRequest.newAdd(ClientId.randomId(), self.getId(), 0,
                    RaftGroup.valueOf(idOf(replica), voters), false));
            attach(replica);
            return replica;
        } catch (IOException | RuntimeException e) {
            remove(replica);
            throw e;
        }
    }

    private void attach(Replica replica) throws IOException {
        replica.attach(requireNonNull(server).getDivision(idOf(replica)));
        attached.put(replica.number(), replica);
        if (decliningToLead) {
            replica.voter().declineToLead();
        }
    }

    private void remove(Replica replica) {
        replica.retire("This node is giving up its replica of metadata group " + replica.number());
        replica.awaitUpkeep();
        try {
            manage(GroupManagementRequest.newRemove(ClientId.randomId(), self.getId(), 0, idOf(replica), false, false));
        } catch (IOException e) {
            LOG.debug("Ratis did not have metadata group {}", replica.number(), e);
        } finally {
            opened.remove(replica.number());
            replica.close();
        }
    }

    private void manage(GroupManagementRequest request) throws IOException {
        RaftClientReply reply = requireNonNull(server).groupManagement(request);
        if (!reply.isSuccess()) {
            throw new IOException(reply.getException());
        }
    }

    private static RaftGroupId idOf(Replica replica) {
        return RaftGroupId.valueOf(replica.files().id());
    }
}
