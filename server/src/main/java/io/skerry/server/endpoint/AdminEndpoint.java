package io.skerry.server.endpoint;

import static io.netty.channel.ChannelFutureListener.CLOSE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslHandler;
import io.skerry.api.StoreException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code /health/live}, {@code /health/ready} and {@code /metrics}, and hands every other path to the console.
 * A connection has one request.
 */
public final class AdminEndpoint implements AutoCloseable {
    private static final int CONNECTIONS = 256;
    private static final int CONNECTION_SECONDS = 10;
    /** Room for two object keys in a query, and for the cookies of other programs on the same host. */
    private static final HttpDecoderConfig HTTP = new HttpDecoderConfig().setMaxInitialLineLength(32 << 10)
            .setMaxHeaderSize(32 << 10).setMaxChunkSize(64 << 10).setHeadersFactory(new FewHeaders())
            .setTrailersFactory(new FewHeaders());
    private static final Set<String> OWN_PATHS = Set.of("/health/live", "/health/ready", "/metrics");

    private final Workers scrapers = new Workers("metrics", 4);
    private final BooleanSupplier ready;
    private final Metrics metrics;
    private final boolean certified;
    private final Listener listener;
    private volatile @Nullable Supplier<ChannelHandler> console;

    private AdminEndpoint(EndpointLoop loop, InetSocketAddress address, @Nullable Certified tls, BooleanSupplier ready,
            Metrics metrics)
            throws IOException {
        this.ready = ready;
        this.metrics = metrics;
        certified = tls != null;
        listener = new Listener(loop, address, CONNECTIONS, pipeline -> {
            if (tls != null) {
                pipeline.addLast(new OptionalSslHandler(tls.context()));
            }
            pipeline.addLast(new HttpServerCodec(HTTP), new Exchange());
        });
    }

    /**
     * Starts to listen. {@code ready} is asked on the event loop, so it must not block.
     *
     * @param tls with a certificate the console is served only by TLS, while probes and scrapers may come either way
     */
    public static AdminEndpoint start(EndpointLoop loop, InetSocketAddress address, @Nullable Certified tls,
            BooleanSupplier ready,
            Metrics metrics) throws IOException {
        return new AdminEndpoint(loop, address, tls, ready, metrics);
    }

    /** From now on, a request for any other path goes to a new handler, which takes its connection over. */
    public void serveConsole(Supplier<ChannelHandler> handlers) {
        console = handlers;
    }

    public InetSocketAddress address() {
        return listener.address();
    }

    @Override
    public void close() {
        listener.stopAccepting();
        scrapers.drain();
        listener.close();
    }

    private final class Exchange extends PeerHandler<HttpObject> {
        private boolean asked;
        private @Nullable Future<?> deadline;

        @Override
        public void handlerAdded(ChannelHandlerContext context) {
            deadline = context.executor().schedule(
                    () -> exceptionCaught(context, new IOException("the exchange took too long")),
                    CONNECTION_SECONDS, TimeUnit.SECONDS);
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext context) {
            requireNonNull(deadline).cancel(false);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
            if (asked || !(message instanceof HttpRequest request)) {
                return;
            }
            asked = true;
            String path = new QueryStringDecoder(request.uri()).rawPath();
            Supplier<ChannelHandler> handlers = console;
            if (request.decoderResult().isFailure()) {
                send(context, HttpResponseStatus.BAD_REQUEST, "malformed request\n");
            } else if (handlers != null && !OWN_PATHS.contains(path)) {
                handOver(context, request, handlers);
            } else if (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD)) {
                route(context, path);
            } else {
                send(context, HttpResponseStatus.METHOD_NOT_ALLOWED, "only GET and HEAD\n");
            }
        }

        private void handOver(ChannelHandlerContext context, HttpRequest request, Supplier<ChannelHandler> handlers) {
            if (certified && context.pipeline().get(SslHandler.class) == null) {
                send(context, HttpResponseStatus.FORBIDDEN, "open the console with https://\n");
                return;
            }
            context.pipeline().addLast(handlers.get());
            context.fireChannelRead(request).pipeline().remove(this);
        }

        private void route(ChannelHandlerContext context, String path) {
            switch (path) {
                case "/health/live" -> send(context, HttpResponseStatus.OK, "live\n");
                case "/health/ready" -> {
                    if (ready.getAsBoolean()) {
                        send(context, HttpResponseStatus.OK, "ready\n");
                    } else {
                        send(context, HttpResponseStatus.SERVICE_UNAVAILABLE, "not ready\n");
                    }
                }
                case "/metrics" -> scrape(context);
                default -> send(context, HttpResponseStatus.NOT_FOUND, "try /health/live, /health/ready or /metrics\n");
            }
        }

        /** A gauge may block, and must not hold up the health routes. */
        private void scrape(ChannelHandlerContext context) {
            try {
                scrapers.start(() -> send(context, HttpResponseStatus.OK, metrics.scrape(), "; version=0.0.4"));
            } catch (StoreException busy) {
                send(context, HttpResponseStatus.SERVICE_UNAVAILABLE, "busy\n");
            }
        }

        private void send(ChannelHandlerContext context, HttpResponseStatus status, String text) {
            send(context, status, text, "");
        }

        private void send(ChannelHandlerContext context, HttpResponseStatus status, String text, String typeParameter) {
            FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status,
                    Unpooled.wrappedBuffer(text.getBytes(UTF_8)));
            response.headers()
                    .set(HttpHeaderNames.CONTENT_TYPE, "text/plain" + typeParameter + "; charset=utf-8")
                    .setInt(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes())
                    .set(HttpHeaderNames.ALLOW, "GET, HEAD")
                    .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
            context.writeAndFlush(response).addListener(CLOSE);
        }
    }
}
