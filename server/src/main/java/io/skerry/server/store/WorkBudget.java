package io.skerry.server.store;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/**
 * Bounds the work in a log entry, which the log itself limits only in bytes and commands. An entry takes only commands
 * whose callers are waiting, so it is enough to bound those. Heavy commands thus queue here, and not ahead of light ones.
 */
final class WorkBudget {
    /** The most that the heavy commands under way weigh together. The heaviest single command fits. */
    static final int WEIGHT = 16_384;

    /** Up to this weight a command is not counted: an entry's limit on commands bounds these well enough. */
    private static final int LIGHT = 16;
    private static final Duration WAIT = Duration.ofSeconds(20);

    private final Semaphore free = new Semaphore(WEIGHT, true);

    void take(int weight) {
        try {
            if (weight > LIGHT && !free.tryAcquire(weight, WAIT.toNanos(), TimeUnit.NANOSECONDS)) {
                throw new StoreException(Refusal.BUSY, "Too many large changes are under way: try again later");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException(Refusal.UNAVAILABLE, "The wait for the metadata log was interrupted", e);
        }
    }

    void give(int weight) {
        if (weight > LIGHT) {
            free.release(weight);
        }
    }

    /** Cuts a list, in order, into runs that keep within a count and a weight. */
    static <T> List<List<T>> split(List<T> items, int maxCount, ToIntFunction<T> scale, int maxWeight) {
        List<List<T>> runs = new ArrayList<>();
        int runWeight = 0;
        for (T item : items) {
            int weight = scale.applyAsInt(item);
            if (runs.isEmpty() || runs.getLast().size() == maxCount || runWeight + weight > maxWeight) {
                runs.add(new ArrayList<>());
                runWeight = 0;
            }
            runs.getLast().add(item);
            runWeight += weight;
        }
        return runs;
    }
}
