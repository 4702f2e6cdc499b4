package io.skerry.server.fabric;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.io.IOException;
import java.net.ProtocolException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What both ends of a connection do: TLS, reading and writing frames, and ending. Only the event loop touches it. */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write reaches exceptionCaught, and a failed close is the end
abstract class Connection extends ChannelInboundHandlerAdapter implements FrameReader.Receiver {
    /** Time is counted in ticks, so that a pause of this process is not held against the peer. */
    private static final int TICK_MILLIS = 500;
    static final int SILENT_TICKS = 8;
    static final int GREETING_TICKS = 20;

    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    final Network network;
    final Telemetry telemetry;
    private final FrameReader reader = new FrameReader(this);
    private final Queue<ByteBuf> unread = new ArrayDeque<>();
    private final Queue<Frame> unsent = new ArrayDeque<>();
    private @Nullable Channel channel;
    private @Nullable Future<?> ticker;
    private boolean paused;
    private boolean ended;
    private boolean flushDue;
    private boolean readSinceTick;
    private boolean wroteSinceTick;

    Connection(Network network, Telemetry telemetry) {
        this.network = network;
        this.telemetry = telemetry;
    }

    /** The handshake has shown that the other end is this node of the cluster. */
    abstract void authenticated(Id peer) throws IOException;

    abstract void tick(boolean read, boolean wrote);

    /** Called once. */
    abstract void ended(String reason);

    /** The other end, for the log. */
    abstract String describe();

    /** Frames have left the queue. */
    void flushed() {}

    final void attach(Channel socket) {
        channel = socket;
        ticker = network.loop().scheduleWithFixedDelay(() -> {
            boolean read = readSinceTick;
            boolean wrote = wroteSinceTick;
            readSinceTick = false;
            wroteSinceTick = false;
            tick(read, wrote);
        }, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Starts the handshake on the attached, connected socket. */
    final void secure(Tls tls, boolean calling) {
        prepare(() -> tls.newHandler(calling, network.helpers()), handler -> {
            Channel socket = requireNonNull(channel);
            if (socket.isActive()) {
                socket.pipeline().addLast(handler, this);
                socket.config().setAutoRead(true);
            } else {
                Tls.discard(handler);
                end("the connection was closed");
            }
        }, Tls::discard);
    }

    /** Does slow work on a helper, and goes on with its result on the event loop unless the connection has ended. */
    final <T> void prepare(Callable<T> work, Consumer<T> use, Consumer<T> discard) {
        network.helpers().execute(() -> {
            try {
                T result = work.call();
                if (!network.run(() -> (ended ? discard : use).accept(result))) {
                    discard.accept(result);
                }
            } catch (Exception | LinkageError e) {
                network.run(() -> fail(e));
            }
        });
    }

    /** Queues the frame until the next {@link #flush}. */
    final void send(Frame frame) {
        if (ended) {
            frame.release();
        } else {
            unsent.add(frame);
        }
    }

    /** Encrypts no more than the socket is about to take, and lets other connections have turns in between. */
    final void flush() {
        Channel socket = channel;
        if (socket == null || unsent.isEmpty()) {
            return;
        }
        int bytes = 0;
        try {
            while (!unsent.isEmpty() && socket.isWritable()) {
                Frame frame = unsent.element();
                ByteBuf chunk = frame.nextChunk();
                if (frame.finished()) {
                    unsent.remove().release();
                }
                bytes += chunk.readableBytes();
                socket.write(chunk, socket.voidPromise());
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(e);
        }
        if (bytes > 0) {
            wroteSinceTick = true;
            telemetry.sent(bytes);
            socket.flush();
            flushed();
        }
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable() && !unsent.isEmpty() && !flushDue) {
            flushDue = true;
            // Unlike a plain task, a scheduled one waits until the sockets have been polled.
            network.loop().schedule(() -> {
                flushDue = false;
                flush();
            }, 0, TimeUnit.NANOSECONDS);
        }
    }

    /** Drops from the queue the frames that were released before their turn. */
    final void dropReleased() {
        unsent.removeIf(Frame::finished);
    }

    final boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    final boolean paused() {
        return paused;
    }

    final boolean withinMessage() {
        return reader.withinMessage();
    }

    final boolean hasEnded() {
        return ended;
    }

    @Override
    public final void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        readSinceTick = true;
        telemetry.received(bytes.readableBytes());
        unread.add(bytes);
        if (!paused) {
            readOn();
        }
    }

    /** Reads what has arrived, and stops the socket for as long as the next message must wait. */
    final void readOn() {
        boolean waiting = false;
        try {
            while (!ended && !waiting && !unread.isEmpty()) {
                waiting = !reader.read(unread.element());
                if (!waiting) {
                    unread.remove().release();
                }
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
        if (ended) {
            paused = false;
            unread.forEach(ByteBuf::release);
            unread.clear();
        } else if (paused != waiting) {
            paused = waiting;
            requireNonNull(channel).config().setAutoRead(!waiting);
        }
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext context, Object event)
            throws GeneralSecurityException, IOException {
        if (event instanceof SslHandshakeCompletionEvent handshake && !ended) {
            if (handshake.isSuccess()) {
                authenticated(Tls.peerOf(context.pipeline().get(SslHandler.class)));
            } else {
                fail(handshake.cause());
            }
        }
    }

    @Override
    public final void channelInactive(ChannelHandlerContext context) {
        end("the connection was closed");
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    /** Ends the connection, and logs the cause unless it is the ordinary loss of a peer. */
    final void fail(Throwable failure) {
        if (ended) {
            return;
        }
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof CertificateException)) {
            cause = cause.getCause();
        }
        String reason = Objects.toString(cause.getMessage(), "the connection was closed");
        if (cause instanceof GeneralSecurityException || cause instanceof SSLException
                || cause instanceof ProtocolException || cause instanceof FormatException) {
            telemetry.warnOnce("Cannot talk to " + describe() + ": " + reason);
        } else if (!(cause instanceof IOException)) {
            LOG.error("Closing the connection with {}", describe(), failure);
        }
        end(reason);
    }

    final void end(String reason) {
        if (ended) {
            return;
        }
        ended = true;
        LOG.debug("The connection with {} ended: {}", describe(), reason);
        unsent.forEach(Frame::release);
        unsent.clear();
        if (paused) {
            network.run(this::readOn); // to release what is unread, which a read under way may still be using
        }
        if (channel != null) {
            requireNonNull(ticker).cancel(false);
            // From the front of the pipeline, since TLS would wait to say goodbye to a peer that may not be reading.
            ChannelHandlerContext tls = channel.pipeline().context(SslHandler.class);
            Channel socket = channel;
            network.run(tls == null ? socket::close : tls::close);
        }
        ended(reason);
    }
}
