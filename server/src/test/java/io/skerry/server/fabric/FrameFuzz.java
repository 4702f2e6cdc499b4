package io.skerry.server.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Frames between nodes. An input is the size of the pieces in which the stream arrives, and then the stream. */
public final class FrameFuzz {
    /** A node skips what it has no room for. */
    private static final int ROOM_BYTES = 256 << 10;

    public List<byte[]> seeds() {
        return Stream
                .of(new Hello(Service.Lane.BULK, new Contact(new Id(1, 2), 3, "host", 4)).toFrame(),
                        Frame.refusal(5, new StoreException(Refusal.BUSY, "Later")),
                        new Frame(Header.REQUEST, 35, 6, new Message(new byte[]{1, 2},
                                List.of(ByteBuffer.allocate(3), ByteBuffer.allocate(0)))))
                .map(frame -> ByteBufUtil.getBytes(write(frame, Unpooled.buffer().writeByte(7)))).toList();
    }

    public boolean accepts(byte[] input) throws IOException {
        if (input.length == 0) {
            return false;
        }
        ByteBuf stream = Unpooled.wrappedBuffer(input).skipBytes(1);
        ByteBuf again = Unpooled.buffer().writeByte(input[0]);
        FrameReader reader = new FrameReader(new FrameReader.Receiver() {
            @Override
            public FrameReader.Admission admit(Header header) {
                return header.bodyBytes() <= ROOM_BYTES ? FrameReader.Admission.READ : FrameReader.Admission.SKIP;
            }

            @Override
            public void receive(Header header, Message message) {
                write(new Frame(header.kind(), header.service(), header.call(), message), again);
                switch (header.kind()) {
                    case Header.HELLO -> Hello.read(message);
                    case Header.REFUSAL -> assertThat(Frame.readRefusal(message)).isNotNull();
                    default -> {
                        // The rest is the services'.
                    }
                }
            }
        });
        try {
            while (stream.isReadable()) {
                reader.read(stream.readSlice(Math.min(1 + input[0] * input[0], stream.readableBytes())));
            }
        } catch (ProtocolException | FormatException _) {
            return false;
        }
        assertThat(ByteBufUtil.getBytes(again)).isEqualTo(Arrays.copyOf(input, again.readableBytes()));
        return again.readableBytes() == input.length;
    }

    private static ByteBuf write(Frame frame, ByteBuf into) {
        while (!frame.finished()) {
            ByteBuf chunk = frame.nextChunk();
            into.writeBytes(chunk);
            chunk.release();
        }
        return into;
    }
}
