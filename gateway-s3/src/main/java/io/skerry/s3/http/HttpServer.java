package io.skerry.s3.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.skerry.api.internal.FairShares;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens, and gives each connection its thread. */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
    private static final long TICK_MILLIS = 250;
    /** This many connections past the limit are told why they are refused. Any more are just closed. */
    private static final int REFUSALS = 256;

    private final HttpHandler handler;
    private final HttpLimits limits;
    private final @Nullable Supplier<SslContext> tls;
    private final BufferBudget budget;
    private final FairShares<InetAddress> admissions;
    private final Semaphore refusals = new Semaphore(REFUSALS);
    private final Map<Connection, Thread> connections = new ConcurrentHashMap<>();
    private final EventLoopGroup loops;
    private final Channel listener;
    private final InetSocketAddress address;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean keepsAlive = true;

    /** Starts listening, or throws a {@link BindException}. With {@code tls} it speaks nothing else. */
    public HttpServer(InetSocketAddress requested, @Nullable Supplier<SslContext> tls, HttpHandler handler,
            HttpLimits limits) throws IOException {
        this.tls = tls;
        this.handler = handler;
        this.limits = limits;
        budget = new BufferBudget(limits);
        admissions = new FairShares<>(limits.connections());
        boolean epoll = Epoll.isAvailable();
        // The loops only make system calls. The other cores are for the connections' threads.
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        loops = new MultiThreadIoEventLoopGroup(threads, new DefaultThreadFactory("s3-io"),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new ReceiveSizer(budget))
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        accept(channel);
                    }
                })
                .bind(requested)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            stopLoops();
            BindException failure = new BindException("Cannot listen on " + requested.getHostString() + ":"
                    + requested.getPort() + ": " + bound.cause().getMessage());
            failure.initCause(bound.cause());
            throw failure;
        }
        listener = bound.channel();
        address = new InetSocketAddress(requested.getAddress(),
                ((InetSocketAddress) listener.localAddress()).getPort());
        var _ = loops.scheduleWithFixedDelay(() -> connections.keySet().forEach(Connection::tick), TICK_MILLIS,
                TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    public InetSocketAddress address() {
        return address;
    }

    public int connections() {
        return connections.size();
    }

    public long bufferedBytes() {
        return budget.heldBytes();
    }

    /** Makes each connection's next response its last. An idle one stays open: a request may be on its way. */
    public void endKeepAlive() {
        keepsAlive = false;
    }

    /** Stops accepting, gives running requests {@link HttpLimits#shutdown()} to finish, and cuts off the rest. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        listener.close().awaitUninterruptibly();
        connections.keySet().forEach(Connection::closeWhenIdle);
        awaitConnections();
        connections.keySet().forEach(Connection::abort);
        awaitConnections();
        if (!connections.isEmpty()) {
            LOG.warn("{} requests are still running after their connections were closed", connections.size());
        }
        stopLoops();
    }

    private void accept(SocketChannel channel) {
        InetSocketAddress remote = channel.remoteAddress();
        if (remote == null) {
            var _ = channel.close();
            return;
        }
        if (tls != null) {
            channel.pipeline().addLast(new PlainRefusal(), tls.get().newHandler(channel.alloc()));
        }
        boolean admitted = admissions.tryTake(remote.getAddress(), 1);
        if (!admitted && !refusals.tryAcquire()) {
            var _ = channel.close();
            return;
        }
        Connection connection = new Connection(channel, handler, limits, budget, () -> keepsAlive);
        ChannelHandlerContext context = channel.pipeline().addLast(connection).context(connection);
        Thread thread = Thread.ofVirtual().name("s3-connection").unstarted(() -> {
            try {
                connection.serve(context, admitted);
            } finally {
                if (admitted) {
                    admissions.giveBack(remote.getAddress(), 1);
                } else {
                    refusals.release();
                }
                connections.remove(connection);
            }
        });
        connections.put(connection, thread);
        if (closed.get()) {
            connection.closeWhenIdle();
        }
        thread.start();
    }

    private void awaitConnections() {
        long deadlineNanos = Waiter.deadlineAfter(limits.shutdown());
        try {
            for (Thread thread : connections.values()) {
                if (thread.isAlive()) {
                    thread.join(Duration.ofNanos(deadlineNanos - System.nanoTime()));
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void stopLoops() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
