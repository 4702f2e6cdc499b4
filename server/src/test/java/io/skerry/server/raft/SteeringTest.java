package io.skerry.server.raft;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.raft.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.server.codec.Id;
import io.skerry.server.raft.Voters.Node;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** A group whose voters change. */
class SteeringTest extends VotersTest {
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
}
