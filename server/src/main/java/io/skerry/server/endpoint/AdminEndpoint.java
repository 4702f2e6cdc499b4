package io.skerry.server.endpoint;

import static io.netty.channel.ChannelFutureListener.CLOSE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.skerry.api.StoreException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Serves {@code /health/live}, {@code /health/ready} and {@code /metrics}, one request to a connection. */
public final class AdminEndpoint implements AutoCloseable {
    private static final int CONNECTIONS = 256;
    private static final int CONNECTION_SECONDS = 10;

    private final Workers scrapers = new Workers("metrics", 4);
    private final BooleanSupplier ready;
    private final Metrics metrics;
    private final Listener listener;

    private AdminEndpoint(EndpointLoop loop, InetSocketAddress address, BooleanSupplier ready, Metrics metrics)
            throws IOException {
        this.ready = ready;
        this.metrics = metrics;
        listener = new Listener(loop, address, CONNECTIONS,
                pipeline -> pipeline.addLast(new HttpServerCodec(), new Exchange()));
    }

    /** Starts to listen. {@code ready} is asked on the event loop, so it must not block. */
    public static AdminEndpoint start(EndpointLoop loop, InetSocketAddress address, BooleanSupplier ready,
            Metrics metrics) throws IOException {
        return new AdminEndpoint(loop, address, ready, metrics);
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

        @Override
        public void handlerAdded(ChannelHandlerContext context) {
            Future<?> deadline = context.executor().schedule(
                    () -> exceptionCaught(context, new IOException("the exchange took too long")),
                    CONNECTION_SECONDS, TimeUnit.SECONDS);
            context.channel().closeFuture().addListener(_ -> deadline.cancel(false));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
            if (asked || !(message instanceof HttpRequest request)) {
                return;
            }
            asked = true;
            if (request.decoderResult().isFailure()) {
                send(context, HttpResponseStatus.BAD_REQUEST, "malformed request\n");
            } else if (request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD)) {
                route(context, new QueryStringDecoder(request.uri()).rawPath());
            } else {
                send(context, HttpResponseStatus.METHOD_NOT_ALLOWED, "only GET and HEAD\n");
            }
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
