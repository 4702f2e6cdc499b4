package io.skerry.server.raft;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets many callers share one question to other nodes. A caller gets the answer of a round that began after it arrived.
 * One round runs at a time, on the thread of the first caller that waited for it.
 */
final class Rounds {
    private final Supplier<Long> question;
    private final ReentrantLock lock = new ReentrantLock();
    private CompletableFuture<Long> running = CompletableFuture.completedFuture(0L);
    private @Nullable CompletableFuture<Long> next;

    /** The question must end within a bounded time. */
    Rounds(Supplier<Long> question) {
        this.question = question;
    }

    long join() {
        CompletableFuture<Long> round;
        CompletableFuture<Long> before = null;
        lock.lock();
        try {
            if (next == null) {
                next = new CompletableFuture<>();
                before = running;
            }
            round = next;
        } finally {
            lock.unlock();
        }
        if (before != null) {
            before.join();
            return run(round);
        }
        return round.join();
    }

    /** If the question throws, as when this thread is interrupted, the others get {@link Barrier#UNCONFIRMED}. */
    private long run(CompletableFuture<Long> round) {
        lock.lock();
        try {
            running = round;
            next = null;
        } finally {
            lock.unlock();
        }
        long answer = Barrier.UNCONFIRMED;
        try {
            answer = question.get();
            return answer;
        } finally {
            round.complete(answer);
        }
    }
}
