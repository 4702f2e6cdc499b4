package io.skerry.server.endpoint;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.skerry.api.Credentials;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Handshake;
import io.skerry.client.wire.Sealing;
import io.skerry.client.wire.SessionKeys;
import java.io.Closeable;
import java.util.List;

/**
 * A connection up to the start of its calls, which it refuses as a full node does. An input is the size of the pieces
 * in which the stream arrives, and then the stream. If the size is odd, the client has been welcomed, and the rest is
 * frames to be sealed here: each a kind, a call, a length and a payload.
 * <p>
 * A connection logs whatever is not the peer's fault as an error, which fails the run.
 */
public final class FramesFuzz implements Closeable {
    private static final SessionKeys KEYS = new SessionKeys("secret", new byte[0], new byte[0]);
    private static final List<Frame.Kind> KINDS = List.of(Frame.Kind.values());
    private static final int HEAD_BYTES = 3;

    private final Holders holders = new Holders();
    private final Switchboard shared = new Switchboard(() -> null, new Workers("none", 0), new Budgets(),
            new Operations(holders), new NativeMetrics(new CompositeMeterRegistry()));

    public List<byte[]> seeds() {
        return List.of(PlainClient.join(new byte[]{4}, PlainClient.counted(Handshake.hello("key"))),
                new byte[]{9, 0, 1, 2, 0, 1, 1, 1, 1, 7, 3, 1, 2, 0, 9, 2, 1, 0, 4, 1, 0, 9, 0, 0});
    }

    public boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        Framing framing = new Framing();
        EmbeddedChannel channel = new EmbeddedChannel(framing);
        ByteBuf stream = Unpooled.wrappedBuffer(input).skipBytes(1);
        if (input[0] % 2 == 0) {
            channel.pipeline().addLast(new Greeter(shared, new JoiningKey(), false));
        } else {
            framing.widen();
            channel.pipeline()
                    .addLast(new Session(shared, new Credentials("key", "secret"), KEYS.nodeSealing(), channel));
            stream = sealed(stream);
        }
        int pieceBytes = 1 + input[0] * input[0];
        while (stream.isReadable() && channel.isActive()) {
            channel.writeInbound(stream.readRetainedSlice(Math.min(pieceBytes, stream.readableBytes())));
        }
        boolean answered = channel.isActive() && !channel.outboundMessages().isEmpty();
        channel.finishAndReleaseAll();
        return answered;
    }

    @Override
    public void close() {
        holders.close();
    }

    private static ByteBuf sealed(ByteBuf frames) {
        Sealing sealing = KEYS.clientSealing();
        ByteBuf stream = Unpooled.buffer();
        while (frames.isReadable(HEAD_BYTES)) {
            Frame.Kind kind = KINDS.get(frames.readUnsignedByte() % KINDS.size());
            long call = frames.readByte();
            byte[] payload = ByteBufUtil
                    .getBytes(frames.readSlice(Math.min(frames.readUnsignedByte(), frames.readableBytes())));
            byte[] frame = new byte[payload.length + Sealing.OVERHEAD_BYTES];
            stream.writeBytes(frame, 0, sealing.seal(kind, call, payload, 0, payload.length, frame, 0));
        }
        return stream;
    }
}
