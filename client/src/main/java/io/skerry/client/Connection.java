package io.skerry.client;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.skerry.api.Credentials;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.wire.Framing;
import io.skerry.client.wire.Handshake;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Protocol;
import io.skerry.client.wire.Sealing;
import io.skerry.client.wire.SessionKeys;
import io.skerry.client.wire.WireException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One authenticated connection, which many threads may call through at once. */
final class Connection {
    private static final int CALL_SECONDS = 60;
    /** Where the answer to a handshake message is awaited. Calls are numbered from 1. */
    private static final long HANDSHAKE = 0;

    private final Endpoint endpoint;
    private final Framing framing = new Framing();
    private final Map<Long, CompletableFuture<byte[]>> unanswered = new ConcurrentHashMap<>();
    private final Semaphore window = new Semaphore(Protocol.CALLS_IN_FLIGHT);
    private final AtomicLong lastId = new AtomicLong();
    private final Channel channel;
    private volatile boolean authenticated;

    private Connection(EventLoopGroup loop, Endpoint endpoint) {
        this.endpoint = endpoint;
        InetSocketAddress address = new InetSocketAddress(endpoint.host(), endpoint.port());
        if (address.isUnresolved()) {
            throw unavailable("the host name is not known");
        }
        ChannelFuture connected = new Bootstrap().group(loop).channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Protocol.HANDSHAKE_SECONDS * 1000)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(framing).addLast("replies", new Replies());
                    }
                })
                .connect(address).awaitUninterruptibly();
        if (!connected.isSuccess()) {
            throw unavailable(reasonOf(connected.cause()));
        }
        channel = connected.channel();
    }

    static Connection open(EventLoopGroup loop, Endpoint endpoint, Credentials credentials) {
        Connection connection = new Connection(loop, endpoint);
        try {
            connection.authenticate(credentials);
            return connection;
        } catch (RuntimeException e) {
            connection.close();
            throw e instanceof WireException ? connection.unavailable(reasonOf(e)) : e;
        }
    }

    boolean isOpen() {
        return channel.isActive();
    }

    <A, R> R call(Operation<A, R> operation, A argument) {
        long id = lastId.incrementAndGet();
        ByteBuf call = Unpooled.buffer().writeLong(id);
        operation.writeCall(argument, call);
        if (call.readableBytes() + Sealing.TAG_BYTES > Protocol.CALL_FRAME_BYTES) {
            throw new StoreException(Refusal.INVALID_ARGUMENT,
                    "A call may take at most " + Protocol.CALL_FRAME_BYTES + " bytes");
        }
        try {
            return operation.readReply(Unpooled.wrappedBuffer(exchange(id, call, CALL_SECONDS)));
        } catch (WireException e) {
            close();
            throw unavailable(reasonOf(e));
        }
    }

    private void authenticate(Credentials credentials) {
        byte[] hello = Handshake.hello(credentials.accessKey());
        byte[] challenge = greet(hello);
        Handshake.readChallenge(challenge);
        SessionKeys keys = new SessionKeys(credentials.secretKey(), hello, challenge);
        byte[] nodeProof = Handshake.readWelcome(greet(keys.clientProof()));
        if (!MessageDigest.isEqual(nodeProof, keys.nodeProof())) {
            throw new StoreException(Refusal.DENIED, endpoint + " could not prove that it knows the secret key");
        }
        Sealing sealing = keys.clientSealing();
        channel.eventLoop().submit(() -> {
            if (isOpen()) {
                framing.widen(Protocol.REPLY_FRAME_BYTES);
                channel.pipeline().addBefore("replies", "sealing", sealing);
                authenticated = true;
            }
        }).syncUninterruptibly();
    }

    private byte[] greet(byte[] message) {
        return exchange(HANDSHAKE, Unpooled.wrappedBuffer(message), Protocol.HANDSHAKE_SECONDS);
    }

    private byte[] exchange(long id, ByteBuf frame, int seconds) {
        try {
            if (!window.tryAcquire(seconds, TimeUnit.SECONDS)) {
                throw new StoreException(Refusal.BUSY, "Too many calls are waiting for " + endpoint);
            }
            CompletableFuture<byte[]> answer = new CompletableFuture<>();
            unanswered.put(id, answer);
            channel.writeAndFlush(frame).addListener(written -> {
                if (!written.isSuccess()) {
                    fail(id, "the connection was closed");
                }
            });
            if (!isOpen()) { // a stopped event loop runs no listener
                fail(id, "the connection was closed");
            }
            return answer.get(seconds, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw unavailable(reasonOf(e));
        } catch (TimeoutException e) {
            close();
            throw unavailable("no answer in " + seconds + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("the call was interrupted");
        }
    }

    /** A call keeps its place in the window until this, even if its caller has stopped waiting. */
    private @Nullable CompletableFuture<byte[]> settle(long id) {
        CompletableFuture<byte[]> answer = unanswered.remove(id);
        if (answer != null) {
            window.release();
        }
        return answer;
    }

    private void fail(long id, String reason) {
        CompletableFuture<byte[]> answer = settle(id);
        if (answer != null) {
            answer.completeExceptionally(new IOException(reason));
        }
    }

    private void close() {
        channel.close().awaitUninterruptibly();
    }

    private StoreException unavailable(String reason) {
        return new StoreException(Refusal.UNAVAILABLE, "Cannot talk to " + endpoint + ": " + reason);
    }

    private static String reasonOf(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null) {
            return reasonOf(cause);
        }
        return failure instanceof WireException
                ? "it does not keep to Skerry's native protocol (" + failure.getMessage() + ")"
                : Objects.toString(failure.getMessage(), failure.getClass().getSimpleName());
    }

    private final class Replies extends SimpleChannelInboundHandler<ByteBuf> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
            CompletableFuture<byte[]> answer = settle(authenticated ? frame.readLong() : HANDSHAKE);
            if (answer == null) {
                throw new WireException("a reply answers no call");
            }
            answer.complete(ByteBufUtil.getBytes(frame));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            context.close().addListener(closed -> failAll(reasonOf(cause)));
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            failAll("the connection was closed");
        }

        private void failAll(String reason) {
            unanswered.keySet().forEach(id -> fail(id, reason));
        }
    }
}
