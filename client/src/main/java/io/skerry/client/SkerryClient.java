package io.skerry.client;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.skerry.api.Admin;
import io.skerry.api.BucketStore;
import io.skerry.api.Credentials;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.wire.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A cluster as one access key sees it. It is safe for many threads, and its calls keep the rules of {@link Store}.
 *
 * <p>The first call connects, to the first endpoint that answers, and so does the next call after a connection is
 * lost. A call is never sent twice: one that was under way fails with {@link Refusal#UNAVAILABLE}.
 */
public final class SkerryClient implements AutoCloseable {
    private final List<Endpoint> endpoints;
    private final Credentials credentials;
    private final EventLoopGroup loop;
    private final ReentrantLock connecting = new ReentrantLock();
    private @Nullable Connection connection;

    public SkerryClient(List<Endpoint> endpoints, Credentials credentials) {
        if (endpoints.isEmpty()) {
            throw new IllegalArgumentException("A client needs at least one endpoint");
        }
        this.endpoints = List.copyOf(endpoints);
        this.credentials = credentials;
        loop = new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("skerry-client", true),
                NioIoHandler.newFactory());
    }

    public Admin admin() {
        return new RemoteAdmin(this);
    }

    public BucketStore buckets() {
        return new RemoteBuckets(this);
    }

    /** Ends the connection. Calls that are under way fail with {@link Refusal#UNAVAILABLE}. */
    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    <A, R> R call(Operation<A, R> operation, A argument) {
        return connection().call(operation, argument);
    }

    private Connection connection() {
        connecting.lock();
        try {
            if (loop.isShuttingDown()) {
                throw new IllegalStateException("The client is closed");
            }
            if (connection == null || !connection.isOpen()) {
                connection = connect();
            }
            return connection;
        } finally {
            connecting.unlock();
        }
    }

    private Connection connect() {
        List<String> failures = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            try {
                return Connection.open(loop, endpoint, credentials);
            } catch (StoreException e) {
                if (e.refusal() != Refusal.UNAVAILABLE) {
                    throw e;
                }
                failures.add(String.valueOf(e.getMessage()));
            }
        }
        throw new StoreException(Refusal.UNAVAILABLE, String.join("; ", failures));
    }
}
