package io.skerry.cli;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import javax.management.NotificationEmitter;

/**
 * Keeps the heap near what is in use. Its limit has room for all of a node's budgets at once, and the serial collector
 * would fill that with garbage before it first collected the old generation.
 */
final class LeanHeap {
    private static final long LEAST_THRESHOLD_BYTES = 224 << 20;

    private final MemoryPoolMXBean old;

    private LeanHeap(MemoryPoolMXBean old) {
        this.old = old;
    }

    /** Does nothing under another collector. */
    static void keep() {
        ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Tenured Gen"))
                .map(LeanHeap::new).forEach(LeanHeap::listen);
    }

    private void listen() {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((_, _) -> afterCollection(), null, null);
        }
    }

    private synchronized void afterCollection() {
        // Whoever began the last full collection: after an overload, the JVM may reach its limit before this threshold.
        long survivedBytes = old.getCollectionUsage().getUsed();
        if (old.getUsage().getUsed() > Math.max(LEAST_THRESHOLD_BYTES, survivedBytes * 3 / 2)) {
            System.gc();
        }
    }
}
