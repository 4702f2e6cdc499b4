package io.skerry.server.raft;

import static io.skerry.server.raft.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.raft.Voters.Node;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.junit.jupiter.api.Test;

/** Who gets a vote, and when it is answered. */
class VotingTest extends VotersTest {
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
}
