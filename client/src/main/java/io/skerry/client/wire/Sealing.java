package io.skerry.client.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToMessageCodec;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts each frame after the handshake with AES-256-GCM. Each direction has its own key, and the nonce is the
 * frame's number, which is never sent: a frame that is changed, dropped, repeated or reflected fails to open.
 */
public final class Sealing extends MessageToMessageCodec<ByteBuf, ByteBuf> {
    public static final int TAG_BYTES = 16;
    private static final int NONCE_BYTES = 12;

    private final Direction outgoing;
    private final Direction incoming;

    Sealing(byte[] sendKey, byte[] receiveKey) {
        super(ByteBuf.class, ByteBuf.class);
        outgoing = new Direction(Cipher.ENCRYPT_MODE, sendKey);
        incoming = new Direction(Cipher.DECRYPT_MODE, receiveKey);
    }

    /** Seals the next outgoing frame, for an end that has no pipeline. */
    public byte[] seal(byte[] plain) {
        return outgoing.next(plain);
    }

    /** Opens the next incoming frame, or throws {@link WireException}. */
    public byte[] open(byte[] sealed) {
        if (sealed.length < TAG_BYTES) {
            throw new WireException("a frame is too short to be sealed");
        }
        return incoming.next(sealed);
    }

    @Override
    protected void encode(ChannelHandlerContext context, ByteBuf plain, List<Object> out) {
        out.add(Unpooled.wrappedBuffer(seal(ByteBufUtil.getBytes(plain))));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf sealed, List<Object> out) {
        out.add(Unpooled.wrappedBuffer(open(ByteBufUtil.getBytes(sealed))));
    }

    private static final class Direction {
        private final int mode;
        private final SecretKeySpec key;
        private final Cipher cipher;
        private long frames;

        Direction(int mode, byte[] key) {
            this.mode = mode;
            this.key = new SecretKeySpec(key, "AES");
            try {
                cipher = Cipher.getInstance("AES/GCM/NoPadding");
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Every Java runtime has AES-GCM", e);
            }
        }

        byte[] next(byte[] frame) {
            byte[] nonce = ByteBuffer.allocate(NONCE_BYTES).putLong(NONCE_BYTES - Long.BYTES, frames).array();
            try {
                cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
                byte[] result = cipher.doFinal(frame);
                frames++;
                return result;
            } catch (AEADBadTagException e) {
                throw new WireException("a frame failed authentication");
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("AES-GCM failed", e);
            }
        }
    }
}
