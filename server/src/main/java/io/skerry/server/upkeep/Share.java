package io.skerry.server.upkeep;

import io.skerry.server.cluster.ClientLoad;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * How much of the machine one worker's jobs take. With no clients they take all that they can. Beside a heavy load they
 * take small steps, since a request may have to wait for a whole one, and rest after each. Beside a light load, or if they
 * are urgent, they take whole steps for half of the time.
 */
final class Share {
    private static final int SMALL_STEPS_IN_A_WHOLE = 8;

    private final Supplier<ClientLoad> load;
    private final int restsPerStep;
    private final BooleanSupplier isUrgent;

    /** @param restsPerStep how many times as long as a step took to rest after it, beside a heavy load */
    Share(Supplier<ClientLoad> load, int restsPerStep, BooleanSupplier isUrgent) {
        this.load = load;
        this.restsPerStep = restsPerStep;
        this.isUrgent = isUrgent;
    }

    /** How many items or bytes the next step may take, if a whole one takes so many. */
    int stepOf(int whole) {
        return givesWay() ? Math.ceilDiv(whole, SMALL_STEPS_IN_A_WHOLE) : whole;
    }

    long restAfter(long workedNanos) {
        if (load.get() == ClientLoad.NONE) {
            return 0;
        }
        return givesWay() ? restsPerStep * workedNanos : workedNanos;
    }

    private boolean givesWay() {
        return load.get() == ClientLoad.HEAVY && !isUrgent.getAsBoolean();
    }
}
