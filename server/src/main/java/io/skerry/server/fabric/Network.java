package io.skerry.server.fabric;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The fabric's threads and sockets: one event loop owns every connection, and helpers do what would block it. */
final class Network {
    private static final int CONNECT_MILLIS = 1500;

    private final boolean epoll = Epoll.isAvailable();
    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("fabric", true),
            epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    private final EventLoop loop = group.next();
    /**
     * At most one for each connection that is being opened. Not virtual, as loading classes and native code would hold
     * a carrier.
     */
    private final Executor helpers = new ThreadPoolExecutor(0, Integer.MAX_VALUE, 2, TimeUnit.SECONDS,
            new SynchronousQueue<>(), Thread.ofPlatform().name("fabric-handshake").daemon().factory());

    EventLoop loop() {
        return loop;
    }

    Executor helpers() {
        return helpers;
    }

    /** Runs the task on the event loop, or returns false if that has stopped. */
    boolean run(Runnable task) {
        try {
            loop.execute(task);
            return true;
        } catch (RejectedExecutionException _) {
            return false;
        }
    }

    /** Nothing is accepted until the result is set to read. */
    Channel listen(InetSocketAddress address, Consumer<Channel> accepted) throws IOException {
        ChannelFuture bound = new ServerBootstrap().group(group)
                .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true).option(ChannelOption.AUTO_READ, false)
                .childHandler(tuned(accepted)).bind(address).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw bound.cause() instanceof IOException cause ? cause : new IOException(bound.cause());
        }
        return bound.channel();
    }

    ChannelFuture connect(InetSocketAddress resolved) {
        return new Bootstrap().group(group).channel(epoll ? EpollSocketChannel.class : NioSocketChannel.class)
                .disableResolver().option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS).handler(tuned(_ -> {}))
                .connect(resolved);
    }

    /** Closes every socket too. */
    void close() {
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static ChannelHandler tuned(Consumer<Channel> then) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.config().setOption(ChannelOption.TCP_NODELAY, true);
                channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
                channel.config().setAutoRead(false); // until TLS is in the pipeline
                channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(128 << 10, 256 << 10));
                // A connection reads at most 1 MiB in a turn, so that bulk data holds up a quick call only briefly.
                channel.config().setRecvByteBufAllocator(
                        new AdaptiveRecvByteBufAllocator(2 << 10, 16 << 10, 256 << 10).maxMessagesPerRead(4));
                then.accept(channel);
            }
        };
    }
}
