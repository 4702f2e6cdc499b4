package io.skerry.nfs.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Record marks, RPC headers and credentials. An input is how many bytes a read of the socket gives, and then the
 * stream, in which {@link #FILLER} and a number stand for that many KiB, so that it can hold large records.
 */
public final class RecordFuzz {
    private static final byte FILLER = (byte) 0xFE;
    private static final int STREAM_BYTES = RpcProgram.RECORD_BYTES + (64 << 10);
    private static final ByteBufAllocator ALLOCATOR = new UnpooledByteBufAllocator(false);
    private static final int PROGRAM = 7;

    private final Dispatcher dispatcher = new Dispatcher(List.of(new Silent()));

    private static final class Silent implements RpcProgram {
        @Override
        public int program() {
            return PROGRAM;
        }

        @Override
        public int version() {
            return 1;
        }

        @Override
        public int procedures() {
            return 2;
        }

        @Override
        public void execute(RpcCall call, XdrReader arguments, XdrWriter results) {}
    }

    public List<byte[]> seeds() {
        XdrWriter out = new XdrWriter(Unpooled.buffer());
        IntStream.of(1, Dispatcher.CALL, Dispatcher.RPC_VERSION, PROGRAM, 1, 1, Credential.AUTH_SYS)
                .forEach(out::writeInt);
        int length = out.reserveInt();
        out.writeInt(0).writeString("host").writeInt(1).writeInt(2).writeInt(1).writeInt(3).setLength(length);
        byte[] call = out.writeLong(0).copyFrom(0);
        int last = RecordAssembler.LAST_FRAGMENT;
        return Stream.of(Unpooled.buffer().writeByte(3).writeInt(last | call.length).writeBytes(call),
                Unpooled.buffer().writeByte(200).writeInt(call.length).writeBytes(call).writeInt(0)
                        .writeInt(20 << 10).writeByte(FILLER).writeByte(20).writeInt(last | 9 << 10).writeByte(FILLER)
                        .writeByte(9).writeInt(last | call.length).writeBytes(call))
                .map(ByteBufUtil::getBytes).toList();
    }

    public boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        ByteBuf stream = expand(input);
        int readBytes = Math.max(input[0] * input[0] * 4, stream.readableBytes() / 100 + 1);
        List<ByteBuf> expected = recordsIn(stream.duplicate());
        Budget budget = Budget.of(RpcLimits.DEFAULT);
        List<ByteBuf> records = assemble(stream, readBytes, budget);
        assertThat(records).isEqualTo(expected);
        assertThat(budget.calls().held() + budget.callBytes().held()).as("what was not given back").isZero();
        try {
            return !records.isEmpty() && records.stream().allMatch(
                    record -> dispatcher.answer(null, new XdrReader(record), new XdrWriter(Unpooled.buffer())));
        } catch (XdrException _) {
            return false;
        }
    }

    /** Feeds an assembler as a connection does. */
    private static List<ByteBuf> assemble(ByteBuf stream, int readBytes, Budget budget) {
        Quota.Share calls = budget.calls().newShare();
        Quota.Share bytes = budget.callBytes().newShare();
        RecordAssembler assembler = new RecordAssembler(ALLOCATOR, calls, bytes);
        List<ByteBuf> records = new ArrayList<>();
        try {
            while (stream.isReadable()) {
                ByteBuf read = assembler.receiveBuffer();
                try {
                    read.writeBytes(stream,
                            Math.min(readBytes, Math.min(read.writableBytes(), stream.readableBytes())));
                    for (var record = assembler.next(read); record != null; record = assembler.next(read)) {
                        records.add(Unpooled.copiedBuffer(record.bytes()));
                        record.bytes().release();
                        calls.giveBack(1);
                        bytes.giveBack(record.roomBytes());
                    }
                    assertThat(read.readableBytes()).as("bytes left unread").isZero();
                } finally {
                    read.release();
                }
            }
        } catch (XdrException _) {
            // The connection ends, after the records so far.
        }
        assembler.close();
        return records;
    }

    /** The whole records, up to one that is too large. */
    private static List<ByteBuf> recordsIn(ByteBuf stream) {
        List<ByteBuf> records = new ArrayList<>();
        ByteBuf record = Unpooled.buffer(0);
        while (stream.isReadable(Integer.BYTES)) {
            int mark = stream.readInt();
            int length = mark & Integer.MAX_VALUE;
            if (length > Math.min(stream.readableBytes(), RpcProgram.RECORD_BYTES - record.readableBytes())) {
                break;
            }
            record.writeBytes(stream, length);
            if (mark < 0) {
                records.add(record);
                record = Unpooled.buffer(0);
            }
        }
        return records;
    }

    /** A filler's bytes differ by place, and cannot be taken for a run of empty fragments. */
    private static ByteBuf expand(byte[] input) {
        ByteBuf stream = Unpooled.buffer();
        for (int at = 1; at < input.length && stream.readableBytes() < STREAM_BYTES; at++) {
            if (input[at] != FILLER || at + 1 == input.length) {
                stream.writeByte(input[at]);
                continue;
            }
            for (int left = Byte.toUnsignedInt(input[++at]) * 1024; left > 0; left -= Long.BYTES) {
                stream.writeLong(~left);
            }
        }
        return stream;
    }
}
