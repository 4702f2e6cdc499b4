package io.skerry.server.fabric;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A node's calls to itself, which behave like any others but cross no socket. */
final class Loopback {
    private static final int ROOM_BYTES = 32 << 20;

    private final Network network;
    private final Handlers handlers;
    private final Id self;
    private final Quota bulk = new Quota(ROOM_BYTES);
    private final Quota quick = new Quota(ROOM_BYTES);
    /** Never taken from, as a reply goes straight to its caller. */
    private final Quota replies = new Quota(ROOM_BYTES);

    Loopback(Network network, Handlers handlers, Id self) {
        this.network = network;
        this.handlers = handlers;
        this.self = self;
    }

    /** Throws the StoreException of a call that cannot even be queued. */
    CompletableFuture<Message> call(Service service, Message request, long deadlineNanos, long patienceNanos) {
        long start = System.nanoTime();
        Quota quota = service.lane() == Service.Lane.BULK ? bulk : quick;
        int costBytes = Intake.costBytes(service.lane(), Header.of(Header.REQUEST, service.code(), 0, request));
        if (!quota.take(costBytes, patienceNanos)) {
            throw new StoreException(Refusal.BUSY, "The node is running too many calls of its own");
        }
        CompletableFuture<Message> result = new CompletableFuture<>();
        CompletableFuture<Boolean> inTime = new CompletableFuture<Boolean>().completeOnTimeout(false,
                deadlineNanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
        var _ = inTime.thenAccept(answered -> {
            if (!answered) {
                result.completeExceptionally(new StoreException(Refusal.UNAVAILABLE,
                        "This node gave itself no answer in " + TimeUnit.NANOSECONDS.toMillis(deadlineNanos) + " ms"));
            }
        });
        Handlers.Outcome outcome = new Handlers.Outcome() {
            @Override
            public void reply(Message reply) {
                Message copy = copyOf(reply);
                settle();
                result.complete(copy);
            }

            @Override
            public void refuse(StoreException refusal) {
                settle();
                result.completeExceptionally(refusal);
            }

            private void settle() {
                quota.release(costBytes);
                inTime.complete(true);
            }
        };
        Message copy = copyOf(request);
        if (!network.run(() -> handlers.serve(service.code(), self, copy, replies, outcome))) {
            outcome.refuse(new StoreException(Refusal.UNAVAILABLE, "This node is stopping"));
        }
        return result;
    }

    private static Message copyOf(Message message) {
        return new Message(message.head().clone(), message.parts().stream()
                .map(part -> ByteBuffer.allocate(part.remaining()).put(0, part, part.position(), part.remaining()))
                .toList());
    }
}
