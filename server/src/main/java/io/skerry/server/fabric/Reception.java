package io.skerry.server.fabric;

import io.netty.channel.Channel;
import io.skerry.server.codec.Id;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes in the connections that other nodes open, up to a limit. Only the event loop touches it. */
final class Reception {
    private static final int MAX_CONNECTIONS = 4096;
    /** Connections that have not yet proved themselves. */
    private static final int MAX_STRANGERS = 256;

    private final Network network;
    private final Telemetry telemetry;
    private final Handlers handlers;
    private final UnaryOperator<Contact> exchange;
    private final Intake intake = new Intake();
    private final Set<Inbound> connections = new HashSet<>();
    private final Set<Inbound> strangers = new HashSet<>();

    /** @param exchange takes a caller's contact, and gives this node's */
    Reception(Network network, Telemetry telemetry, Handlers handlers, UnaryOperator<Contact> exchange) {
        this.network = network;
        this.telemetry = telemetry;
        this.handlers = handlers;
        this.exchange = exchange;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // nothing is left to do if closing fails
    void accept(Channel socket, @Nullable Tls tls) {
        if (tls == null || connections.size() >= MAX_CONNECTIONS || strangers.size() >= MAX_STRANGERS
                || !(socket.remoteAddress() instanceof InetSocketAddress remote)) {
            socket.close();
            return;
        }
        Inbound connection = new Inbound(network, telemetry, this, handlers, intake, remote.getHostString());
        connections.add(connection);
        strangers.add(connection);
        connection.attach(socket);
        connection.secure(tls, false);
    }

    /** Returns the contact to answer with. */
    Contact greeted(Inbound connection, Contact caller) {
        strangers.remove(connection);
        return exchange.apply(caller);
    }

    void ended(Inbound connection) {
        connections.remove(connection);
        strangers.remove(connection);
    }

    void dismiss(Id node) {
        connections.stream().filter(connection -> connection.isFrom(node)).toList()
                .forEach(connection -> connection.end("it was removed"));
    }
}
