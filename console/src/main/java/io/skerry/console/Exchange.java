package io.skerry.console;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.skerry.api.gateway.Facts;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request and its answer, as blocking calls for one thread. */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write closes the channel, which the next one notices
final class Exchange implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 30;
    private static final String PAGE_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    private final Channel channel;
    private final HttpRequest request;
    private final Body body;
    private final String peer;
    private final int port;
    private final boolean secure;
    private final HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    private boolean begun;

    Exchange(Channel channel, HttpRequest request, Body body) {
        this.channel = channel;
        this.request = request;
        this.body = body;
        peer = NetUtil.toAddressString(((InetSocketAddress) channel.remoteAddress()).getAddress());
        port = ((InetSocketAddress) channel.localAddress()).getPort();
        secure = channel.pipeline().get(SslHandler.class) != null;
        response.headers().set("content-security-policy", PAGE_POLICY).set("x-content-type-options", "nosniff")
                .set("x-frame-options", "DENY").set("referrer-policy", "same-origin")
                .set("cross-origin-resource-policy", "same-origin").set("cache-control", "no-store")
                .set("connection", "close");
    }

    HttpRequest request() {
        return request;
    }

    @Nullable
    String header(String name) {
        return request.headers().get(name);
    }

    Body body() {
        return body;
    }

    /** The body as a form, which has a limited time to arrive. */
    String form(int limitBytes) throws IOException {
        Future<?> deadline = abortLater();
        try {
            return body.text(limitBytes);
        } finally {
            deadline.cancel(false);
        }
    }

    String peer() {
        return peer;
    }

    int port() {
        return port;
    }

    boolean secure() {
        return secure;
    }

    Facts facts() {
        return key -> switch (key) {
            case "aws:sourceip" -> peer;
            case "aws:securetransport" -> Boolean.toString(secure);
            case Facts.PROTOCOL -> "console";
            case "aws:referer" -> header("referer");
            case "aws:useragent" -> header("user-agent");
            default -> null;
        };
    }

    HttpHeaders responseHeaders() {
        return response.headers();
    }

    /** Whether the answer's head has been sent. */
    boolean begun() {
        return begun;
    }

    void send(int status, String type, byte[] content) throws IOException {
        try (OutputStream out = begin(status, type, content.length)) {
            out.write(content);
        }
    }

    /** Sends the head. The stream blocks while the browser is behind. */
    OutputStream begin(int status, String type, long length) {
        begun = true;
        response.setStatus(HttpResponseStatus.valueOf(status)).headers().set("content-type", type)
                .set("content-length", length);
        channel.writeAndFlush(response);
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[]{(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int count) throws IOException {
                ChannelFuture written = channel
                        .writeAndFlush(new DefaultHttpContent(Unpooled.copiedBuffer(bytes, offset, count)));
                if (!channel.isWritable()) {
                    await(written);
                }
            }

            @Override
            public void close() throws IOException {
                await(channel.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT));
            }
        };
    }

    void abort() {
        channel.close();
    }

    /** Reads what is left of the request first: a socket closed over unread bytes is reset, and the answer lost. */
    @Override
    public void close() {
        Future<?> deadline = abortLater();
        try {
            while (body.next() != null) {
                // dropped
            }
        } catch (IOException _) {
            // The browser has gone.
        } finally {
            deadline.cancel(false);
            abort();
        }
    }

    private Future<?> abortLater() {
        return channel.eventLoop().schedule(this::abort, PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    private static void await(ChannelFuture write) throws IOException {
        if (!write.awaitUninterruptibly(PATIENCE_SECONDS, TimeUnit.SECONDS) || !write.isSuccess()) {
            throw new IOException("the browser stopped reading", write.cause());
        }
    }
}
