package io.skerry.client.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageCodec;
import java.util.List;

/** Puts a length before each frame. Frames are tiny until {@link #widen} says that the peer is authenticated. */
public final class Framing extends ByteToMessageCodec<ByteBuf> {
    private int limitBytes = Protocol.HANDSHAKE_FRAME_BYTES;

    public Framing() {
        super(ByteBuf.class);
    }

    /** Call this on the event loop. */
    public void widen(int frameBytes) {
        limitBytes = frameBytes;
    }

    @Override
    protected void encode(ChannelHandlerContext context, ByteBuf frame, ByteBuf out) {
        out.writeInt(frame.readableBytes()).writeBytes(frame);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> frames) {
        if (in.readableBytes() < Integer.BYTES) {
            return;
        }
        long length = in.getUnsignedInt(in.readerIndex());
        if (length > limitBytes) {
            in.skipBytes(in.readableBytes());
            throw new WireException("a frame of " + length + " bytes is over the limit of " + limitBytes);
        }
        if (in.readableBytes() - Integer.BYTES >= length) {
            frames.add(in.skipBytes(Integer.BYTES).readRetainedSlice((int) length));
        }
    }
}
