package io.skerry.server.fabric;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The handlers of a node, and how each is run. */
final class Handlers {
    static final int CODES = 256;

    private static final Logger LOG = LoggerFactory.getLogger(Handlers.class);
    private static final ThreadFactory THREADS = Thread.ofVirtual().name("peer-call").factory();
    private static final long REPLY_ROOM_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final AtomicReferenceArray<@Nullable Server> servers = new AtomicReferenceArray<>(CODES);

    /** Told exactly once how a request ended, on any thread. */
    interface Outcome {
        void reply(Message reply);

        void refuse(StoreException refusal);
    }

    private interface Server {
        void serve(Id from, Message request, Quota replies, Outcome outcome);
    }

    void add(Service service, Peers.Handler handler) {
        servers.set(service.code(), (from, request, replies, outcome) -> THREADS.newThread(() -> {
            try {
                // A small request may have a large reply, so none is made while the earlier ones pile up.
                if (!replies.take(0, REPLY_ROOM_NANOS)) {
                    throw new StoreException(Refusal.BUSY, "The node has too many replies waiting to be sent");
                }
                outcome.reply(handler.handle(from, request));
            } catch (RuntimeException | Error e) {
                outcome.refuse(refusalFor(service, e));
            }
        }).start());
    }

    void addInline(Service service, Peers.AsyncHandler handler) {
        servers.set(service.code(), (from, request, _, outcome) -> {
            CompletableFuture<Message> reply;
            try {
                reply = requireNonNull(handler.handle(from, request));
            } catch (RuntimeException | Error e) {
                reply = CompletableFuture.failedFuture(e);
            }
            var _ = reply.thenAccept(outcome::reply).exceptionally(failure -> {
                outcome.refuse(refusalFor(service, failure));
                return null;
            });
        });
    }

    /** Call this on the event loop. If {@link Outcome#reply} throws, the request is refused instead. */
    void serve(int code, Id from, Message request, Quota replies, Outcome outcome) {
        Server server = servers.get(code);
        if (server == null) {
            outcome.refuse(new StoreException(Refusal.UNAVAILABLE, "The node does not serve call " + code + " yet"));
        } else {
            server.serve(from, request, replies, outcome);
        }
    }

    private static StoreException refusalFor(Service service, Throwable failure) {
        Throwable cause = failure instanceof CompletionException && failure.getCause() != null
                ? failure.getCause()
                : failure;
        if (cause instanceof StoreException refusal) {
            return refusal;
        }
        LOG.error("A peer's {} call failed", service.name(), cause);
        return new StoreException(Refusal.UNAVAILABLE, "Another node failed: see its log");
    }
}
