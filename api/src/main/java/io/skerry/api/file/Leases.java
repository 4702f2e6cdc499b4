package io.skerry.api.file;

import java.time.Duration;
import java.util.function.LongPredicate;

/** The replicated records of the clients that hold file state. */
public interface Leases {
    /**
     * Records a client, durably. It takes over that client's earlier lease of the same incarnation, if that was held
     * through this node or the client has presented its id here: one client may well use two nodes at once. The
     * client's leases of other incarnations on this node end. Refuses with BUSY past {@link FileLimits#LEASES}, or its
     * tenant's share of them.
     *
     * @param id random, and not 0
     * @param incarnation changes when the client restarts
     * @param presented whether a lease's id has lately been shown to this node, which did not know it
     */
    Lease begin(long id, byte[] client, long incarnation, Duration term, LongPredicate presented);
}
