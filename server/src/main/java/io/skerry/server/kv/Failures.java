package io.skerry.server.kv;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.platform.Shortage;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** What RocksDB's failures mean. */
final class Failures {
    private Failures() {}

    static StoreException refusalOf(RocksDBException e) {
        return is(e, Status.Code.Corruption)
                ? new StoreException(Refusal.DAMAGED, "The database is damaged: " + e.getMessage(), e)
                : new StoreException(Refusal.UNAVAILABLE, "The database failed: " + e.getMessage(), e);
    }

    static boolean isOutOfSpace(RocksDBException e) {
        return e.getStatus() != null && e.getStatus().getSubCode() == Status.SubCode.NoSpace;
    }

    /** Whether its files are damaged, or their disk fails. */
    static boolean showsDamage(RocksDBException e) {
        return is(e, Status.Code.Corruption)
                || (is(e, Status.Code.IOError) && !isOutOfSpace(e) && !Shortage.isNamedBy(e));
    }

    private static boolean is(RocksDBException e, Status.Code code) {
        return e.getStatus() != null && e.getStatus().getCode() == code;
    }
}
