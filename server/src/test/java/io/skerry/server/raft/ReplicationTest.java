package io.skerry.server.raft;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.raft.Counters.SCOPE;
import static io.skerry.server.raft.Counters.command;
import static io.skerry.server.raft.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.FaultyDisk;
import io.skerry.server.raft.Voters.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Groups of several voters, as nodes come, go, and are cut off. */
class ReplicationTest {
    @TempDir
    static Path shared;

    private Voters voters;
    private Ledger ledger;

    @BeforeEach
    void prepare() throws IOException {
        voters = new Voters(Files.createTempDirectory(shared, "test"));
    }

    @AfterAll
    static void awaitHosts() {
        Hosts.awaitClosed();
    }

    @AfterEach
    void close() {
        if (ledger != null) {
            ledger.abandon();
        }
        voters.close();
    }

    @Test
    void anyNodeWritesAndReadsAndACurrentFollowerReadsItsOwnReplica() throws Exception {
        List<Node> nodes = voters.start(4, 3);
        Node follower = nodes.get(1);
        Node outsider = nodes.get(3);
        long count = 0;
        for (Node writer : nodes) {
            assertThat(writer.add("a")).isEqualTo(++count);
            for (Node reader : nodes) {
                assertThat(reader.count("a")).isEqualTo(count);
            }
        }
        assertThat(outsider.host.replicas()).isEmpty();
        assertRefused(() -> outsider.add("refuse"), Refusal.PRECONDITION_FAILED, "As asked");
        assertRefused(() -> outsider.count("refuse query"), Refusal.NO_SUCH_KEY, "As asked");
        assertRefused(() -> follower.group().readAsLeader(), Refusal.UNAVAILABLE, "does not lead");

        await(() -> {
            long queries = follower.called(Calls.QUERY);
            return follower.count("a") == 4 && follower.called(Calls.QUERY) == queries;
        });
        assertThat(follower.group().takeChangedScopes()).containsExactly(SCOPE);
        assertThat(follower.group().takeChangedScopes()).isEmpty();

        // Its directory is out of date, and a follower points the way.
        voters.steerTo(List.of(nodes.get(2), nodes.get(0), follower));
        voters.listed = List.of(follower.id);
        assertThat(outsider.add("a")).isEqualTo(5);
    }

    @Test
    void aLeaderThatIsCutOffServesNoStaleReadAndAcknowledgesNoWrite() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node old = nodes.getFirst();
        old.add("a");
        assertThat(old.count("a")).isEqualTo(1);

        old.cutOff();
        Future<Long> write = async(() -> old.add("lost"));
        Future<Long> earlyRead = async(() -> old.count("a"));
        Future<?> snapshot = async(() -> old.group().readAsLeader());
        assertThat(nodes.get(1).add("a")).isEqualTo(2);
        assertThat(nodes.get(2).count("a")).isEqualTo(2);
        assertRefused(() -> old.count("a"), Refusal.UNAVAILABLE, "no quorum");
        assertThatThrownBy(write::get).hasMessageContaining("no quorum");
        assertThatThrownBy(earlyRead::get).hasMessageContaining("no quorum");
        assertThatThrownBy(snapshot::get).hasCauseInstanceOf(StoreException.class);
        assertThat(old.metrics.get("skerry.raft.lost.quorum").counter().count()).isGreaterThanOrEqualTo(3);

        // Its unacknowledged entries are cut off, and the log that remains is sound.
        old.reconnect();
        assertThat(old.add("a")).isEqualTo(3);
        await(() -> old.holds("a") == 3);
        old.stop();
        old.start();
        assertThat(old.holds("a")).isEqualTo(3);
        assertThat(old.holds("lost")).isZero();
    }

    @Test
    void everyWriteAppliesOnceAndNoReadGoesBackAsLeadersChange() throws Exception {
        Random random = new Random(Seeds.next("ReplicationTest"));
        List<Node> nodes = voters.start(4, 3);
        List<Node> members = new ArrayList<>(nodes.subList(0, 3));
        ledger = new Ledger(nodes);
        List<Integer> faults = new ArrayList<>(List.of(0, 0, 1, 1, 2, 2, 3, 3));
        Collections.shuffle(faults, random);
        for (int fault : faults) {
            ledger.awaitProgress();
            Node leader = voters.leader();
            Collections.shuffle(members, random);
            switch (fault) {
                case 0 -> {
                    leader.cutOff();
                    voters.leader();
                    ledger.awaitProgress();
                    leader.reconnect();
                }
                case 1 -> {
                    leader.stop();
                    leader.start();
                }
                case 2 -> voters.steerTo(members);
                default -> {
                    members.getFirst().cutOff();
                    Thread.sleep(random.nextInt(700));
                    members.getFirst().reconnect();
                }
            }
        }
        ledger.awaitProgress();
        long count = ledger.audit(nodes.getLast());
        await(() -> members.stream().allMatch(node -> Ledger.heldBy(node) == count && node.host.running()));
    }

    @Test
    void aGroupGrowsToFiveAndShrinksToAnotherOneUnderWritesWithAPurgedLog() throws Exception {
        List<Node> nodes = voters.start(5, 1);
        writeUntilPurged(nodes.getFirst(), 0);
        long padded = nodes.getFirst().count("padded");
        ledger = new Ledger(nodes);
        Node last = nodes.getLast();
        for (List<Node> wanted : List.of(nodes.subList(0, 3), nodes, List.of(last))) {
            voters.steerTo(wanted);
            ledger.awaitProgress();
            assertThat(wanted).allMatch(node -> node.holds("padded") == padded && !node.host.dropIfRemoved(0));
        }
        for (Future<Boolean> dropped : nodes.subList(0, 4).stream().map(node -> async(() -> {
            await(() -> node.host.dropIfRemoved(0));
            return node.host.replicas().isEmpty() && node.host.running();
        })).toList()) {
            assertThat(dropped.get()).isTrue();
        }
        long count = ledger.audit(nodes.getFirst());
        assertThat(new GroupFiles(nodes.getFirst().dir, 0).database()).doesNotExist();

        last.stop();
        last.start();
        assertThat(last.group().leads()).isTrue();
        assertThat(Ledger.heldBy(last)).isEqualTo(count);
    }

    @Test
    void aFollowerCatchesUpFromTheLogIfItCanAndElseFromACheckpoint() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node leader = nodes.getFirst();
        Node behind = nodes.getLast();
        long sent = leader.called(Calls.CHECKPOINT_END);

        behind.cutOff();
        writePadded(leader, RatisSettings.SEGMENT_BYTES);
        leader.host.replica(0).checkpoint();
        behind.reconnect();
        await(() -> behind.holds("padded") == leader.count("padded"));
        assertThat(leader.called(Calls.CHECKPOINT_END)).isEqualTo(sent);

        behind.stop();
        Path segments = new GroupFiles(behind.dir, 0).segments();
        long term = leader.host.replica(0).term();
        RatisFiles.Ballot ballot = new RatisFiles.Ballot(term, leader.id.toString());
        Files.writeString(segments.resolve("raft-meta"), "term=" + term + "\nvotedFor=" + leader.id + "\n");
        writeUntilPurged(leader, leader.host.replica(0).nextIndex());
        behind.start();
        await(() -> behind.holds("padded") == leader.count("padded"));
        RatisFiles.Ballot kept = RatisFiles.readBallot(Disk.LOCAL, segments);
        assertThat(kept).satisfiesAnyOf(same -> assertThat(same).isEqualTo(ballot),
                afterAnElection -> assertThat(afterAnElection.term()).isGreaterThan(term));

        behind.stop();
        behind.start();
        voters.steerTo(nodes.reversed());
        assertThat(behind.add("a")).isEqualTo(1);
    }

    @Test
    void aNewLeaderWhoseOnlyFollowerIsBehindItsLogCatchesItUp() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node leader = nodes.getFirst();
        Node behind = nodes.getLast();
        behind.stop();
        writeUntilPurged(leader, leader.host.replica(0).nextIndex());
        long written = leader.count("padded");
        nodes.get(1).stop();
        leader.stop();

        // It can commit nothing until the follower has a checkpoint.
        leader.start();
        behind.start();
        await(() -> behind.holds("padded") == written);
        voters.leader();
        assertThat(behind.add("a")).isEqualTo(1);
    }

    @Test
    void aLostReplicaNeverVotesAndIsRemovedAndAddedAfresh() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node leader = nodes.get(0);
        Node stale = nodes.get(1);
        Node loser = nodes.get(2);
        stale.cutOff();
        leader.add("a");
        loser.stop();
        leader.cutOff();
        GroupFiles files = new GroupFiles(loser.dir, 0);
        Hosts.deleteTree(files.log());

        List<Id> all = voters.listed;
        voters.listed = List.of(loser.id);
        assertThatThrownBy(loser::start).hasMessageContaining("is missing");
        voters.listed = all;
        loser.start();
        assertThat(loser.host.replicas()).isEmpty();
        assertThat(GroupFiles.suffixed(files.database(), "damaged")).isDirectory();
        assertThatThrownBy(() -> loser.host.found(0)).hasMessageContaining("lost its replica");

        // With its vote, the node that missed the write would win.
        stale.reconnect();
        assertRefused(() -> stale.count("a"), Refusal.UNAVAILABLE, "no quorum");

        leader.reconnect();
        voters.steerTo(nodes.reversed());
        assertThat(loser.holds("a")).isEqualTo(1);
        assertThat(loser.add("a")).isEqualTo(2);
    }

    @Test
    void aLeaderThatStopsGivesWayAndIsRebuilt() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node first = nodes.getFirst();
        first.machine.broken = true;
        assertThat(first.add("a")).isEqualTo(1);
        assertThat(first.count("a")).isEqualTo(1);
        assertThat(first.group().leads()).isFalse();
        assertThat(first.host.problems()).singleElement().asString().contains("has stopped");

        voters.steerTo(nodes);
        assertThat(first.host.running()).isTrue();
        assertThat(first.holds("a")).isEqualTo(1);
    }

    @Test
    void damageOnTwoOfThreeReplicasCostsNoQuorum() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        nodes.getFirst().add("a");
        await(() -> nodes.stream().allMatch(node -> node.holds("a") == 1));
        for (Node node : nodes.subList(0, 2)) {
            damageTable(node);
            node.host.verify(0);
            assertThat(node.host.problems()).singleElement().asString().contains("is damaged", ".sst");
        }
        assertThat(nodes.getFirst().count("a")).isEqualTo(1);

        await(() -> nodes.subList(0, 2).stream().noneMatch(node -> node.host.running()));
        voters.steerTo(nodes);
        assertThat(nodes).allMatch(node -> node.host.problems().isEmpty() && node.holds("a") == 1);
    }

    @Test
    void aDamagedLeaderKeepsTheVotersThatItCouldNotRebuild() throws Exception {
        List<Node> nodes = voters.start(2, 2);
        Node leader = nodes.getFirst();
        Node follower = nodes.getLast();
        leader.add("a");
        await(() -> follower.holds("a") == 1);
        damageTable(leader);
        damageTable(follower);
        follower.host.verify(0);

        await(() -> !follower.host.running() || leader.host.replica(0).isDamaged());
        long asked = follower.called(Calls.REMOVED);
        await(() -> !follower.host.running() || follower.called(Calls.REMOVED) > asked + 1);
        assertThat(follower.host.running()).isTrue();
        assertThat(leader.host.replica(0).members().voters()).hasSize(2);
    }

    @Test
    void aLeaderWithAFullDiskGivesWay() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node first = nodes.getFirst();
        AtomicLong free = new AtomicLong(2 * Ballast.BYTES);
        first.stop();
        first.disk = RaftHostTest.intercept("freeBytes", _ -> free.get());
        first.start();
        voters.steerTo(nodes);

        free.set(0);
        assertRefused(() -> first.add("a"), Refusal.OUT_OF_SPACE, "is full");
        await(() -> !first.group().leads());
        assertThat(first.add("a")).isEqualTo(1);
        assertThat(voters.leader().host.steer(0, voters.listed, true)).isFalse();
    }

    @Test
    void steeringKeepsALiveMajorityAndGivesUpNoVoterForOneThatIsDown() throws Exception {
        List<Node> nodes = voters.start(4, 3);
        Node leader = nodes.get(0);
        nodes.get(2).cutOff();
        nodes.get(3).cutOff();
        await(() -> leader.host.leadership(0).filter(led -> led.current().size() == 2).isPresent());

        assertThat(leader.host.steer(0, List.of(leader.id, nodes.get(2).id, nodes.get(3).id), true)).isFalse();
        assertThat(leader.host.steer(0, List.of(leader.id, nodes.get(1).id, nodes.get(3).id), true)).isFalse();
        assertThat(leader.host.steer(0, List.of(leader.id, nodes.get(2).id), true)).isFalse();
        assertThat(leader.host.steer(0, List.of(leader.id, nodes.get(1).id), true)).isTrue();
        assertThat(leader.host.leadership(0).orElseThrow().voters()).containsExactlyInAnyOrder(leader.id,
                nodes.get(1).id);
    }

    @Test
    void aFormerLeaderWhoseLogIsCutShortLearnsOfTheVotersThatCameMeanwhile() throws Exception {
        List<Node> nodes = voters.start(4, 3);
        Node old = nodes.getFirst();
        Node newcomer = nodes.getLast();
        old.cutOff();
        long end = old.host.replica(0).nextIndex();
        var _ = async(() -> old.add("unknown"));
        await(() -> old.host.replica(0).nextIndex() > end);

        List<Id> all = nodes.stream().map(node -> node.id).toList();
        await(() -> nodes.stream().skip(1).anyMatch(node -> node.host.steer(0, all, false)));
        newcomer.add("a");
        old.reconnect();
        await(() -> old.holds("a") == 1);

        assertThat(old.host.replica(0).members().voters()).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void aLeaderElectedInTheMiddleOfARemovalGoesOnSteering() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node leader = nodes.getFirst();
        Replica replica = leader.host.replica(0);
        leader.cutOff();
        nodes.getLast().cutOff();
        assertRefused(() -> leader.host.steer(0, List.of(leader.id, nodes.get(1).id), true), Refusal.UNAVAILABLE,
                "could not remove");
        assertThat(replica.members().former()).hasSize(3);

        leader.reconnect();
        await(() -> replica.leads() && !replica.steering().involves(nodes.getLast().id));
        nodes.getLast().reconnect();
        voters.steerTo(nodes);

        assertThat(nodes.getLast().add("a")).isEqualTo(1);
    }

    @Test
    void aNodeThatHandsOverVotesAndNeverLeadsAgain() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        Node leaving = nodes.getFirst();
        leaving.add("a");
        leaving.host.handOver();
        assertThat(leaving.group().leads()).isFalse();
        assertThat(leaving.add("a")).isEqualTo(2);

        Node successor = voters.leader();
        assertThat(successor.host.steer(0, voters.listed, true)).isFalse();
        await(() -> nodes.stream().allMatch(node -> node.holds("a") == 2));
        successor.cutOff();
        assertThat(voters.leader()).isNotIn(leaving, successor);
        assertThat(leaving.add("a")).isEqualTo(3);
    }

    @Test
    void aSlowLeaderIsWaitedForLongerThanAMissingQuorum() throws Exception {
        List<Node> nodes = voters.start(3, 3);
        nodes.get(1).machine.letGo.countDown();
        nodes.get(2).machine.letGo.countDown();
        Node follower = nodes.getLast();
        Future<Long> write = async(() -> follower.add("hold"));
        // Each comes a quarter of a second after the one before, so these outlast the patience for a quorum.
        await(() -> follower.called(Calls.READ_INDEX) > 22 || write.isDone());
        nodes.getFirst().machine.letGo.countDown();
        assertThat(write.get()).isEqualTo(1);
    }

    @Test
    void aWriteWhoseAnswerWasLostIsNotCalledRefusedWhenItsRetryMeetsAFullDisk() throws Exception {
        List<Node> nodes = voters.start(2, 1);
        Node leader = nodes.getFirst();
        Node caller = nodes.getLast();
        AtomicLong free = new AtomicLong(2 * Ballast.BYTES);
        leader.stop();
        leader.disk = RaftHostTest.intercept("freeBytes", _ -> free.get());
        leader.start();
        caller.add("before");

        caller.atNextOutcome.set(() -> free.set(0));
        assertThatThrownBy(() -> caller.add("lost")).isInstanceOfSatisfying(StoreException.class,
                e -> assertThat(e.refusal()).isEqualTo(Refusal.UNAVAILABLE));
        assertThat(caller.count("lost")).isOne();
        assertThatThrownBy(() -> caller.add("refused")).isInstanceOfSatisfying(StoreException.class,
                e -> assertThat(e.refusal()).isEqualTo(Refusal.OUT_OF_SPACE));
    }

    @Test
    void aVoteIsAnsweredOnlyOnceItsDirectoryIsSynced() throws Exception {
        List<Node> nodes = voters.start(2, 2);
        Node node = nodes.getLast();
        node.stop();
        node.cutOff();
        Path segments = new GroupFiles(node.dir, 0).segments();
        AtomicReference<RatisFiles.Ballot> durable = new AtomicReference<>();
        node.disk = RaftHostTest.intercept("syncDirectory", path -> {
            if (path.equals(segments)) {
                durable.set(RatisFiles.readBallot(Disk.LOCAL, segments));
            }
            return null;
        });
        node.start();
        Node candidate = nodes.getFirst();
        assertThat(grants(node, candidacy(candidate.id, 99))).isTrue();
        assertThat(durable).hasValue(new RatisFiles.Ballot(99, candidate.id.toString()));

        Id stranger = Id.random();
        assertThat(grants(node, candidacy(stranger, 100))).isTrue();
        assertThat(durable).hasValue(new RatisFiles.Ballot(100, stranger.toString()));
    }

    @Test
    void aNewcomerIsElectedWithTheVoteOfANodeThatMissedItsAdmission() throws Exception {
        List<Node> nodes = voters.start(4, 3);
        Node old = nodes.get(0);
        Node behind = nodes.get(1);
        Node unaware = nodes.get(2);
        Node newcomer = nodes.get(3);
        old.add("before");
        await(() -> unaware.holds("before") == 1);
        unaware.cutOff();
        assertThat(old.host.steer(0, nodes.stream().map(node -> node.id).toList(), false)).isTrue();
        behind.cutOff();
        long end = old.host.replica(0).nextIndex();
        var _ = async(() -> old.add("a"));
        await(() -> newcomer.host.replica(0).nextIndex() > end);
        old.cutOff();
        assertThat(unaware.host.replica(0).members().includes(newcomer.id)).isFalse();

        // A winner needs all three votes, and so the longest log.
        behind.reconnect();
        unaware.reconnect();
        voters.leader();
        assertThat(unaware.add("a")).as("with the write that only the newcomer had").isEqualTo(2);
    }

    @Test
    void aLeavingVoterGetsNoEntryBeforeThoseThatStaySoTheyCanWinItsVote() throws Exception {
        List<Node> nodes = voters.start(4, 4);
        Node old = nodes.getFirst();
        Node leaving = nodes.getLast();
        List<Node> others = nodes.subList(1, 4);
        List<Id> staying = nodes.subList(0, 3).stream().map(node -> node.id).toList();
        Replica replica = old.host.replica(0);
        old.add("a");
        await(() -> others.stream().allMatch(node -> node.holds("a") == 1));
        long end = replica.nextIndex();
        long appends = old.called(Calls.APPEND);

        others.forEach(node -> node.loses = (_, service) -> service.equals(Calls.VOTE));
        old.loses = (to, service) -> !service.equals(Calls.VOTE) && staying.contains(to);
        assertRefused(() -> old.host.steer(0, staying, false), Refusal.UNAVAILABLE, "could not remove");
        assertThat(replica.nextIndex()).isGreaterThan(end);
        assertThat(leaving.host.replica(0).nextIndex()).as("once its removal has begun").isEqualTo(end);
        assertThat(old.called(Calls.APPEND) - appends).as("heartbeats, and no stream of empty calls").isLessThan(200);

        // Elected again, it finishes the removal with its first entry, and then drops the feed.
        await(() -> replica.members().former().isEmpty() && replica.feeds().size() == 2);
        old.cutOff();
        assertThat(leaving.host.replica(0).nextIndex()).as("under a leader elected midway").isEqualTo(end);

        // A winner needs all three votes.
        others.forEach(node -> node.loses = (_, _) -> false);
        voters.leader();
        assertThat(leaving.add("a")).isEqualTo(2);
    }

    @Test
    void aStrangerDeposesNoLiveLeaderAndGetsAVoteOnlyByTheUsualRules() throws Exception {
        List<Node> nodes = voters.start(2, 2);
        Node leader = nodes.getFirst();
        Node node = nodes.getLast();
        Id stranger = Id.random();
        for (Node asked : nodes) {
            leader.add("a");
            assertThat(grants(asked, candidacy(stranger, 99).setPreVote(true))).isFalse();
            assertThat(grants(asked, candidacy(stranger, 99))).isFalse();
        }

        node.cutOff();
        await(() -> !node.host.replica(0).voter().isFed());
        TermIndexProto early = TermIndex.valueOf(1, 0).toProto();
        assertThat(grants(node, candidacy(stranger, 99).setCandidateLastEntry(early).setPreVote(true))).isFalse();
        assertThat(grants(node, candidacy(stranger, 99).setCandidateLastEntry(early))).isFalse();
        assertThat(grants(node, candidacy(stranger, 99).setPreVote(true))).isTrue();
        assertThat(nodes).allMatch(each -> each.host.replica(0).term() < 99);

        assertThat(grants(node, candidacy(stranger, 99))).isTrue();
        assertThat(grants(node, candidacy(leader.id, 99))).isFalse();
        assertThat(grants(node, candidacy(Id.random(), 99))).isFalse();
        assertThat(grants(node, candidacy(Id.random(), 98))).isFalse();
        assertThat(grants(node, candidacy(leader.id, 100))).isTrue();
        assertThat(grants(node, candidacy(stranger, 100))).isFalse();
    }

    /** With a log that is ahead of any in these tests. */
    private static RequestVoteRequestProto.Builder candidacy(Id candidate, long term) {
        return RequestVoteRequestProto.newBuilder().setCandidateTerm(term)
                .setServerRequest(RaftRpcRequestProto.newBuilder()
                        .setRequestorId(Members.peerOf(candidate).getId().toByteString()))
                .setCandidateLastEntry(TermIndex.valueOf(term - 1, 1000).toProto());
    }

    private static boolean grants(Node node, RequestVoteRequestProto.Builder request) throws IOException {
        Replica replica = node.host.replica(0);
        request.setServerRequest(RatisTransport.address(replica.division(), replica.division().getId()).toBuilder()
                .setRequestorId(request.getServerRequest().getRequestorId()));
        return RequestVoteReplyProto.parseFrom(RatisTransport.bytesOf(replica.voter().vote(request.build())))
                .getServerReply().getSuccess();
    }

    private static void writeUntilPurged(Node leader, long index) throws Exception {
        Replica replica = leader.host.replica(0);
        writePadded(leader, LogPurge.BYTES_FOR_THE_ABSENT + 2 * RatisSettings.SEGMENT_BYTES);
        replica.checkpoint();
        await(() -> {
            replica.purgeAgain();
            return replica.division().getRaftLog().getStartIndex() > index;
        });
    }

    private static void writePadded(Node node, long bytes) {
        Counters.submitAll(node.group(), Collections.nCopies((int) (bytes / 200_000) + 1, command("padded", 200_000)));
    }

    private static <T> Future<T> async(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread.startVirtualThread(task);
        return task;
    }

    private static void damageTable(Node node) throws IOException {
        node.host.replica(0).checkpoint();
        try (Stream<Path> files = Files.list(new GroupFiles(node.dir, 0).database())) {
            FaultyDisk.flipBit(files.filter(file -> file.toString().endsWith(".sst")).findAny().get(), 10);
        }
    }
}
