package io.skerry.server.endpoint;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.timeout.TimeoutException;
import io.skerry.client.wire.WireException;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A handler for which any failure ends the one connection. What a peer can cause stays out of the log. */
abstract class PeerHandler<T> extends SimpleChannelInboundHandler<T> {
    private static final Logger LOG = LoggerFactory.getLogger(PeerHandler.class);

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // nothing is left to do if closing fails
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException || cause instanceof WireException || cause instanceof DecoderException
                || cause instanceof TimeoutException) {
            LOG.debug("Closing {}: {}", context.channel(), cause.toString());
        } else {
            LOG.error("Closing {}", context.channel(), cause);
        }
        context.close();
    }
}
