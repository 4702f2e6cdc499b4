package io.skerry.server.endpoint;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.skerry.api.Credentials;
import io.skerry.api.Keyring;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Outcome;
import io.skerry.client.wire.Protocol;
import io.skerry.client.wire.WireException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the calls of one authenticated connection, in whatever order they finish. */
final class CallHandler extends PeerHandler<ByteBuf> {
    private static final Logger LOG = LoggerFactory.getLogger(CallHandler.class);

    private final Keyring keyring;
    private final Credentials credentials;
    private final Workers workers;
    /** Calls whose replies the socket has not taken yet. Only the event loop touches it. */
    private int inFlight;

    CallHandler(Keyring keyring, Credentials credentials, Workers workers) {
        this.keyring = keyring;
        this.credentials = credentials;
        this.workers = workers;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
        if (!context.channel().isActive()) {
            return; // it arrived behind a frame that ended the connection
        }
        if (frame.readableBytes() < Long.BYTES) {
            throw new WireException("a call has no id");
        }
        if (++inFlight > Protocol.CALLS_IN_FLIGHT) {
            throw new WireException("more than " + Protocol.CALLS_IN_FLIGHT + " calls are in flight");
        }
        long id = frame.readLong();
        ByteBuf call = Unpooled.copiedBuffer(frame);
        try {
            workers.start(() -> serve(context, id, call));
        } catch (StoreException busy) {
            refuse(context, id, busy);
        }
    }

    private void serve(ChannelHandlerContext context, long id, ByteBuf call) {
        try {
            ByteBuf reply = Unpooled.buffer().writeLong(id);
            Operation.serve(call, store(), reply);
            send(context, reply);
        } catch (StoreException refusal) {
            refuse(context, id, refusal);
        } catch (WireException e) {
            exceptionCaught(context, e);
        } catch (RuntimeException e) {
            LOG.error("A native call failed", e);
            refuse(context, id, new StoreException(Refusal.UNAVAILABLE, "The node failed: see its log"));
        }
    }

    /** Looks the key up for every call, so that revoking it reaches open connections. */
    private Store store() {
        return keyring.find(credentials.accessKey())
                .filter(caller -> caller.credentials().equals(credentials))
                .orElseThrow(() -> new StoreException(Refusal.DENIED, "The access key has been revoked"))
                .store();
    }

    private void refuse(ChannelHandlerContext context, long id, StoreException refusal) {
        ByteBuf reply = Unpooled.buffer().writeLong(id);
        Outcome.writeRefusal(refusal, reply);
        send(context, reply);
    }

    /** Writes from the event loop, so that the count falls before the client's next call can be read. */
    private void send(ChannelHandlerContext context, ByteBuf reply) {
        context.executor().execute(() -> context.writeAndFlush(reply).addListener(written -> {
            inFlight--;
            if (!written.isSuccess()) {
                exceptionCaught(context, written.cause());
            }
        }));
    }
}
