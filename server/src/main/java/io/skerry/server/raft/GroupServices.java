package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.ratis.thirdparty.com.google.protobuf.Parser;
import org.jspecify.annotations.Nullable;

/** Answers other nodes' {@link Calls}. Those on the path of every write or read stay on the network's thread. */
final class GroupServices {
    private static final CompletableFuture<Message> DECLINED = CompletableFuture.completedFuture(Message.EMPTY);

    private final Site site;
    private final Replicas replicas;

    GroupServices(Site site, Replicas replicas) {
        this.site = site;
        this.replicas = replicas;
    }

    void serve() {
        Peers peers = site.peers();
        peers.serveInline(Calls.APPEND, (_, request) -> append(request));
        peers.serve(Calls.VOTE, (_, request) -> vote(request));
        peers.serve(Calls.TAKE_LEAD, (_, request) -> takeLead(request));
        peers.serveInline(Calls.STANDING, (_, request) -> standing(request));
        peers.serveInline(Calls.PROPOSE, (_, request) -> propose(request));
        peers.serveInline(Calls.READ_INDEX, this::readIndex);
        peers.serve(Calls.QUERY, this::query);
        peers.serve(Calls.REMOVED, this::removed);
    }

    private CompletableFuture<Message> append(Message message) {
        AppendEntriesRequestProto request = parse(AppendEntriesRequestProto.parser(), message);
        Voter voter = voterFor(request.getServerRequest());
        return voter == null ? DECLINED : voter.append(request);
    }

    private Message vote(Message message) {
        RequestVoteRequestProto request = parse(RequestVoteRequestProto.parser(), message);
        Voter voter = voterFor(request.getServerRequest());
        return voter == null ? Message.EMPTY : voter.vote(request);
    }

    private Message takeLead(Message message) {
        StartLeaderElectionRequestProto request = parse(StartLeaderElectionRequestProto.parser(), message);
        Voter voter = voterFor(request.getServerRequest());
        return voter == null ? Message.EMPTY : voter.takeLead(request);
    }

    private CompletableFuture<Message> standing(Message request) {
        Replica replica = replicas.forPeer(request.decoder().count());
        return replica == null || (replica.isStopped() && !replica.isAlone())
                ? DECLINED
                : CompletableFuture.completedFuture(replica.standing().toMessage());
    }

    private CompletableFuture<Message> propose(Message request) {
        Replica replica = replicas.forPeer(request.decoder().count());
        if (replica == null) {
            return DECLINED;
        }
        byte[] entry = request.parts().getFirst().array();
        return site.ballast().hasAmpleRoom()
                ? replica.propose(entry)
                : DECLINED.thenComposeAsync(_ -> replica.propose(entry), Site.ASIDE);
    }

    private CompletableFuture<Message> readIndex(Id from, Message request) {
        Decoder in = request.decoder();
        Replica replica = replicas.forPeer(in.count());
        if (replica == null || !replica.leads()) {
            return DECLINED;
        }
        long index = replica.barrier().confirmAtOnce(witness(from, in));
        return index != Barrier.UNCONFIRMED
                ? CompletableFuture.completedFuture(messageOf(index))
                : CompletableFuture.supplyAsync(() -> messageOf(replica.barrier().confirm(null)), Site.ASIDE);
    }

    private Message query(Id from, Message request) {
        Decoder in = request.decoder();
        Replica replica = replicas.forPeer(in.count());
        if (replica == null || !replica.passesBarrier(witness(from, in))) {
            return Message.EMPTY;
        }
        try {
            return Outcome.of(replica.read(rows -> replica.machine().answer(in.rest(), rows))).toMessage();
        } catch (StoreException e) {
            return replica.isToBlameFor(e) ? Message.EMPTY : Outcome.refused(e.refusal(), e.getMessage()).toMessage();
        }
    }

    private Message removed(Id from, Message request) {
        Decoder in = request.decoder();
        Replica replica = replicas.forPeer(in.count());
        if (replica == null || !replica.passesBarrier(null)) {
            return Message.EMPTY;
        }
        if (in.flag()) {
            replica.steering().release(from);
        }
        return Outcome.of(new Encoder(1).flag(!replica.steering().involves(from)).toBytes()).toMessage();
    }

    private @Nullable Voter voterFor(RaftRpcRequestProto address) {
        Replica replica = replicas.forPeer(RatisTransport.groupOf(address));
        if (replica != null && replica.isStopped()) {
            replicas.forPeer(replica.number()); // throws if it has just been retired, and so is not lost
            return null;
        }
        return replica == null ? null : replica.voter();
    }

    private static Barrier.@Nullable Witness witness(Id from, Decoder in) {
        return in.flag() ? new Barrier.Witness(from, in.number()) : null;
    }

    private static Message messageOf(long index) {
        return index == Barrier.UNCONFIRMED ? Message.EMPTY : Message.of(new Encoder(10).number(index));
    }

    private static <T> T parse(Parser<T> parser, Message message) {
        try {
            return parser.parseFrom(RatisTransport.bytesOf(message));
        } catch (InvalidProtocolBufferException e) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A message of a metadata group is malformed", e);
        }
    }
}
