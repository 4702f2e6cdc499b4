package io.skerry.server.raft;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.raft.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.FaultyDisk;
import io.skerry.server.raft.Voters.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A group in which a replica is lost, stops, is damaged, or runs out of space. */
class FailedReplicaTest extends VotersTest {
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

    private static void damageTable(Node node) throws IOException {
        node.host.replica(0).checkpoint();
        try (Stream<Path> files = Files.list(new GroupFiles(node.dir, 0).database())) {
            FaultyDisk.flipBit(files.filter(file -> file.toString().endsWith(".sst")).findAny().get(), 10);
        }
    }
}
