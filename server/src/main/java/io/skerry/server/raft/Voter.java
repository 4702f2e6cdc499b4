package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto.AppendResult;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.LeaderElectionManagementRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.RaftServerAsynchronousProtocol;
import org.apache.ratis.server.protocol.RaftServerProtocol;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.util.LifeCycle;

/**
 * A replica as leaders and candidates see it. It hands their requests to Ratis, and answers once what they changed is
 * durable.
 *
 * <p>They take turns. Ratis alone acknowledges a repeated entry that is not yet synced, and can grant a vote between
 * accepting an entry and adding it to the log.
 */
final class Voter {
    private static final long FED_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Under the shortest election timeout. To call off an election blocks. */
    private static final long FAR_FROM_ELECTION_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

    private final Site site;
    private final Replica replica;
    private final Semaphore turn = new Semaphore(1);

    private volatile long durableTerm = -1;
    private volatile long fedAtNanos = System.nanoTime() - FED_NANOS;
    private volatile long lastIndexReceived;
    private volatile boolean declinesToLead;
    private volatile boolean standsAside;

    Voter(Site site, Replica replica) {
        this.site = site;
        this.replica = replica;
    }

    /**
     * Ratis lets a replica that starts while it is joining or leaving vote only once a leader has spoken to it. In a
     * group of two, no leader can be elected without that vote.
     */
    void start() throws IOException {
        RaftServer.Division division = replica.division();
        synchronized (division) { // Ratis needs this lock to stand, so no delay lets it do so before the review
            if (division.getInfo().getLifeCycleState() == LifeCycle.State.STARTING) {
                RatisInternals.startAsFollower(division);
            }
            reviewCandidacy();
        }
        // A lone voter has nobody to wait for, though Ratis makes it wait if its last term left no entry.
        TermIndex last = division.getRaftLog().getLastEntryTermIndex();
        if (replica.members().isOnly(site.self()) && (last == null ? 0 : last.getTerm()) == replica.term()) {
            protocol().startLeaderElection(StartLeaderElectionRequestProto.newBuilder()
                    .setServerRequest(RatisTransport.address(division, division.getId()))
                    .setLeaderLastEntry(last == null ? TermIndexProto.getDefaultInstance() : last.toProto()).build());
        }
    }

    /** Whether a leader has lately found this log to join its own. */
    boolean isFed() {
        return System.nanoTime() - fedAtNanos < FED_NANOS && !replica.isStopped();
    }

    long lastIndexReceived() {
        return lastIndexReceived;
    }

    boolean isWillingToLead() {
        return !declinesToLead && !standsAside && !replica.isDamaged() && site.fitness().mayLead();
    }

    /** From now on it votes, and stands for no election that another could win. */
    void declineToLead() throws IOException {
        declinesToLead = true;
        reviewCandidacy();
    }

    /** Never blocks. */
    CompletableFuture<Message> append(AppendEntriesRequestProto request) {
        if (turn.tryAcquire()) {
            boolean routine = false;
            try {
                routine = isRoutine(request);
            } finally {
                if (!routine) {
                    turn.release();
                }
            }
            if (routine) {
                return offer(request).whenComplete((_, _) -> turn.release()).thenApply(RatisTransport::messageOf);
            }
        }
        return CompletableFuture.supplyAsync(() -> inTurn(() -> appendWithCare(request)), Site.ASIDE);
    }

    Message vote(RequestVoteRequestProto request) {
        Step<Message> vote = () -> {
            RequestVoteReplyProto reply = protocol().requestVote(request);
            if (!reply.getServerReply().getSuccess()) {
                reply = reconsider(request, reply);
            }
            if (!request.getPreVote()) {
                makeVoteDurable();
            }
            // Ratis would have a candidate that is not in this configuration shut down.
            return RatisTransport.messageOf(reply.toBuilder().setShouldShutdown(false).build());
        };
        return request.getPreVote() ? run(vote) : inTurn(vote);
    }

    Message takeLead(StartLeaderElectionRequestProto request) {
        return inTurn(() -> isWillingToLead()
                ? RatisTransport.messageOf(protocol().startLeaderElection(request))
                : Message.EMPTY);
    }

    /** Ratis syncs the file of its term and vote, and not the rename that puts it in place. */
    void makeVoteDurable() throws IOException {
        try {
            site.disk().syncDirectory(replica.files().segments());
        } catch (IOException e) {
            replica.fail("its vote cannot be written", e);
            throw e;
        }
    }

    interface Step<T> {
        T run() throws IOException;
    }

    /** Runs a step while no append or vote does. */
    <T> T inTurn(Step<T> step) {
        try {
            if (!turn.tryAcquire(Calls.PROMPT.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new StoreException(Refusal.BUSY, "Metadata group " + replica.number() + " waits for its disk");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException(Refusal.UNAVAILABLE, "The wait for the metadata was interrupted", e);
        }
        try {
            return run(step);
        } finally {
            turn.release();
        }
    }

    private <T> T run(Step<T> step) {
        replica.requireRunning();
        try {
            return step.run();
        } catch (IOException | CompletionException | IllegalStateException e) {
            throw new StoreException(Refusal.UNAVAILABLE, Failures.rootCause(e), e);
        }
    }

    /** Whether Ratis will only queue it, with no change of term, role or members, and nothing to cut off. */
    private boolean isRoutine(AppendEntriesRequestProto request) {
        if (replica.isStopped() || request.getLeaderTerm() != durableTerm || replica.term() != durableTerm
                || !replica.division().getInfo().isFollower()
                || System.nanoTime() - fedAtNanos > FAR_FROM_ELECTION_NANOS) {
            return false;
        }
        for (LogEntryProto entry : request.getEntriesList()) {
            if (!entry.hasStateMachineLogEntry()) {
                return false;
            }
        }
        return request.getEntriesCount() == 0
                || (request.getEntries(0).getIndex() == replica.nextIndex() && site.ballast().hasAmpleRoom());
    }

    private Message appendWithCare(AppendEntriesRequestProto whole) throws IOException {
        AppendEntriesRequestProto request = withoutEntriesHeld(whole);
        // A new leader's first entry is let through, so that a full disk does not end reads.
        if (request.getEntriesList().stream().anyMatch(LogEntryProto::hasStateMachineLogEntry)) {
            site.ballast().requireRoom();
        }
        boolean conflicts = request.getEntriesCount() > 0 && request.getEntries(0).getIndex() < replica.nextIndex();
        AppendEntriesReplyProto reply = conflicts ? replaceTail(request) : Peers.await(offer(request));
        if (reply.getResult() != AppendResult.NOT_LEADER) {
            reviewCandidacy(); // first, since a sync may outlast an election timeout
            if (request.getLeaderTerm() != durableTerm) {
                makeVoteDurable();
                durableTerm = request.getLeaderTerm();
            }
        }
        return RatisTransport.messageOf(reply);
    }

    /** Ratis forgets every change of members from a request's first index on, even those that stay in its log. */
    private AppendEntriesRequestProto withoutEntriesHeld(AppendEntriesRequestProto request) {
        List<LogEntryProto> entries = request.getEntriesList();
        int held = 0;
        while (held < entries.size()
                && replica.division().getRaftLog().contains(TermIndex.valueOf(entries.get(held)))) {
            held++;
        }
        return held == 0
                ? request
                : request.toBuilder().setPreviousLog(TermIndex.valueOf(entries.get(held - 1)).toProto()).clearEntries()
                        .addAllEntries(entries.subList(held, entries.size())).build();
    }

    /**
     * Ratis notes a request's changes of members, and forgets them again as it cuts its log. So the first entry makes
     * the cut alone, and commits nothing, or it could not be offered again with the rest.
     */
    private AppendEntriesReplyProto replaceTail(AppendEntriesRequestProto request) throws IOException {
        AppendEntriesReplyProto cut = Peers.await(offer(request.toBuilder().clearEntries()
                .addEntries(request.getEntries(0)).setLeaderCommit(RaftLog.INVALID_LOG_INDEX).build()));
        if (cut.getResult() != AppendResult.SUCCESS) {
            return cut;
        }
        makeTruncationDurable(request.getPreviousLog().getIndex());
        return Peers.await(offer(request));
    }

    private CompletableFuture<AppendEntriesReplyProto> offer(AppendEntriesRequestProto request) {
        try {
            return ((RaftServerAsynchronousProtocol) replica.division()).appendEntriesAsync(request)
                    .handle((reply, failure) -> {
                        if (failure != null) {
                            throw refuse(failure);
                        }
                        if (reply.getResult() == AppendResult.SUCCESS) {
                            lastIndexReceived = Math.max(request.getLeaderCommit(),
                                    request.getPreviousLog().getIndex() + request.getEntriesCount());
                            fedAtNanos = System.nanoTime();
                        }
                        return reply;
                    });
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(refuse(e));
        }
    }

    /** Its log in memory may now hold what its files do not. */
    private StoreException refuse(Throwable failure) {
        replica.fail("it cannot take its leader's entries", failure);
        return new StoreException(Refusal.UNAVAILABLE, Failures.rootCause(failure));
    }

    /** Ratis syncs neither the segment that it cut short nor the names that it changed. */
    private void makeTruncationDurable(long keptIndex) throws IOException {
        try {
            for (Segment segment : replica.files().listSegments(site.disk())) {
                if (!segment.isOpen() && segment.last() >= keptIndex) {
                    try (DiskFile file = site.disk().openForWriting(segment.file())) {
                        file.sync();
                    } catch (NoSuchFileException _) {
                        // Purged meanwhile.
                    }
                }
            }
            site.disk().syncDirectory(replica.files().segments());
        } catch (IOException e) {
            replica.fail("its log cannot be cut short", e);
            throw e;
        }
    }

    /**
     * Ratis refuses a candidate that is not among the voters that it knows, though its own log may be the one that is
     * behind. Such a stranger changes nothing here unless it gets the vote, so a removed node deposes no leader.
     */
    private RequestVoteReplyProto reconsider(RequestVoteRequestProto request, RequestVoteReplyProto refusal)
            throws IOException {
        RaftServer.Division division = replica.division();
        RaftPeerId candidate = RaftPeerId.valueOf(request.getServerRequest().getRequestorId());
        RequestVoteReplyProto.Builder grant = refusal.toBuilder()
                .setServerReply(refusal.getServerReply().toBuilder().setSuccess(true));
        CompletableFuture<?> formerRole;
        synchronized (division) { // Ratis needs this lock to change its term or its role
            if (replica.members().voters().contains(Members.nodeOf(candidate)) || !deservesVote(request)) {
                return refusal;
            }
            if (request.getPreVote()) {
                return grant.build();
            }
            formerRole = RatisInternals.grantVote(division, candidate, request.getCandidateTerm());
        }
        formerRole.join();
        return grant.setTerm(request.getCandidateTerm()).build();
    }

    /** Only a later term is sure to have had no vote. A pre-vote names the term before the one that it is about. */
    private boolean deservesVote(RequestVoteRequestProto request) {
        DivisionInfo info = replica.division().getInfo();
        if (info.getLifeCycleState() != LifeCycle.State.RUNNING || info.isLeader() || isFed()) {
            return false;
        }
        TermIndex last = replica.division().getRaftLog().getLastEntryTermIndex();
        return request.getCandidateTerm() + (request.getPreVote() ? 1 : 0) > replica.term() && last != null
                && last.compareTo(TermIndex.valueOf(request.getCandidateLastEntry())) <= 0;
    }

    /** Ratis shuts down a replica that stands for election while it is no voter, though its vote may be needed. */
    private synchronized void reviewCandidacy() throws IOException {
        Members members = replica.members();
        boolean aside = !members.voters().contains(site.self()) || (declinesToLead && members.voters().size() > 1);
        if (aside != standsAside) {
            RaftServer.Division division = replica.division();
            RaftGroupId group = division.getMemberId().getGroupId();
            division.getRaftServer().leaderElectionManagement(aside
                    ? LeaderElectionManagementRequest.newPause(ClientId.randomId(), division.getId(), group, 0)
                    : LeaderElectionManagementRequest.newResume(ClientId.randomId(), division.getId(), group, 0));
            standsAside = aside;
        }
    }

    private RaftServerProtocol protocol() {
        return (RaftServerProtocol) replica.division();
    }
}
