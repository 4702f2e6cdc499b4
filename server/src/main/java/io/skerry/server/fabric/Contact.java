package io.skerry.server.fabric;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/**
 * Where a node listens for its peers.
 *
 * @param boot the life of the node in which this was so. Of two contacts, the later life's is right.
 */
public record Contact(Id node, long boot, String host, int port) {
    public void write(Encoder out) {
        out.id(node).number(boot).text(host).number(port);
    }

    public static Contact read(Decoder in) {
        return new Contact(in.id(), in.number(), in.text(), in.count());
    }
}
