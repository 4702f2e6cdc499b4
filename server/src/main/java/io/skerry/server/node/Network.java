package io.skerry.server.node;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * How a node meets the others.
 *
 * @param address where other programs reach its native protocol, as HOST:PORT
 * @param bind where it listens for its peers
 * @param advertisedHost the name by which they reach that listener
 * @param seed the native port of any member, if this node is to join a cluster rather than found one
 */
public record Network(String address, InetSocketAddress bind, String advertisedHost, @Nullable Seed seed) {
    static final Network LOOPBACK = new Network("127.0.0.1:9002",
            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), "127.0.0.1", null);

    public record Seed(String host, int port) {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }
}
