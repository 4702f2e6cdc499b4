package io.skerry.benchmarks.nfs;

import java.io.Closeable;
import java.io.IOException;

/** Builds the compounds of one connection, sends them, and steps through their results. */
final class Compounds implements Closeable {
    static final int SESSION_ID_BYTES = 16;
    static final int STATEID_BYTES = 16;

    private static final int PROGRAM = 100_003;
    private static final int COMPOUND = 1;
    private static final int MINOR_VERSION = 1;

    private final Rpc rpc;
    private final byte[] sessionId;
    private final SlotTable slots;
    private int countPosition;
    private int count;
    private int sequencePosition;

    Compounds(Rpc rpc, byte[] sessionId, SlotTable slots) {
        this.rpc = rpc;
        this.sessionId = sessionId;
        this.slots = slots;
    }

    /** Starts a compound of one operation, which needs no session. */
    static Rpc beginFirst(Rpc rpc, Operation operation) {
        return rpc.begin(PROGRAM, 4, COMPOUND).putString("").putInt(MINOR_VERSION).putInt(1).putInt(operation.code);
    }

    /** Sends a compound, and reads its reply up to the result of its first operation. */
    static void sendFirst(Rpc rpc, Operation operation) throws IOException {
        rpc.call();
        rpc.skip(Integer.BYTES); // the status, which the last result repeats
        rpc.skip(rpc.getInt()); // the tag
        if (rpc.getInt() == 0) {
            throw new IOException("The server ran no operation: it may not speak NFSv4.1");
        }
        requireResult(rpc, operation);
    }

    /** The server must keep the reply to a compound that may not run twice. */
    void begin(boolean keepReply) {
        countPosition = beginFirst(rpc, Operation.SEQUENCE).position() - 2 * Integer.BYTES;
        count = 1;
        sequencePosition = rpc.putFixed(sessionId).position();
        rpc.putInt(0).putInt(0).putInt(0).putBoolean(keepReply);
    }

    /** Starts a compound about a file. */
    void beginAt(byte[] handle, boolean keepReply) {
        begin(keepReply);
        add(Operation.PUTFH).putOpaque(handle);
    }

    /** Sends what {@link #beginAt} started. */
    void sendAt() throws IOException {
        send();
        result(Operation.PUTFH);
    }

    /** The caller adds the arguments. */
    Rpc add(Operation operation) {
        rpc.setInt(countPosition, ++count);
        return rpc.putInt(operation.code);
    }

    /** Holds a slot only for the round trip. */
    void send() throws IOException {
        SlotTable.Slot slot = slots.take();
        int target = slot.highest();
        try {
            rpc.setInt(sequencePosition, slot.sequence());
            rpc.setInt(sequencePosition + Integer.BYTES, slot.number());
            rpc.setInt(sequencePosition + 2 * Integer.BYTES, slot.highest());
            sendFirst(rpc, Operation.SEQUENCE);
            rpc.skip(SESSION_ID_BYTES);
            if (rpc.getInt() != slot.sequence() || rpc.getInt() != slot.number()) {
                throw new IOException("A reply names another slot or sequence than its request");
            }
            int highestAccepted = rpc.getInt();
            target = Math.min(highestAccepted, rpc.getInt());
            rpc.skip(Integer.BYTES); // flags, which complain that there is no back channel
        } finally {
            slots.release(slot, target);
        }
    }

    /** Fails unless the next result is a success of this operation. The caller takes all that follows in it. */
    Rpc result(Operation operation) throws IOException {
        requireResult(rpc, operation);
        return rpc;
    }

    @Override
    public void close() throws IOException {
        rpc.close();
    }

    private static void requireResult(Rpc rpc, Operation operation) throws IOException {
        if (rpc.getInt() != operation.code) {
            throw new IOException("The next result is not that of " + operation);
        }
        rpc.requireOk(operation.name());
    }
}
