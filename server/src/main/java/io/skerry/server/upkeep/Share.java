package io.skerry.server.upkeep;

import java.util.function.BooleanSupplier;

/**
 * How much of the machine one worker's jobs take. With no clients they take all that they can. Beside clients they take
 * small steps, since a request may have to wait for a whole one, and rest after each. Urgent work takes whole steps, for
 * half of the time.
 */
final class Share {
    private static final int SMALL_STEPS_IN_A_WHOLE = 8;

    private final BooleanSupplier hasClients;
    private final int restsPerStep;
    private final BooleanSupplier isUrgent;

    /** @param restsPerStep how many times as long as a step took to rest after it, beside clients */
    Share(BooleanSupplier hasClients, int restsPerStep, BooleanSupplier isUrgent) {
        this.hasClients = hasClients;
        this.restsPerStep = restsPerStep;
        this.isUrgent = isUrgent;
    }

    /** How many items or bytes the next step may take, if a whole one takes so many. */
    int stepOf(int whole) {
        return hasClients.getAsBoolean() && !isUrgent.getAsBoolean()
                ? Math.ceilDiv(whole, SMALL_STEPS_IN_A_WHOLE)
                : whole;
    }

    long restAfter(long workedNanos) {
        if (!hasClients.getAsBoolean()) {
            return 0;
        }
        return isUrgent.getAsBoolean() ? workedNanos : restsPerStep * workedNanos;
    }
}
