package io.skerry.benchmarks.nfs;

import java.io.IOException;

/** An open file with a flex files layout that covers all of it, on one data server. */
public final class Layout {
    static final int FLEX_FILES = 4;

    private static final int READ = 1;
    private static final int READ_WRITE = 2;
    private static final int ANY_MODE = 3;
    private static final int RETURN_FILE = 1;
    private static final long WHOLE_FILE = -1;
    private static final int DEVICE_ID_BYTES = 16;
    private static final int MOST_BYTES = 1024;

    private final Open open;
    private final byte[] stateid;
    private final byte[] deviceId;
    private final byte[] dataHandle;
    private final int uid;
    private final int gid;

    /** Takes the result of LAYOUTGET, which must be the last of its compound. */
    Layout(Open open, Rpc result) throws IOException {
        this.open = open;
        result.skip(Integer.BYTES); // whether it goes back at the close, as this client's always does
        stateid = result.getFixed(Compounds.STATEID_BYTES);
        require(result.getInt() == 1 && result.getLong() == 0 && result.getLong() == WHOLE_FILE,
                "is not for all bytes");
        result.skip(Integer.BYTES); // its mode, which is at least what was asked for
        require(result.getInt() == FLEX_FILES, "is of another type");
        result.skip(Integer.BYTES + Long.BYTES); // the length of the body, and of a stripe
        require(result.getInt() == 1, "has mirrors");
        require(result.getInt() == 1, "has stripes");
        deviceId = result.getFixed(DEVICE_ID_BYTES);
        result.skip(Integer.BYTES + Compounds.STATEID_BYTES); // the efficiency, and a stateid that NFSv3 cannot carry
        require(result.getInt() == 1, "has several handles");
        dataHandle = result.getOpaque();
        uid = Integer.parseUnsignedInt(result.getString());
        gid = Integer.parseUnsignedInt(result.getString());
    }

    /** Follows an OPEN in its compound, and names that open by the special stateid for the current one. */
    static void addGet(Compounds compounds, boolean writes) {
        compounds.add(Operation.LAYOUTGET).putBoolean(false).putInt(FLEX_FILES).putInt(writes ? READ_WRITE : READ)
                .putLong(0).putLong(WHOLE_FILE).putLong(0).putInt(1).putInt(0).putLong(0).putInt(MOST_BYTES);
    }

    byte[] deviceId() {
        return deviceId;
    }

    Contents contentsAt(Rpc dataServer) {
        dataServer.actAs(uid, gid);
        return new Nfs3File(dataServer, dataHandle);
    }

    /** Tells the metadata server how far the file was written. */
    void commit(Compounds compounds, int size) throws IOException {
        compounds.beginAt(open.handle(), true);
        // No reclaim, the last byte, no time, and an empty body.
        compounds.add(Operation.LAYOUTCOMMIT).putLong(0).putLong(size).putBoolean(false).putFixed(stateid)
                .putBoolean(true).putLong(size - 1L).putBoolean(false).putInt(FLEX_FILES).putInt(0);
        compounds.sendAt();
        compounds.result(Operation.LAYOUTCOMMIT);
    }

    void returnAndClose(Compounds compounds) throws IOException {
        compounds.beginAt(open.handle(), true);
        // The body is two empty lists, of errors and of statistics.
        compounds.add(Operation.LAYOUTRETURN).putBoolean(false).putInt(FLEX_FILES).putInt(ANY_MODE).putInt(RETURN_FILE)
                .putLong(0).putLong(WHOLE_FILE).putFixed(stateid).putInt(2 * Integer.BYTES).putInt(0).putInt(0);
        open.addClose(compounds);
        compounds.sendAt();
        compounds.result(Operation.LAYOUTRETURN).skipOptional(Compounds.STATEID_BYTES);
        compounds.result(Operation.CLOSE);
    }

    private static void require(boolean usable, String otherwise) throws IOException {
        if (!usable) {
            throw new IOException("The layout " + otherwise);
        }
    }
}
