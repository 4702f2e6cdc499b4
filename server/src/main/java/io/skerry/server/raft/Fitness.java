package io.skerry.server.raft;

import io.skerry.server.disk.Stalls;
import java.util.function.BooleanSupplier;

/** Whether this node's disks let it lead without holding a group up. From memory. */
final class Fitness {
    private final Ballast ballast;
    private final Stalls stalls = new Stalls();
    private volatile BooleanSupplier hindered = () -> false;

    Fitness(Ballast ballast) {
        this.ballast = ballast;
    }

    /** Those of the metadata's disk. */
    Stalls stalls() {
        return stalls;
    }

    void avoidLeadingWhile(BooleanSupplier condition) {
        hindered = condition;
    }

    boolean mayLead() {
        return !stalls.isSlow() && !ballast.wasFull() && !hindered.getAsBoolean();
    }
}
