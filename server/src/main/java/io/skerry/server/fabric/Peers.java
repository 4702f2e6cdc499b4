package io.skerry.server.fabric;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The other nodes, as things to call and be called by. Safe for any thread. */
public interface Peers {
    /** The most that a message holds, head and parts together. */
    int MAX_MESSAGE_BYTES = 16 << 20;

    Id self();

    /**
     * Sends a request, which is delivered at most once. The request's buffers are the caller's again on return. It
     * waits only while the peer's bulk queue is full, and never on the {@link Service.Lane#QUICK} lane. A node may call
     * itself.
     *
     * @return the reply, completed on a thread that must not be blocked. It fails with the handler's StoreException,
     *         with BUSY if the queue stayed full, or with UNAVAILABLE if the peer is unknown, unreachable or too late.
     */
    CompletableFuture<Message> call(Id node, Service service, Message request, Duration deadline);

    /** Waits that long at most for room in a peer's bulk queue, and says whether a call would now go out at once. */
    boolean awaitRoom(Id node, Duration patience);

    /** Has each request answered on a virtual thread of its own. Until then callers get UNAVAILABLE. */
    void serve(Service service, Handler handler);

    /** Has each request answered on the network's thread, which saves a hop and must not be blocked. */
    void serveInline(Service service, AsyncHandler handler);

    /** Calls and waits. */
    default Message ask(Id node, Service service, Message request, Duration deadline) {
        return await(call(node, service, request, deadline));
    }

    /** Waits for a call, ignoring interrupts, and throws its StoreException. */
    static <T> T await(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof StoreException refusal ? refusal : e;
        }
    }

    /** A StoreException that it throws reaches the caller. The reply's buffers must not change afterwards. */
    @FunctionalInterface
    interface Handler {
        Message handle(Id from, Message request);
    }

    @FunctionalInterface
    interface AsyncHandler {
        CompletableFuture<Message> handle(Id from, Message request);
    }
}
