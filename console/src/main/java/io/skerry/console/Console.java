package io.skerry.console;

import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.ChannelHandler;
import io.skerry.api.gateway.Keyring;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The web console. It has no port of its own: the admin port hands it connections, each of which has one request. */
public final class Console implements AutoCloseable {
    /** Fewer than the admin port has connections, so that the health routes stay within reach. */
    private static final int REQUESTS = 128;
    private static final int CLOSE_SECONDS = 30;

    private final ExecutorService threads = Executors
            .newThreadPerTaskExecutor(Thread.ofVirtual().name("console").factory());
    private final Semaphore room = new Semaphore(REQUESTS);
    private final Set<Exchange> running = ConcurrentHashMap.newKeySet();
    private final Traffic traffic;
    private final Site site;

    /** How a browser reaches this node's S3 gateway, for the default address of a share link. */
    public record S3Address(int port, boolean tls) {}

    public Console(Keyring keyring, MeterRegistry meters, S3Address s3, InstantSource clock) {
        traffic = new Traffic(meters, clock);
        site = new Site(new Sessions(keyring, clock), new Routes(traffic, s3, clock));
    }

    /** A handler for one connection, to stand behind an HTTP codec. */
    public ChannelHandler newHandler() {
        return new Connection(this::start);
    }

    /** Cuts transfers off, and waits for the calls that are in the store. */
    @Override
    public void close() {
        traffic.close();
        threads.shutdown();
        running.forEach(Exchange::abort);
        try {
            threads.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void start(Exchange exchange) {
        if (!room.tryAcquire()) {
            exchange.abort();
            return;
        }
        running.add(exchange);
        try {
            threads.execute(() -> {
                try (exchange) {
                    site.answer(exchange);
                } finally {
                    leave(exchange);
                }
            });
        } catch (RejectedExecutionException _) {
            exchange.abort();
            leave(exchange);
        }
    }

    private void leave(Exchange exchange) {
        running.remove(exchange);
        room.release();
    }
}
