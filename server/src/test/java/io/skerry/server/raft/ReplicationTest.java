package io.skerry.server.raft;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.raft.Counters.SCOPE;
import static io.skerry.server.raft.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.Seeds;
import io.skerry.server.disk.Disk;
import io.skerry.server.raft.Voters.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Reads and writes in a group of several voters, as nodes stop, are cut off, and catch up. */
class ReplicationTest extends VotersTest {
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
}
