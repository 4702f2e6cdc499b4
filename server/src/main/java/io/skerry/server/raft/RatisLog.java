package io.skerry.server.raft;

import io.skerry.server.codec.Encoder;
import io.skerry.server.fabric.Message;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** Appends entries to a Ratis group that this node leads. */
final class RatisLog {
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    /** The entry's index and outcomes, or an empty message if it may or may not be in the log. */
    CompletableFuture<Message> append(RaftServer.Division division, byte[] entry) {
        try {
            // Each attempt is a new call to Ratis, whose own retry cache is neither durable nor needed.
            RaftClientRequest request = RaftClientRequest.newBuilder().setClientId(client)
                    .setCallId(calls.incrementAndGet()).setServerId(division.getId())
                    .setGroupId(division.getMemberId().getGroupId()).setType(RaftClientRequest.writeRequestType())
                    .setMessage(wrap(entry)).build();
            // The server's method of this name would only hand the request to a pool and wait for it.
            return ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request)
                    .handle((reply, failure) -> failure == null ? answerOf(reply) : Message.EMPTY);
        } catch (IOException | RuntimeException _) {
            return CompletableFuture.completedFuture(Message.EMPTY);
        }
    }

    static org.apache.ratis.protocol.Message replyOf(long index, List<Outcome> outcomes) {
        return wrap(new Encoder().number(index).list(outcomes, Outcome::write).toBytes());
    }

    /** A replica that has stopped gives Ratis an empty result. */
    private static Message answerOf(RaftClientReply reply) {
        return reply.isSuccess() && !reply.getMessage().getContent().isEmpty()
                ? Outcome.of(reply.getMessage().getContent().toByteArray()).toMessage()
                : Message.EMPTY;
    }

    private static org.apache.ratis.protocol.Message wrap(byte[] bytes) {
        return org.apache.ratis.protocol.Message.valueOf(UnsafeByteOperations.unsafeWrap(bytes));
    }
}
