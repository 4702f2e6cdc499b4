package io.skerry.benchmarks.nfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.benchmarks.load.Payload;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ThreadLocalRandom;

/** ONC RPC with AUTH_SYS on one connection, a call at a time. One buffer holds the call, and then its reply. */
final class Rpc implements Closeable {
    /** The most that one READ or WRITE carries. */
    static final int DATA_BYTES = 1 << 20;
    /** Room for all else in a call or a reply. */
    static final int HEADER_BYTES = 4096;

    private static final int LAST_FRAGMENT = 1 << 31;
    private static final int CALL = 0;
    private static final int REPLY = 1;
    private static final int RPC_VERSION = 2;
    private static final int AUTH_NONE = 0;
    private static final int AUTH_SYS = 1;
    private static final int CREDENTIAL_BYTES = 20;

    private final SocketChannel socket;
    private final ByteBuffer buffer;
    private int xid = ThreadLocalRandom.current().nextInt();
    private int uid;
    private int gid;

    Rpc(InetSocketAddress server, int fileBytes) throws IOException {
        socket = SocketChannel.open(server).setOption(StandardSocketOptions.TCP_NODELAY, true);
        buffer = ByteBuffer.allocateDirect(HEADER_BYTES + Math.min(fileBytes, DATA_BYTES));
    }

    /** Calls are root's until this says otherwise. */
    void actAs(int user, int group) {
        uid = user;
        gid = group;
    }

    Rpc begin(int program, int version, int procedure) {
        buffer.clear().position(Integer.BYTES);
        putInt(++xid).putInt(CALL).putInt(RPC_VERSION).putInt(program).putInt(version).putInt(procedure);
        // No stamp, machine name or further groups.
        putInt(AUTH_SYS).putInt(CREDENTIAL_BYTES).putInt(0).putInt(0).putInt(uid).putInt(gid).putInt(0);
        return putInt(AUTH_NONE).putInt(0);
    }

    /** Sends the call, and reads its reply up to the results. */
    void call() throws IOException {
        buffer.putInt(0, LAST_FRAGMENT | (buffer.position() - Integer.BYTES)).flip();
        while (buffer.hasRemaining()) {
            socket.write(buffer);
        }
        buffer.clear();
        receive(Integer.BYTES);
        int length = buffer.getInt(0) ^ LAST_FRAGMENT;
        if (length < 0 || length > buffer.capacity() - Integer.BYTES) {
            throw new IOException("A reply came in fragments, or is longer than its call allows");
        }
        receive(Integer.BYTES + length);
        buffer.flip().position(Integer.BYTES);
        if (getInt() != xid || getInt() != REPLY) {
            throw new IOException("A message is not the reply to the call");
        }
        requireOk("Authentication");
        skip(Integer.BYTES);
        skip(getInt()); // the verifier
        requireOk("The call");
    }

    /** Takes a status. */
    void requireOk(String what) throws IOException {
        int status = getInt();
        if (status != 0) {
            throw new IOException(what + " failed with status " + status);
        }
    }

    Rpc putInt(int value) {
        buffer.putInt(value);
        return this;
    }

    Rpc putLong(long value) {
        buffer.putLong(value);
        return this;
    }

    Rpc putBoolean(boolean value) {
        return putInt(value ? 1 : 0);
    }

    Rpc putFixed(byte[] bytes) {
        buffer.put(bytes);
        return pad();
    }

    Rpc putOpaque(byte[] bytes) {
        return putInt(bytes.length).putFixed(bytes);
    }

    Rpc putString(String text) {
        return putOpaque(text.getBytes(UTF_8));
    }

    Rpc putData(Payload payload, int offset, int length) {
        payload.fill(offset, length, buffer.putInt(length));
        return pad();
    }

    int position() {
        return buffer.position();
    }

    void setInt(int position, int value) {
        buffer.putInt(position, value);
    }

    int getInt() {
        return buffer.getInt();
    }

    long getLong() {
        return buffer.getLong();
    }

    boolean getBoolean() {
        return getInt() != 0;
    }

    byte[] getFixed(int length) {
        byte[] bytes = new byte[length];
        buffer.get(buffer.position(), bytes);
        skip(length);
        return bytes;
    }

    byte[] getOpaque() {
        return getFixed(getInt());
    }

    String getString() {
        return new String(getOpaque(), UTF_8);
    }

    /** Checks the bytes that end a reply where they lie, and returns how many they are. */
    int checkData(Payload payload, int offset) throws IOException {
        int length = getInt();
        payload.check(offset, length, buffer);
        return length;
    }

    /** Skips their padding too. */
    void skip(int bytes) {
        buffer.position(buffer.position() + Math.ceilDiv(bytes, Integer.BYTES) * Integer.BYTES);
    }

    /** Skips a boolean, and the bytes that follow if it is true. */
    void skipOptional(int bytes) {
        skip(getBoolean() ? bytes : 0);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private Rpc pad() {
        while (buffer.position() % Integer.BYTES != 0) {
            buffer.put((byte) 0);
        }
        return this;
    }

    private void receive(int bytes) throws IOException {
        while (buffer.position() < bytes) {
            if (socket.read(buffer) < 0) {
                throw new EOFException("The server closed the connection");
            }
        }
    }
}
