package io.skerry.nfs.v4.state;

import io.skerry.api.internal.FairShares;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import java.net.InetAddress;

/** One host's way to something of which the gateway has only so much. */
record Allowance(FairShares<InetAddress> ofGateway, InetAddress host) {
    /** Refuses with NOSPC. */
    void take(int amount) {
        if (!ofGateway.tryTake(host, amount)) {
            throw new NfsException(NfsStatus.NOSPC, "The gateway holds as much state as it may, or as this host may");
        }
    }

    void giveBack(int amount) {
        ofGateway.giveBack(host, amount);
    }
}
