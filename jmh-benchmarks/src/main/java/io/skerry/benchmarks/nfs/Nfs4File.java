package io.skerry.benchmarks.nfs;

import io.skerry.benchmarks.load.Payload;
import java.io.IOException;

/** An open file's bytes, at the server that opened it. */
record Nfs4File(Compounds compounds, Open open) implements Contents {
    @Override
    public Written write(Payload payload, int offset, int length, int stability) throws IOException {
        compounds.beginAt(open.handle(), true);
        compounds.add(Operation.WRITE).putFixed(open.stateid()).putLong(offset).putInt(stability)
                .putData(payload, offset, length);
        compounds.sendAt();
        Rpc result = compounds.result(Operation.WRITE);
        return new Written(result.getInt(), result.getInt(), result.getLong());
    }

    @Override
    public long commit() throws IOException {
        compounds.beginAt(open.handle(), true);
        compounds.add(Operation.COMMIT).putLong(0).putInt(0);
        compounds.sendAt();
        return compounds.result(Operation.COMMIT).getLong();
    }

    @Override
    public int read(Payload payload, int offset, int length) throws IOException {
        compounds.beginAt(open.handle(), false);
        compounds.add(Operation.READ).putFixed(open.stateid()).putLong(offset).putInt(length);
        compounds.sendAt();
        Rpc result = compounds.result(Operation.READ);
        result.skip(Integer.BYTES); // whether the file ends
        return result.checkData(payload, offset);
    }
}
