package io.skerry.server.pieces;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns what goes wrong in waiting for pieces into refusals. */
final class Failures {
    private Failures() {}

    static StoreException refusalOf(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return cause instanceof StoreException refusal
                ? refusal
                : new StoreException(Refusal.UNAVAILABLE, "A call for a piece failed: " + cause, failure);
    }

    /** Null if nothing came in time. */
    static <T> @Nullable T poll(BlockingQueue<T> queue, long nanos) {
        try {
            return queue.poll(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException(Refusal.UNAVAILABLE, "The wait for a piece was interrupted", e);
        }
    }
}
