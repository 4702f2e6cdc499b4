package io.skerry.server.fabric;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Hands items from any thread to the event loop in batches, so that many share one wake-up and one flush. */
final class Mailbox<T> {
    /** Senders cannot keep the loop from its sockets, or the first item from its flush. */
    private static final int BATCH = 256;

    private final Queue<T> items = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean due = new AtomicBoolean();
    private final Runnable deliver = this::deliver;
    private final Network network;
    private final Consumer<T> each;
    private final Runnable afterBatch;
    private final Consumer<T> undeliverable;

    /** @param undeliverable gets, on any thread, what is posted after the loop has stopped */
    Mailbox(Network network, Consumer<T> each, Runnable afterBatch, Consumer<T> undeliverable) {
        this.network = network;
        this.each = each;
        this.afterBatch = afterBatch;
        this.undeliverable = undeliverable;
    }

    void post(T item) {
        items.add(item);
        wake();
    }

    private void wake() {
        if (due.compareAndSet(false, true) && !network.run(deliver)) {
            due.set(false);
            for (T item = items.poll(); item != null; item = items.poll()) {
                undeliverable.accept(item);
            }
        }
    }

    private void deliver() {
        for (int i = 0; i < BATCH; i++) {
            T item = items.poll();
            if (item == null) {
                break;
            }
            each.accept(item);
        }
        afterBatch.run();
        due.set(false);
        if (!items.isEmpty()) {
            wake();
        }
    }
}
