package io.skerry.benchmarks.nfs;

import java.io.IOException;

/** A file that is open over NFSv4.1. Any connection of the session may use it. */
public final class Open {
    private static final int READ_ACCESS = 1;
    private static final int WRITE_ACCESS = 2;
    private static final int WANT_NO_DELEGATION = 0x400;
    private static final int GUARDED = 1;
    private static final int CLAIM_NULL = 0;
    /** A bitmap of two words that names the mode, attribute 33. */
    private static final long MODE_BITMAP = 2;
    private static final int CHANGE_AND_FLAGS_BYTES = 24;
    private static final int NO_DELEGATION = 0;
    private static final int NO_DELEGATION_WITH_REASON = 3;
    private static final int CONTENTION = 1;
    private static final int RESOURCE = 2;

    private final byte[] stateid;
    private final byte[] handle;

    private Open(byte[] stateid, byte[] handle) {
        this.stateid = stateid;
        this.handle = handle;
    }

    /** Starts a compound that makes a file in the export's root for writing, or else opens one for reading. */
    static void begin(Compounds compounds, Session session, int owner, String name, boolean create) {
        compounds.beginAt(session.root(), true);
        Rpc arguments = compounds.add(Operation.OPEN).putInt(0)
                .putInt((create ? WRITE_ACCESS : READ_ACCESS) | WANT_NO_DELEGATION).putInt(0)
                .putLong(session.clientId()).putInt(Integer.BYTES).putInt(owner).putBoolean(create);
        if (create) {
            arguments.putInt(GUARDED).putInt(2).putLong(MODE_BITMAP).putInt(Integer.BYTES).putInt(0644);
        }
        arguments.putInt(CLAIM_NULL).putString(name);
        compounds.add(Operation.GETFH);
    }

    /** Sends what {@link #begin} started, and leaves the results of any further operations. */
    static Open send(Compounds compounds) throws IOException {
        compounds.sendAt();
        Rpc result = compounds.result(Operation.OPEN);
        byte[] stateid = result.getFixed(Compounds.STATEID_BYTES);
        result.skip(CHANGE_AND_FLAGS_BYTES);
        result.skip(result.getInt() * Integer.BYTES); // the attributes that were set
        int delegation = result.getInt();
        if (delegation == NO_DELEGATION_WITH_REASON) {
            int reason = result.getInt();
            result.skip(reason == CONTENTION || reason == RESOURCE ? Integer.BYTES : 0);
        } else if (delegation != NO_DELEGATION) {
            throw new IOException("The server granted a delegation that was not wanted");
        }
        return new Open(stateid, compounds.result(Operation.GETFH).getOpaque());
    }

    byte[] handle() {
        return handle;
    }

    byte[] stateid() {
        return stateid;
    }

    void addClose(Compounds compounds) {
        compounds.add(Operation.CLOSE).putInt(0).putFixed(stateid);
    }
}
