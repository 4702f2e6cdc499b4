package io.skerry.server.simulation;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import io.skerry.server.fabric.Service;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Calls between nodes. As on the real fabric each arrives at most once, but at any time, even after its deadline. */
final class Network {
    private static final long USUAL_NANOS = TimeUnit.MILLISECONDS.toNanos(8);

    private final World world;
    private final Scheduler scheduler;
    private final Map<Id, Port> ports = new HashMap<>();

    Network(World world) {
        this.world = world;
        this.scheduler = world.scheduler;
    }

    /** How long a message or a disk takes this time: now and then, several epochs. */
    long delayNanos() {
        return world.isStormy() && scheduler.chance(world.mix.stalls())
                ? world.mix.longTimeNanos(scheduler.random)
                : scheduler.random.nextLong(USUAL_NANOS);
    }

    /** Whether a message to or from that host is lost. */
    boolean loses(Host host) {
        return host.isCutOff() || (world.isStormy() && scheduler.chance(world.mix.losses()));
    }

    /** For the running process, in place of any earlier life of its host. */
    Peers connect(Host host) {
        Port port = new Port(host);
        ports.put(host.id, port);
        return port;
    }

    private static Message copyOf(Message message) {
        return message.parts().isEmpty()
                ? message
                : new Message(message.head(), message.parts().stream()
                        .map(part -> ByteBuffer.allocate(part.remaining()).put(part.duplicate()).flip()).toList());
    }

    private final class Port implements Peers {
        private final Host host;
        private final Scheduler.Program process = scheduler.current();
        private final Map<Integer, AsyncHandler> handlers = new HashMap<>();

        Port(Host host) {
            this.host = host;
        }

        @Override
        public Id self() {
            return host.id;
        }

        @Override
        public CompletableFuture<Message> call(Id node, Service service, Message request, Duration deadline) {
            CompletableFuture<Message> result = new CompletableFuture<>();
            Runnable giveUp = () -> result.completeExceptionally(
                    new StoreException(Refusal.UNAVAILABLE, "No answer to " + service.name()));
            // A broken connection usually shows long before the deadline, which would only make for idle time.
            Runnable reset = () -> process.after(world.mix.longTimeNanos(scheduler.random) / 4, giveUp);
            Scheduler.Task timeout = process.after(deadline.toNanos(), giveUp);
            Port to = ports.get(node);
            if (to == null || !to.host.isRunning() || losesOnWayTo(to)) {
                reset.run();
                return result;
            }
            Message sent = copyOf(request);
            to.host.untilCrash(result, reset);
            to.process.after(delayNanos(), () -> to.answer(self(), service, sent, (reply, failure) -> {
                if (losesOnWayTo(to)) {
                    reset.run();
                    return;
                }
                process.after(delayNanos(), () -> {
                    timeout.cancel();
                    var _ = failure == null ? result.complete(reply) : result.completeExceptionally(failure);
                });
            }));
            return result;
        }

        @Override
        public boolean awaitRoom(Id node, Duration patience) {
            return true;
        }

        @Override
        public void serve(Service service, Handler handler) {
            serveInline(service, (from, request) -> {
                CompletableFuture<Message> reply = new CompletableFuture<>();
                process.start(service.name(), () -> {
                    try {
                        reply.complete(handler.handle(from, request));
                    } catch (StoreException e) {
                        reply.completeExceptionally(e);
                    }
                });
                return reply;
            });
        }

        @Override
        public void serveInline(Service service, AsyncHandler handler) {
            handlers.put(service.code(), handler);
        }

        private boolean losesOnWayTo(Port other) {
            return !equals(other) && (other.host.isCutOff() || loses(host));
        }

        private void answer(Id from, Service service, Message request, BiConsumer<Message, Throwable> outcome) {
            var _ = handlers.get(service.code()).handle(from, request).whenComplete(outcome);
        }
    }
}
