package io.skerry.server.raft;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of its replica, from memory.
 *
 * @param leads it is the leader, and ready
 * @param willing it would take the lead
 * @param leader whom it follows, if anyone
 */
record Standing(long term, boolean leads, boolean willing, @Nullable Id leader) {
    /** Empty if the node has no replica that works. */
    static CompletableFuture<Optional<Standing>> ask(Peers peers, Id node, int group) {
        return peers.call(node, Calls.STANDING, Message.of(Calls.about(group)), Calls.PROMPT)
                .thenApply(reply -> Calls.isDeclined(reply) ? Optional.empty() : Optional.of(read(reply.decoder())));
    }

    Message toMessage() {
        Encoder out = new Encoder(32).number(term).flag(leads).flag(willing).flag(leader != null);
        return Message.of(leader == null ? out : out.id(leader));
    }

    private static Standing read(Decoder in) {
        return new Standing(in.number(), in.flag(), in.flag(), in.flag() ? in.id() : null);
    }
}
