package io.skerry.server.fabric;

import io.netty.channel.ChannelFuture;
import io.netty.channel.ConnectTimeoutException;
import io.skerry.server.codec.Id;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import org.jspecify.annotations.Nullable;

/** The calling end of one connection. */
final class Outbound extends Connection {
    private final Link link;
    private final Contact target;
    private final Hello hello;
    private @Nullable Contact answerer;
    private boolean unanswered;
    private boolean silent;
    private int quietTicks;

    Outbound(Network network, Telemetry telemetry, Link link, Contact target, Hello hello) {
        super(network, telemetry);
        this.link = link;
        this.target = target;
        this.hello = hello;
    }

    void dial(Tls tls) {
        prepare(this::resolve, address -> {
            ChannelFuture connecting = network.connect(address);
            attach(connecting.channel());
            connecting.addListener(_ -> {
                if (connecting.isSuccess()) {
                    secure(tls, true);
                } else {
                    silent = connecting.cause() instanceof ConnectTimeoutException
                            || connecting.cause() instanceof NoRouteToHostException;
                    fail(connecting.cause());
                }
            });
        }, _ -> {});
    }

    boolean ready() {
        return answerer != null;
    }

    /** Whether it ended for want of any answer, so that another try may be as slow to fail. */
    boolean silent() {
        return silent;
    }

    /** Whether it leads to where the node no longer is, or to a life of it that is over. */
    boolean outdatedBy(Contact contact) {
        return answerer != null
                ? answerer.boot() < contact.boot()
                : !target.host().equals(contact.host()) || target.port() != contact.port();
    }

    @Override
    void authenticated(Id peer) throws ProtocolException {
        if (!peer.equals(target.node())) {
            throw new ProtocolException("node " + peer + " answers at that address");
        }
        send(hello.toFrame());
        flush();
    }

    @Override
    public FrameReader.Admission admit(Header header) throws ProtocolException {
        int kind = header.kind();
        if (!ready() && (kind == Header.HELLO || kind == Header.REFUSAL)) {
            return FrameReader.Admission.READ;
        }
        if (!ready() || (kind != Header.REPLY && kind != Header.REFUSAL && kind != Header.BEAT)) {
            throw new ProtocolException("it sent an unexpected frame of kind " + kind);
        }
        unanswered = false;
        return kind != Header.BEAT && link.awaits(header.call())
                ? FrameReader.Admission.READ
                : FrameReader.Admission.SKIP;
    }

    @Override
    public void receive(Header header, Message message) throws ProtocolException {
        if (hasEnded()) {
            return;
        }
        if (header.kind() == Header.HELLO) {
            Contact contact = Hello.read(message).contact();
            if (!contact.node().equals(target.node())) {
                throw new ProtocolException("its hello and its certificate name different nodes");
            }
            answerer = contact;
            quietTicks = 0;
            link.opened(this);
        } else if (header.kind() == Header.REPLY) {
            link.answer(header.call(), message, null);
        } else if (ready()) {
            link.answer(header.call(), message, Frame.readRefusal(message));
        } else {
            throw new ProtocolException("it refused the hello: " + Frame.readRefusal(message).getMessage());
        }
    }

    /** A request is owed some sign of life even after its deadline, or short deadlines would hide a silence. */
    void request(Frame frame) {
        unanswered = true;
        send(frame);
    }

    @Override
    void tick(boolean read, boolean wrote) {
        quietTicks = ready() && (read || !(unanswered || link.awaitsAny())) ? 0 : quietTicks + 1;
        if (quietTicks >= (ready() ? SILENT_TICKS : GREETING_TICKS)) {
            silent = true;
            end("it has gone silent");
        }
    }

    @Override
    void ended(String reason) {
        link.ended(this, reason);
    }

    @Override
    String describe() {
        return "node " + target.node() + " at " + target.host() + ":" + target.port();
    }

    private InetSocketAddress resolve() throws UnknownHostException {
        InetSocketAddress address = new InetSocketAddress(target.host(), target.port());
        if (address.isUnresolved()) {
            throw new UnknownHostException("the host name is not known");
        }
        return address;
    }
}
