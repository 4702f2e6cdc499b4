package io.skerry.server.raft;

import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Service;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.IntFunction;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;

/** Carries Ratis's elections over the fabric, and gives it a {@link Feed} for each follower. */
public final class RatisTransport implements ServerFactory, RaftServerRpc {
    /** A candidate answers nobody while it waits for a peer that hangs, so a call that needs no disk is kept short. */
    private static final Duration PRE_VOTE_DEADLINE = Duration.ofMillis(300);

    private final Site site;
    private final IntFunction<Replica> replicas;

    /** Ratis creates this by its class name. */
    public static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull(name(), RatisTransport.class);
        }
    }

    RatisTransport(Site site, IntFunction<Replica> replicas) {
        this.site = site;
        this.replicas = replicas;
    }

    Parameters asParameters() {
        Parameters parameters = new Parameters();
        parameters.put(new Type().name(), this, RatisTransport.class);
        return parameters;
    }

    static RaftRpcRequestProto address(RaftServer.Division from, RaftPeerId to) {
        return RaftRpcRequestProto.newBuilder().setRequestorId(from.getId().toByteString())
                .setReplyId(to.toByteString())
                .setRaftGroupId(RaftGroupIdProto.newBuilder().setId(from.getMemberId().getGroupId().toByteString()))
                .build();
    }

    static int groupOf(RaftRpcRequestProto address) {
        return (int) address.getRaftGroupId().getId().asReadOnlyByteBuffer().getLong(Long.BYTES);
    }

    static Message messageOf(MessageLite proto) {
        return new Message(new byte[]{1}, List.of(ByteBuffer.wrap(proto.toByteArray())));
    }

    static byte[] bytesOf(Message message) {
        message.decoder().version("message of a metadata group", 1);
        return message.parts().getFirst().array();
    }

    @Override
    public LogAppender newLogAppender(RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        Replica replica = replicas.apply(GroupFiles.numberOf(division.getMemberId().getGroupId().getUuid()));
        return new Feed(site, replica, division, leader, follower);
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        RaftRpcRequestProto address = request.getServerRequest();
        if (!request.getPreVote()) {
            replicas.apply(groupOf(address)).voter().makeVoteDurable();
        }
        return RequestVoteReplyProto
                .parseFrom(call(address, Calls.VOTE, request, request.getPreVote() ? PRE_VOTE_DEADLINE : Calls.PROMPT));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto
                .parseFrom(call(request.getServerRequest(), Calls.TAKE_LEAD, request, Calls.PROMPT));
    }

    private byte[] call(RaftRpcRequestProto address, Service service, MessageLite request, Duration deadline)
            throws IOException {
        Id node = Members.nodeOf(RaftPeerId.valueOf(address.getReplyId()));
        try {
            Message reply = site.peers().call(node, service, messageOf(request), deadline).get();
            if (Calls.isDeclined(reply)) {
                throw new IOException("Node " + node + " takes no part in metadata group " + groupOf(address));
            }
            return bytesOf(reply);
        } catch (ExecutionException e) {
            throw new IOException(Failures.rootCause(e), e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The election is over");
        }
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) {
        throw new UnsupportedOperationException("A feed makes its own calls");
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) {
        throw new UnsupportedOperationException("A feed sends checkpoints instead");
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return this;
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        return InetSocketAddress.createUnresolved("none.invalid", 0);
    }

    @Override
    public void start() {}

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {}

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    @Override
    public void close() {}
}
