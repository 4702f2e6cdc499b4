package io.skerry.benchmarks.nfs;

import io.skerry.benchmarks.load.Payload;
import java.io.IOException;

/** A file over NFSv3, which is also how pNFS reaches a data server. */
final class Nfs3File implements Contents {
    private static final int PROGRAM = 100_003;
    private static final int READ = 6;
    private static final int WRITE = 7;
    private static final int COMMIT = 21;
    private static final int ATTRIBUTES_BYTES = 84;
    private static final int EARLIER_ATTRIBUTES_BYTES = 24;

    private final Rpc rpc;
    private final byte[] handle;

    Nfs3File(Rpc rpc, byte[] handle) {
        this.rpc = rpc;
        this.handle = handle;
    }

    /** Starts a call whose first argument is this file. */
    Rpc begin(int procedure) {
        return rpc.begin(PROGRAM, 3, procedure).putOpaque(handle);
    }

    @Override
    public Written write(Payload payload, int offset, int length, int stability) throws IOException {
        begin(WRITE).putLong(offset).putInt(length).putInt(stability).putData(payload, offset, length).call();
        requireChanged("WRITE");
        return new Written(rpc.getInt(), rpc.getInt(), rpc.getLong());
    }

    @Override
    public long commit() throws IOException {
        begin(COMMIT).putLong(0).putInt(0).call();
        requireChanged("COMMIT");
        return rpc.getLong();
    }

    @Override
    public int read(Payload payload, int offset, int length) throws IOException {
        begin(READ).putLong(offset).putInt(length).call();
        rpc.requireOk("READ");
        rpc.skipOptional(ATTRIBUTES_BYTES);
        rpc.skip(2 * Integer.BYTES); // the count, which comes again with the data, and whether the file ends
        return rpc.checkData(payload, offset);
    }

    private void requireChanged(String procedure) throws IOException {
        rpc.requireOk(procedure);
        rpc.skipOptional(EARLIER_ATTRIBUTES_BYTES);
        rpc.skipOptional(ATTRIBUTES_BYTES);
    }
}
