package io.skerry.server.disk;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Makes a virtual thread's file call on a platform thread. There is one carrier for each core, so a few calls that wait
 * for a disk would otherwise hold up all of the node's requests.
 */
final class Aside {
    private static final Executor THREADS = new ThreadPoolExecutor(0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS,
            new SynchronousQueue<>(), Thread.ofPlatform().name("skerry-file").daemon().factory());

    @FunctionalInterface
    interface Call {
        void run() throws IOException;
    }

    private Aside() {}

    /** Ignores interrupts. */
    static void run(Call call) throws IOException {
        Optional<IOException> failure;
        try {
            failure = CompletableFuture.supplyAsync(() -> failureOf(call), THREADS).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private static Optional<IOException> failureOf(Call call) {
        try {
            call.run();
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e);
        }
    }
}
