package io.skerry.api.internal;

import java.util.HashMap;
import java.util.Map;

/**
 * Divides something scarce so that no owner can keep the others from it. An owner gets more only while it has less than
 * three times what is still free: alone it can take three quarters, and the next one three quarters of the rest. Safe
 * for many threads.
 */
public final class FairShares<K> {
    private final int capacity;
    private final Map<K, Integer> byOwner = new HashMap<>();
    private int used;

    public FairShares(int capacity) {
        this.capacity = capacity;
    }

    /** The rule, for what is counted elsewhere. */
    public static boolean allowsMore(long own, long free) {
        return own < 3 * free;
    }

    public synchronized boolean tryTake(K owner, int amount) {
        if (amount > capacity - used || !allowsMore(byOwner.getOrDefault(owner, 0), capacity - used)) {
            return false;
        }
        byOwner.merge(owner, amount, Integer::sum);
        used += amount;
        return true;
    }

    public synchronized void giveBack(K owner, int amount) {
        byOwner.computeIfPresent(owner, (same, own) -> own == amount ? null : own - amount);
        used -= amount;
    }

    public synchronized int used() {
        return used;
    }
}
