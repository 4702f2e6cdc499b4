package io.skerry.server.fabric;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A request or a reply.
 *
 * @param parts heap buffers, each sent from its position to its limit, which do not move. Each arrives wrapping an
 *        array of its own, of exactly its size.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and not worth a copy
public record Message(byte[] head, List<ByteBuffer> parts) {
    public static final Message EMPTY = of(new byte[0]);

    public static Message of(byte[] head) {
        return new Message(head, List.of());
    }

    public static Message of(Encoder head) {
        return of(head.toBytes());
    }

    public Decoder decoder() {
        return new Decoder(head);
    }
}
