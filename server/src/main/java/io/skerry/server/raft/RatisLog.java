package io.skerry.server.raft;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** Appends a proposer's entries to the Ratis group that this node leads. */
final class RatisLog implements Proposer.Log {
    private final RaftServer.Division division;
    private final Ballast ballast;
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    RatisLog(RaftServer.Division division, Ballast ballast) {
        this.division = division;
        this.ballast = ballast;
    }

    @Override
    public long committedIndex() {
        return division.getRaftLog().getLastCommittedIndex();
    }

    @Override
    public void admit() {
        ballast.requireRoom();
    }

    @Override
    public CompletableFuture<List<Outcome>> append(Entry entry) {
        // Each attempt is a new call to Ratis, whose own retry cache is neither durable nor needed.
        long call = calls.incrementAndGet();
        try {
            RaftClientRequest request = RaftClientRequest.newBuilder().setClientId(client).setCallId(call)
                    .setRepliedCallIds(List.of(call - 1)).setServerId(division.getId())
                    .setGroupId(division.getMemberId().getGroupId()).setType(RaftClientRequest.writeRequestType())
                    .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry.encode()))).build();
            // The server's method of this name would only hand the request to a pool and wait for it.
            return ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request)
                    .thenApply(RatisLog::outcomesOf);
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    static Message replyOf(List<Outcome> outcomes) {
        return Message.valueOf(UnsafeByteOperations.unsafeWrap(new Encoder().list(outcomes, Outcome::write).toBytes()));
    }

    private static List<Outcome> outcomesOf(RaftClientReply reply) {
        if (!reply.isSuccess()) {
            throw new CompletionException(reply.getException());
        }
        return new Decoder(reply.getMessage().getContent().toByteArray()).list(Outcome::read);
    }
}
