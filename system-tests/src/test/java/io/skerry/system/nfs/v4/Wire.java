package io.skerry.system.nfs.v4;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.state.SessionId;
import io.skerry.nfs.v4.state.Stateid;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A connection that makes one call at a time to the NFS program. */
public final class Wire implements AutoCloseable {
    private static final int NFS = 100_003;
    private static final int LAST_FRAGMENT = 1 << 31;
    private static final int PATIENCE_MILLIS = 60_000;

    private final Socket socket = new Socket();
    /** As in a real client, or a new connection's calls would pass for those of the last one, sent again. */
    private int xid = ThreadLocalRandom.current().nextInt();

    public Wire(InetSocketAddress server) {
        this(server, "127.0.0.1");
    }

    public Wire(InetSocketAddress server, String from) {
        try {
            socket.bind(new InetSocketAddress(from, 0));
            socket.connect(server);
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.setTcpNoDelay(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] encode(Consumer<XdrWriter> content) {
        XdrWriter out = new XdrWriter(Unpooled.buffer());
        content.accept(out);
        return out.copyFrom(0);
    }

    /** Returns the results of a call that was accepted. */
    XdrReader call(int version, int procedure, int uid, byte[] arguments) {
        byte[] credential = encode(out -> out.writeInt(0).writeString("test").writeInt(uid).writeInt(uid).writeInt(0));
        byte[] record = encode(out -> out.writeInt(++xid).writeInt(0).writeInt(2).writeInt(NFS).writeInt(version)
                .writeInt(procedure).writeInt(1).writeOpaque(credential).writeLong(0).writeFixed(arguments));
        write(record);
        XdrReader reply = read();
        assertThat(IntStream.generate(reply::readInt).limit(6)).as("the RPC header").containsExactly(xid, 1, 0, 0, 0,
                0);
        return reply;
    }

    /** Waits for the server to recall a file's layout, answers with a status, and returns the stateid. */
    Stateid answerRecall(SessionId session, int sequence, byte[] handle, NfsStatus status) {
        XdrReader call = read();
        int callXid = call.readInt();
        byte[] expected = encode(out -> {
            IntStream.of(0, 2, Op.CALLBACK_PROGRAM, 1, 1, 0, 0, 0, 0).forEach(out::writeInt); // RPC, with AUTH_NONE
            session.write(out.writeString("").writeInt(2).writeInt(0).writeInt(2).writeInt(11)); // CB_SEQUENCE
            IntStream.of(sequence, 0, 0, 0, 0, 5, Op.FLEX_FILES, 3, 1, 1).forEach(out::writeInt); // CB_LAYOUTRECALL
            out.writeOpaque(handle).writeLong(0).writeLong(Op.ALL);
        });
        assertThat(call.readFixed(expected.length)).isEqualTo(expected);
        write(encode(out -> {
            IntStream.of(callXid, 1, 0, 0, 0, 0, status.code(), 0, 2, 11, 0).forEach(out::writeInt);
            session.write(out);
            IntStream.of(sequence, 0, 0, 0, 5, status.code()).forEach(out::writeInt);
        }));
        return Stateid.read(call);
    }

    /** Returns the results of a compound from its status on. */
    XdrReader compound(int minorVersion, int uid, int count, byte[] operations) {
        return call(4, 1, uid,
                encode(out -> out.writeString("").writeInt(minorVersion).writeInt(count).writeFixed(operations)));
    }

    public Answer send(int minorVersion, int uid, List<Op<?>> operations) {
        return Answer.read(compound(minorVersion, uid, operations.size(), Op.encode(operations)), operations);
    }

    /** Version 3's stable WRITE, as a data server gets it. */
    public NfsStatus writeStably(byte[] handle, String text) {
        return Answer.statusOf(call(3, 7, 0, encode(out -> out.writeOpaque(handle).writeLong(0).writeInt(text.length())
                .writeInt(2).writeString(text))).readInt());
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(byte[] record) {
        try {
            socket.getOutputStream()
                    .write(encode(out -> out.writeInt(LAST_FRAGMENT | record.length).writeFixed(record)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private XdrReader read() {
        try {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            return new XdrReader(Unpooled.wrappedBuffer(in.readNBytes(in.readInt() & ~LAST_FRAGMENT)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
