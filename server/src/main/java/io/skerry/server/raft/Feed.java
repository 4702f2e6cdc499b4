package io.skerry.server.raft;

import static java.util.Objects.requireNonNull;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.raftlog.RaftLogIOException;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.util.AwaitForSignal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a leader's log to one follower, one call at a time. It has no thread: whoever appends an entry sends it, and
 * whoever receives a reply sends what has gathered since. After a failure it rests until the next {@link #tick}.
 *
 * <p>A call and a sync cost far more than an entry. So while others make a quorum, it lets entries gather for a moment.
 *
 * <p>A voter that holds the start of its own removal stands for no election, and refuses its vote to a shorter log. So
 * it is sent only what a majority of those that stay already holds, and one of them can always win that vote.
 */
final class Feed implements LogAppender {
    private static final Logger LOG = LoggerFactory.getLogger(Feed.class);

    static final Duration TICK = Duration.ofMillis(200);
    private static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final long SILENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);
    private static final long CHECKPOINT_RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long GATHER_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long HELD_BACK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final int BATCH_BYTES = 512 << 10;

    /** Entries further back than this may have to be read from disk. */
    private static final int CACHED_ENTRIES = 16;
    private static final int NEARLY_ALL_ENTRIES = 256;

    private final Site site;
    private final Replica replica;
    private final RaftServer.Division division;
    private final LeaderState leader;
    private final FollowerInfo follower;
    private final Id node;
    private final long term;
    private final RaftRpcRequestProto address;
    private final AtomicBoolean calling = new AtomicBoolean();
    private final AtomicBoolean heldBack = new AtomicBoolean();

    private volatile boolean running;
    private volatile boolean resting;
    private volatile boolean gathering;
    private volatile boolean lost;

    /** Whether the follower's log is known to join this one's. */
    private volatile boolean joined;
    private volatile long sentAtNanos = System.nanoTime();
    private volatile long heardAtNanos = sentAtNanos - SILENCE_NANOS;
    private volatile boolean sendingCheckpoint;
    private volatile long checkpointDueNanos = sentAtNanos;

    /** Ratis makes feeds under the lock that guards its term. */
    Feed(Site site, Replica replica, RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        this.site = site;
        this.replica = replica;
        this.division = division;
        this.leader = leader;
        this.follower = follower;
        node = Members.nodeOf(follower.getId());
        term = division.getInfo().getCurrentTerm();
        address = RatisTransport.address(division, follower.getId());
    }

    Id node() {
        return node;
    }

    /** Whether the follower has lately answered that it has no replica. */
    boolean isLost() {
        return lost && System.nanoTime() - heardAtNanos < SILENCE_NANOS;
    }

    boolean isLive() {
        return !lost && System.nanoTime() - heardAtNanos < SILENCE_NANOS;
    }

    boolean isCurrent() {
        return isLive() && joined && follower.getMatchIndex() + NEARLY_ALL_ENTRIES >= replica.committedIndex();
    }

    long matchIndex() {
        return follower.getMatchIndex();
    }

    @Override
    public void start() {
        follower.setAttemptedToInstallSnapshot(); // Ratis admits no voter without this, and ours come with a checkpoint
        running = true;
        replica.feeds().add(this);
        calling.set(true);
        send(true);
    }

    @Override
    public CompletableFuture<?> stopAsync() {
        running = false;
        replica.feeds().remove(this);
        return CompletableFuture.allOf();
    }

    @Override
    public void notifyLogAppender() {
        if (!running || resting || calling.get()) {
            return;
        }
        long lag = replica.nextIndex() - follower.getNextIndex();
        if (lag <= 0) {
            return;
        }
        if (follower.getNextIndex() > lastAllowed(replica.members())) {
            lookAgainSoon();
            return;
        }
        if (!calling.compareAndSet(false, true)) {
            return;
        }
        long waitNanos = sentAtNanos + GATHER_NANOS - System.nanoTime();
        // Set before the others are looked at, so that two feeds never each leave the quorum to the other.
        gathering = waitNanos > 0;
        if (gathering && isSpare()) {
            Site.ASIDE.execute(() -> {
                LockSupport.parkNanos(waitNanos);
                send(true);
            });
            return;
        }
        gathering = false;
        if (lag > CACHED_ENTRIES) {
            Site.ASIDE.execute(() -> send(true));
        } else {
            send(true);
        }
    }

    /** The last index that the follower may be sent. Nothing beyond it could be committed yet. */
    private long lastAllowed(Members members) {
        if (isNewcomer() || members.voters().contains(node)) {
            return Long.MAX_VALUE;
        }
        long[] held = members.voters().stream().mapToLong(this::lastSyncedBy).sorted().toArray();
        return held[(held.length - 1) / 2];
    }

    private long lastSyncedBy(Id voter) {
        return voter.equals(site.self())
                ? getRaftLog().getFlushIndex()
                : replica.feeds().stream().filter(feed -> feed.node.equals(voter)).mapToLong(Feed::matchIndex).max()
                        .orElse(RaftLog.INVALID_LOG_INDEX);
    }

    /** Ratis tells no feed that the leader's log has been synced. Heartbeats go on meanwhile. */
    private void lookAgainSoon() {
        if (heldBack.compareAndSet(false, true)) {
            Site.ASIDE.execute(() -> {
                LockSupport.parkNanos(HELD_BACK_NANOS);
                heldBack.set(false);
                notifyLogAppender();
            });
        }
    }

    /** Whether enough others are as far as this follower, and send at once. One that stalls soon is not. */
    private boolean isSpare() {
        List<Id> voters = replica.members().voters();
        int ahead = 0;
        for (Feed other : replica.feeds()) {
            if (!other.gathering && !other.resting && !other.isNewcomer() && voters.contains(other.node)
                    && other.matchIndex() >= matchIndex()) {
                ahead++;
            }
        }
        return ahead >= (replica.feeds().size() + 1) / 2
                && replica.committedIndex() - matchIndex() < NEARLY_ALL_ENTRIES;
    }

    /** Keeps the follower from calling an election, and the leader from stepping down. Never blocks. */
    void tick() {
        if (isNewcomer()) {
            leader.onFollowerSuccessAppendEntries(follower); // or a busy Ratis would never notice that it has died
        } else if (!replica.members().includes(node)) {
            // A leader that was elected during a removal finishes it, but Ratis leaves it this feed. This drops it.
            leader.restart(this);
            return;
        }
        if (System.nanoTime() - sentAtNanos < TICK.toNanos() / 2) {
            return;
        }
        if (calling.compareAndSet(false, true)) {
            send(false);
        } else {
            // A follower that waits for its disk is still there.
            var _ = Standing.ask(site.peers(), node, replica.number())
                    .thenAccept(answer -> answer.ifPresent(standing -> heard(standing.term())));
        }
    }

    private void send(boolean withEntries) {
        try {
            AppendEntriesRequestProto request = request(withEntries);
            // Checked last, since a deposed leader's log may already hold its successor's entries.
            if (running) {
                sentAtNanos = System.nanoTime();
                long last = request.getPreviousLog().getIndex() + request.getEntriesCount();
                var _ = site.peers().call(node, Calls.APPEND, RatisTransport.messageOf(request), DEADLINE)
                        .whenComplete((reply, failure) -> finish(failure == null && accept(reply, last)));
            }
        } catch (RaftLogIOException e) {
            if (running && follower.getNextIndex() >= getRaftLog().getStartIndex()) {
                replica.fail("its log cannot be read", e);
            }
            finish(false);
        } catch (RuntimeException e) {
            LOG.debug("Cannot send the log of metadata group {}", replica.number(), e); // it is closing, or was purged
            finish(false);
        }
    }

    private void finish(boolean goOn) {
        resting = !goOn;
        gathering = false;
        calling.set(false);
        notifyLogAppender();
    }

    private AppendEntriesRequestProto request(boolean withEntries) throws RaftLogIOException {
        RaftLog log = getRaftLog();
        TermIndex previous = before(follower.getNextIndex());
        if (previous == null) {
            // The answer says how far the follower really is.
            previous = log.getLastEntryTermIndex();
            follower.setNextIndex(previous.getIndex() + 1);
        }
        AppendEntriesRequestProto.Builder request = AppendEntriesRequestProto.newBuilder().setServerRequest(address)
                .setLeaderTerm(term).setPreviousLog(previous.toProto()).setLeaderCommit(log.getLastCommittedIndex());
        long end = withEntries ? log.getNextIndex() : 0;
        Members members = replica.members();
        long allowed = lastAllowed(members);
        int bytes = 0;
        for (long index = previous.getIndex() + 1; index < end && index <= allowed && bytes < BATCH_BYTES; index++) {
            LogEntryProto entry = requireNonNull(log.get(index));
            if (entry.hasConfigurationEntry() && index > members.index()) {
                break; // Ratis logs a change of voters a moment before it shows it, and this may be the one that leaves
            }
            bytes += entry.getSerializedSize();
            request.addEntries(entry);
        }
        return request.build();
    }

    private @Nullable TermIndex before(long index) {
        return index == 0 ? null : getRaftLog().getTermIndex(index - 1);
    }

    /** Says whether to go on at once. */
    private boolean accept(Message message, long lastSent) {
        if (Calls.isDeclined(message)) {
            lost = true;
            joined = false;
            heardAtNanos = System.nanoTime();
            return false;
        }
        try {
            AppendEntriesReplyProto reply = AppendEntriesReplyProto.parseFrom(RatisTransport.bytesOf(message));
            heard(reply.getTerm());
            return running && switch (reply.getResult()) {
                case SUCCESS -> advanceTo(lastSent);
                case INCONSISTENCY -> goBackTo(Math.max(reply.getNextIndex(), reply.getFollowerCommit() + 1));
                default -> false;
            };
        } catch (IOException | RuntimeException e) {
            LOG.debug("Cannot use a reply in metadata group {}", replica.number(), e);
            return false;
        }
    }

    private void heard(long followerTerm) {
        if (followerTerm > term) {
            Site.ASIDE.execute(() -> onFollowerTerm(followerTerm));
            return;
        }
        lost = false;
        heardAtNanos = System.nanoTime();
        if (!isNewcomer()) {
            follower.updateLastRpcResponseTime();
        }
    }

    private boolean advanceTo(long index) {
        joined = true;
        follower.setNextIndex(index + 1);
        if (follower.updateMatchIndex(index)) {
            follower.updateLastRpcResponseTime(); // a newcomer is given up on unless it makes progress
            leader.onFollowerSuccessAppendEntries(follower);
        }
        return true;
    }

    private boolean goBackTo(long nextIndex) {
        joined = false;
        long next = Math.min(nextIndex, replica.nextIndex());
        boolean moved = next != follower.getNextIndex();
        follower.setNextIndex(next);
        if (before(next) != null) {
            return moved;
        }
        if (!sendingCheckpoint && System.nanoTime() - checkpointDueNanos >= 0) {
            sendingCheckpoint = true;
            Site.ASIDE.execute(this::sendCheckpoint);
        }
        return false;
    }

    private void sendCheckpoint() {
        try (CheckpointSender sender = new CheckpointSender(site, replica, node)) {
            sender.send();
            checkpointDueNanos = System.nanoTime() + TICK.toNanos();
        } catch (StoreException e) {
            checkpointDueNanos = System.nanoTime() + CHECKPOINT_RETRY_NANOS;
            if (running) {
                LOG.warn(e.getMessage());
            }
        } finally {
            sendingCheckpoint = false;
        }
    }

    private boolean isNewcomer() {
        return leader.isFollowerBootstrapping(follower);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public RaftServer.Division getServer() {
        return division;
    }

    @Override
    public LeaderState getLeaderState() {
        return leader;
    }

    @Override
    public FollowerInfo getFollower() {
        return follower;
    }

    // The rest serves Ratis's own appender thread, snapshots and reads, none of which is used.

    @Override
    public void triggerHeartbeat() {
        throw new UnsupportedOperationException();
    }

    @Override
    public long getCallId() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Comparator<Long> getCallIdComparator() {
        throw new UnsupportedOperationException();
    }

    @Override
    public AppendEntriesRequestProto newAppendEntriesRequest(long callId, boolean heartbeat) {
        throw new UnsupportedOperationException();
    }

    @Override
    public InstallSnapshotRequestProto newInstallSnapshotNotificationRequest(TermIndex first) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Iterable<InstallSnapshotRequestProto> newInstallSnapshotRequests(String id, SnapshotInfo snapshot) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void run() {
        throw new UnsupportedOperationException();
    }

    @Override
    public AwaitForSignal getEventAwaitForSignal() {
        throw new UnsupportedOperationException();
    }
}
