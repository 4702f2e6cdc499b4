package io.skerry.server.endpoint;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.skerry.api.internal.FairShares;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** A listening socket and its connections, of which there is a bounded number that no host has to itself. */
final class Listener {
    private static final int READ_BYTES = 256 << 10;

    private final ChannelGroup connections;
    private final Channel socket;

    Listener(EndpointLoop loop, InetSocketAddress address, int maxConnections, Consumer<ChannelPipeline> protocol)
            throws IOException {
        EventLoopGroup group = loop.group();
        connections = new DefaultChannelGroup(group.next(), true);
        FairShares<InetAddress> places = new FairShares<>(maxConnections);
        ChannelFuture bound = new ServerBootstrap().group(group).channel(loop.listenerType())
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(512, 2048, READ_BYTES))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    @SuppressWarnings("FutureReturnValueIgnored") // nothing is left to do if closing fails
                    protected void initChannel(Channel channel) {
                        if (channel.remoteAddress() instanceof InetSocketAddress remote
                                && places.tryTake(remote.getAddress(), 1)) {
                            channel.closeFuture().addListener(_ -> places.giveBack(remote.getAddress(), 1));
                            connections.add(channel);
                            protocol.accept(channel.pipeline());
                        } else {
                            channel.close();
                        }
                    }
                })
                .bind(address).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw refusalFor(bound.cause());
        }
        socket = bound.channel();
    }

    InetSocketAddress address() {
        return (InetSocketAddress) socket.localAddress();
    }

    void stopAccepting() {
        socket.close().awaitUninterruptibly();
    }

    void close() {
        stopAccepting();
        connections.close().awaitUninterruptibly();
    }

    /** Epoll puts the call and its error number before the reason. */
    private static BindException refusalFor(Throwable cause) {
        BindException refusal = new BindException(String.valueOf(cause.getMessage()).replaceFirst("^bind.*: ", ""));
        refusal.initCause(cause);
        return refusal;
    }
}
