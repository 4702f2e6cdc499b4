package io.skerry.server.fabric;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A message on its way out, in chunks small enough to be pooled. One thread at a time may use it. */
final class Frame {
    private static final int CHUNK_BYTES = 128 << 10;
    /** So that a quota of bytes bounds the number of frames too. */
    private static final int LEAST_COST_BYTES = 1 << 10;

    private final Header header;
    private final Queue<ByteBuf> encoded = new ArrayDeque<>(1);
    private Message message;
    private @Nullable Quota quota;
    private int unencodedBytes;
    /** The part being encoded, or -1 for the head. */
    private int part = -1;
    private int offset;
    private boolean started;

    Frame(int kind, int service, long call, Message message) {
        this.header = Header.of(kind, service, call, message);
        this.message = message;
        unencodedBytes = Header.BYTES + header.bodyBytes();
    }

    static Frame refusal(long call, StoreException refusal) {
        return new Frame(Header.REFUSAL, 0, call, Message
                .of(new Encoder().text(refusal.refusal().name()).text(Objects.toString(refusal.getMessage(), ""))));
    }

    /** Of a refusal that is newer than this build, nothing can be promised. */
    static StoreException readRefusal(Message message) {
        Decoder in = message.decoder();
        String name = in.text();
        return new StoreException(Stream.of(Refusal.values()).filter(known -> known.name().equals(name)).findAny()
                .orElse(Refusal.UNAVAILABLE), in.text());
    }

    int costBytes() {
        return Math.max(LEAST_COST_BYTES, header.bodyBytes());
    }

    /** Names the quota that has been charged the frame's cost, and gets it back at {@link #release}. */
    void owe(Quota charged) {
        quota = charged;
    }

    /** Copies the message now, which frees its buffers. Otherwise it is copied as the socket takes it. */
    void detach() {
        while (unencodedBytes > 0) {
            encoded.add(encodeChunk());
        }
        message = Message.EMPTY;
    }

    boolean started() {
        return started;
    }

    boolean finished() {
        return unencodedBytes == 0 && encoded.isEmpty();
    }

    /** The caller releases it. */
    ByteBuf nextChunk() {
        started = true;
        return encoded.isEmpty() ? encodeChunk() : encoded.remove();
    }

    /** Gives up whatever has not been sent. Harmless to repeat. */
    void release() {
        unencodedBytes = 0;
        while (!encoded.isEmpty()) {
            encoded.remove().release();
        }
        if (quota != null) {
            quota.release(costBytes());
            quota = null;
        }
    }

    private ByteBuf encodeChunk() {
        int size = Math.min(unencodedBytes, CHUNK_BYTES);
        ByteBuf chunk = ByteBufAllocator.DEFAULT.directBuffer(size, size);
        if (part < 0 && offset == 0) {
            header.write(chunk);
        }
        while (copyCurrent(chunk) && part + 1 < header.parts() && chunk.writableBytes() >= Integer.BYTES) {
            chunk.writeInt(message.parts().get(++part).remaining());
            offset = 0;
        }
        unencodedBytes -= chunk.readableBytes();
        return chunk;
    }

    /** Says whether the rest of the head or part fitted. */
    private boolean copyCurrent(ByteBuf chunk) {
        ByteBuffer source = part < 0 ? ByteBuffer.wrap(message.head()) : message.parts().get(part);
        int length = Math.min(source.remaining() - offset, chunk.writableBytes());
        chunk.writeBytes(source.slice(source.position() + offset, length));
        offset += length;
        return offset == source.remaining();
    }
}
