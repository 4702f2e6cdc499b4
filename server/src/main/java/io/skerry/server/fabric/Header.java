package io.skerry.server.fabric;

import io.netty.buffer.ByteBuf;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * What every frame begins with. The head follows it, and then each part behind its length.
 *
 * @param bytes of the head and the parts together, without their lengths
 */
record Header(int kind, int service, int parts, long call, int bytes, int headBytes) {
    static final int BYTES = 20;
    static final int MAX_PARTS = 0xFFFF;

    static final int HELLO = 1;
    static final int REQUEST = 2;
    static final int REPLY = 3;
    static final int REFUSAL = 4;
    static final int BEAT = 5;

    /** Throws INVALID_ARGUMENT for a message that no peer would accept. */
    static Header of(int kind, int service, long call, Message message) {
        long bytes = message.head().length;
        for (ByteBuffer part : message.parts()) {
            bytes += part.remaining();
        }
        int parts = message.parts().size();
        if (bytes > Peers.MAX_MESSAGE_BYTES || parts > MAX_PARTS) {
            throw new StoreException(Refusal.INVALID_ARGUMENT,
                    "A message of " + bytes + " bytes in " + parts + " parts is too large to send to a node");
        }
        return new Header(kind, service, parts, call, (int) bytes, message.head().length);
    }

    static Header read(ByteBuffer in) throws ProtocolException {
        Header header = new Header(Byte.toUnsignedInt(in.get()), Byte.toUnsignedInt(in.get()), in.getChar(),
                in.getLong(), in.getInt(), in.getInt());
        if (header.headBytes < 0 || header.headBytes > header.bytes || header.bytes > Peers.MAX_MESSAGE_BYTES) {
            throw new ProtocolException("it sent a frame of an impossible size");
        }
        return header;
    }

    void write(ByteBuf out) {
        out.writeByte(kind).writeByte(service).writeShort(parts).writeLong(call).writeInt(bytes).writeInt(headBytes);
    }

    /** All that follows the header. */
    int bodyBytes() {
        return bytes + parts * Integer.BYTES;
    }
}
