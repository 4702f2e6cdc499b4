package io.skerry.server.endpoint;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.util.NetUtil;
import io.skerry.api.Credentials;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.Facts;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Out;
import io.skerry.client.wire.Protocol;
import io.skerry.client.wire.Sealing;
import io.skerry.client.wire.WireException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** One authenticated connection. It starts each call on a thread of its own, and hands it the frames that follow. */
final class Session extends PeerHandler<Framing.Received> {
    final Switchboard shared;
    final Credentials credentials;
    final Facts facts;
    final Outbox outbox;
    final Readers readers;
    /** With a call's id, it names a request in the logs. */
    final String name = HexFormat.of().withUpperCase().toHexDigits(ThreadLocalRandom.current().nextInt());
    private final Sealing sealing;

    private final Map<Long, Call> running = new ConcurrentHashMap<>();
    /** They start once all that was read with them has been delivered, so a small put never waits for its body. */
    private final List<Call> arrived = new ArrayList<>();

    Session(Switchboard shared, Credentials credentials, Sealing sealing, Channel channel) {
        this.shared = shared;
        this.credentials = credentials;
        this.facts = factsOf(channel);
        this.sealing = sealing;
        this.outbox = new Outbox(channel, sealing, shared.budgets());
        this.readers = new Readers(shared.budgets().readers);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Framing.Received received) {
        Frame frame = sealing.open(received.bytes(), 0, received.length());
        Call call = running.get(frame.call());
        switch (frame.kind()) {
            case CALL -> {
                if (call != null || running.size() >= Protocol.CALLS_IN_FLIGHT) {
                    throw new WireException("a call's id is in use, or too many calls are in flight");
                }
                Call fresh = new Call(this, frame);
                running.put(frame.call(), fresh);
                arrived.add(fresh);
            }
            case DATA, END, CREDIT -> {
                if (call != null) { // or else it crossed the answer
                    call.flow.deliver(frame);
                }
            }
            case DROP -> {
                if (call != null) {
                    call.flow.breakOff("The client gave the call up");
                }
                readers.drop(frame.call());
            }
            case PING -> outbox.send(Frame.Kind.PING, frame.call(), new Out());
            default -> throw new WireException("a client sent a frame of the kind " + frame.kind());
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        for (Call call : arrived) {
            try {
                shared.workers().start(credentials.accessKey(), () -> serve(context, call));
            } catch (StoreException busy) {
                call.refuse(busy);
            }
        }
        arrived.clear();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        arrived.clear();
        running.values().forEach(call -> call.flow.breakOff("The connection was closed"));
        readers.dropAll();
    }

    /** Comes before a call's answer, so that the client's next call finds its place free. */
    void finish(long call) {
        running.remove(call);
    }

    /** Every frame is sealed, so the transport is secure with TLS or without. */
    private static Facts factsOf(Channel channel) {
        String address = channel.remoteAddress() instanceof InetSocketAddress peer
                ? NetUtil.toAddressString(peer.getAddress())
                : null;
        return key -> switch (key) {
            case "aws:sourceip" -> address;
            case "aws:securetransport" -> "true";
            case Facts.PROTOCOL -> "native";
            default -> null;
        };
    }

    private void serve(ChannelHandlerContext context, Call call) {
        try {
            call.run();
        } catch (RuntimeException | Error e) {
            exceptionCaught(context, e); // or else the client would wait for the answer for ever
        }
    }
}
