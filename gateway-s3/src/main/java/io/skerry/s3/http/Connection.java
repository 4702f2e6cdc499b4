package io.skerry.s3.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client. The overridden methods run on the event loop; {@link #serve} is the life of the connection's thread. */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final Duration LINGER = Duration.ofSeconds(10);

    private final SocketChannel channel;
    private final HttpHandler handler;
    private final HttpLimits limits;
    private final BufferBudget budget;
    private final BooleanSupplier serverKeepsAlive;
    private final Waiter waiter = new Waiter();
    private final Inbox inbox;
    private final Outbox outbox;
    private volatile boolean closing;

    Connection(SocketChannel channel, HttpHandler handler, HttpLimits limits, BufferBudget budget,
            BooleanSupplier serverKeepsAlive) {
        this.channel = channel;
        this.handler = handler;
        this.limits = limits;
        this.budget = budget;
        this.serverKeepsAlive = serverKeepsAlive;
        inbox = new Inbox(channel, budget, waiter);
        outbox = new Outbox(channel, budget, waiter, limits.stall());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        boolean unasked = !channel.config().isAutoRead();
        inbox.add((ByteBuf) bytes);
        // Once a client has closed its side, epoll reads the socket dry, paused or not.
        if (unasked && budget.isOverdrawn()) {
            abort();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inbox.end();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        inbox.end();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException || cause.getCause() instanceof SSLException)) {
            LOG.warn("Closing the connection from {}", channel.remoteAddress(), cause);
        }
        abort();
    }

    void tick() {
        waiter.tick();
    }

    /** Lets the running request finish, and takes no other. */
    void closeWhenIdle() {
        closing = true;
        waiter.wake();
    }

    void abort() {
        var _ = channel.close();
    }

    /** Answers requests until the connection ends, or turns away a client that was not admitted. */
    void serve(ChannelHandlerContext context, boolean admitted) {
        RequestReader reader = new RequestReader(inbox, context, budget);
        try {
            if (!admitted) {
                reject(new HttpFault(HttpFault.Kind.OVERLOADED, "The server has its limit of " + limits.connections()
                        + " connections, or this host has its share of them."));
            }
            boolean endedIdle = admitted && serveRequests(reader);
            outbox.awaitSent();
            if (!endedIdle) {
                linger();
            }
        } catch (IOException e) {
            LOG.debug("Lost the connection from {}: {}", channel.remoteAddress(), e.toString());
        } catch (RuntimeException e) {
            LOG.error("Closing the connection from {}", channel.remoteAddress(), e);
        } finally {
            reader.close();
            inbox.close();
            outbox.close();
            abort();
        }
    }

    /** Returns true if the connection ended between requests, and false if the client may still be sending. */
    private boolean serveRequests(RequestReader reader) throws IOException {
        BooleanSupplier isClosing = () -> closing || !serverKeepsAlive.getAsBoolean();
        BooleanSupplier hasNews = () -> closing || inbox.hasNews();
        InetSocketAddress remote = channel.remoteAddress();
        if (remote == null) {
            throw new ClosedChannelException();
        }
        InetAddress peer = remote.getAddress();
        while (true) {
            long deadlineNanos = Waiter.deadlineAfter(limits.idle());
            if (!reader.hasInput() && (!waiter.await(hasNews, deadlineNanos) || !inbox.hasNews())) {
                return true;
            }
            Exchange exchange;
            try {
                HttpRequest request = (HttpRequest) reader.next(deadlineNanos);
                exchange = new Exchange(request, peer, reader, outbox, limits.stall(), isClosing);
            } catch (HttpFault fault) {
                if (fault.kind() == HttpFault.Kind.TRUNCATED) {
                    return true;
                }
                reject(fault);
                return false;
            }
            handler.handle(exchange);
            if (!exchange.finish()) {
                return false;
            }
        }
    }

    private void reject(HttpFault fault) throws IOException {
        handler.reject(fault, status -> new Response(outbox, status, false, false));
    }

    /** Closing a socket that has unread input resets it, and the client may then lose the response. */
    private void linger() throws HttpFault {
        var _ = channel.shutdownOutput();
        long deadlineNanos = Waiter.deadlineAfter(LINGER);
        boolean open = true;
        while (open && !Waiter.hasPassed(deadlineNanos)) {
            open = inbox.take(deadlineNanos) != null;
        }
    }
}
