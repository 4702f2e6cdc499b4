package io.skerry.s3.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs Netty's decoder on demand, on the connection's thread. In a pipeline it would decode all that has arrived, and
 * a buffer of tiny chunks or pipelined requests would swell to megabytes of objects.
 */
final class RequestReader {
    /** A head takes heap until it is answered: for a few copies of its text, and for each header and parameter. */
    private static final int TEXT_COPIES = 3;
    private static final int FIELD_BYTES = 128;
    private static final int OWN_HEAD_BYTES = 8 << 10;

    private final Inbox inbox;
    private final ChannelHandlerContext context;
    private final BufferBudget budget;
    private final List<Object> decoded = new ArrayList<>(2);
    private Decoder decoder = new Decoder();
    private int borrowedBytes;
    private ByteBuf input = Unpooled.EMPTY_BUFFER;
    private @Nullable HttpObject lent;

    RequestReader(Inbox inbox, ChannelHandlerContext context, BufferBudget budget) {
        this.budget = budget;
        this.inbox = inbox;
        this.context = context;
    }

    /** Lends the next head or piece of a body until the next call. A body ends with a {@code LastHttpContent}. */
    HttpObject next(long deadlineNanos) throws HttpFault {
        takeBack();
        while (decoded.isEmpty()) {
            if (!input.isReadable() || !decoder.advance(context, input, decoded)) {
                refill(deadlineNanos);
            }
            payFor(decoder.heapBytes);
        }
        HttpObject next = (HttpObject) decoded.removeFirst();
        lent = next;
        if (next.decoderResult().isFailure()) {
            throw faultOf(next.decoderResult().cause());
        }
        return next;
    }

    /** Between requests: whether the next has begun to arrive. If not, no buffer is held any longer. */
    boolean hasInput() {
        takeBack();
        forgetHead();
        if (input.isReadable()) {
            return true;
        }
        input = Unpooled.EMPTY_BUFFER;
        inbox.takeBack();
        return false;
    }

    void close() {
        takeBack();
        decoded.forEach(ReferenceCountUtil::release);
        decoded.clear();
        forgetHead();
    }

    private void payFor(int heapBytes) throws HttpFault {
        int more = heapBytes - OWN_HEAD_BYTES - borrowedBytes;
        if (more > 0) {
            if (!budget.largeHeads.tryAcquire(more)) {
                decoder = new Decoder();
                close();
                throw new HttpFault(HttpFault.Kind.OVERLOADED, "Too many requests with large heads are under way.");
            }
            borrowedBytes += more;
        }
    }

    private void forgetHead() {
        decoder.heapBytes = 0;
        if (borrowedBytes > 0) {
            budget.largeHeads.release(borrowedBytes);
            borrowedBytes = 0;
            decoder = new Decoder(); // the old one keeps a buffer as long as its longest line
        }
    }

    private void takeBack() {
        ReferenceCountUtil.release(lent);
        lent = null;
    }

    /** Only the start of a line is ever left over, so bodies are not copied here. */
    private void refill(long deadlineNanos) throws HttpFault {
        payFor(decoder.heapBytes + TEXT_COPIES * input.readableBytes());
        byte[] leftover = input.isReadable() ? ByteBufUtil.getBytes(input) : null;
        input = Unpooled.EMPTY_BUFFER;
        ByteBuf next = inbox.take(deadlineNanos);
        if (next == null) {
            throw new HttpFault(HttpFault.Kind.TRUNCATED, "The connection ended before the request did.");
        }
        if (leftover == null) {
            input = next;
        } else {
            byte[] joined = Arrays.copyOf(leftover, leftover.length + next.readableBytes());
            next.readBytes(joined, leftover.length, next.readableBytes());
            input = Unpooled.wrappedBuffer(joined);
        }
    }

    private static HttpFault faultOf(Throwable cause) {
        if (cause instanceof TooLongFrameException) {
            return new HttpFault(HttpFault.Kind.HEAD_TOO_LARGE,
                    "The request line or the headers are longer than " + HttpLimits.HEAD_BYTES + " bytes.");
        }
        return new HttpFault(HttpFault.Kind.MALFORMED, "The request is not valid HTTP: " + cause.getMessage());
    }

    private static final class Decoder extends HttpRequestDecoder {
        /** What the head and the trailers of the present request are reckoned to take. */
        int heapBytes;
        private boolean inBody;

        Decoder() {
            super(new HttpDecoderConfig()
                    .setMaxInitialLineLength(HttpLimits.HEAD_BYTES)
                    .setMaxHeaderSize(HttpLimits.HEAD_BYTES)
                    .setMaxChunkSize(Integer.MAX_VALUE));
        }

        @Override
        protected HttpMessage createMessage(String[] line) throws Exception {
            String target = line[1];

            for (int at = target.indexOf('&'); at >= 0; at = target.indexOf('&', at + 1)) {
                heapBytes += FIELD_BYTES;
            }
            return super.createMessage(line);
        }

        @Override
        protected AsciiString splitHeaderName(byte[] line, int start, int length) {
            heapBytes += FIELD_BYTES;
            return super.splitHeaderName(line, start, length);
        }

        /** Returns false if nothing can be done without more input. */
        boolean advance(ChannelHandlerContext context, ByteBuf input, List<Object> out) throws HttpFault {
            int before = input.readerIndex();
            try {
                decode(context, input, out);
            } catch (Exception e) {
                throw faultOf(e);
            }
            if (!inBody) {
                heapBytes += TEXT_COPIES * (input.readerIndex() - before);
            }
            if (!out.isEmpty()) {
                inBody = !(out.getLast() instanceof LastHttpContent);
            }
            return !out.isEmpty() || input.readerIndex() > before;
        }
    }
}
