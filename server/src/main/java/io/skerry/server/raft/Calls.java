package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Encoder;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Service;
import io.skerry.server.fabric.Service.Lane;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The calls that nodes make about groups. An empty reply means "no replica here", or "not the leader". */
final class Calls {
    static final Service APPEND = new Service(1, "raft.append", Lane.QUICK);
    static final Service VOTE = new Service(2, "raft.vote", Lane.QUICK);
    static final Service TAKE_LEAD = new Service(3, "raft.take.lead", Lane.QUICK);
    static final Service STANDING = new Service(4, "raft.standing", Lane.QUICK);
    static final Service PROPOSE = new Service(5, "raft.propose", Lane.QUICK);
    static final Service READ_INDEX = new Service(6, "raft.read.index", Lane.QUICK);
    static final Service QUERY = new Service(7, "raft.query", Lane.QUICK);
    static final Service REMOVED = new Service(8, "raft.removed", Lane.QUICK);
    /** The answer is empty unless the node has a working replica. */
    static final Service CHECKPOINT_BEGIN = new Service(9, "raft.checkpoint.begin", Lane.BULK);
    static final Service CHECKPOINT_PIECE = new Service(10, "raft.checkpoint.piece", Lane.BULK);
    static final Service CHECKPOINT_END = new Service(11, "raft.checkpoint.end", Lane.BULK);

    /** For a call that is answered from memory. */
    static final Duration PROMPT = Duration.ofSeconds(1);

    /** For one that waits for a disk. */
    static final Duration PATIENT = Duration.ofSeconds(30);

    private Calls() {}

    /** The start of a request. */
    static Encoder about(int group) {
        return new Encoder(32).number(group);
    }

    static boolean isDeclined(Message reply) {
        return reply.head().length == 0;
    }

    /** Waits for a future to end, well or badly, and says whether it has. */
    static boolean ends(CompletableFuture<?> future, long nanos) {
        try {
            future.get(nanos, TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException _) {
            return true;
        } catch (TimeoutException _) {
            return false;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new StoreException(Refusal.UNAVAILABLE, "The wait for the metadata was interrupted");
        }
    }
}
