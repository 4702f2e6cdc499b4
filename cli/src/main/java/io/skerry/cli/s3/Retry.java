package io.skerry.cli.s3;

import io.skerry.api.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Repeats a step that is safe to do twice, for some seconds, while its failure is one that may pass. */
public final class Retry {
    private static final int ATTEMPTS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

    public interface Step<T> {
        T run() throws IOException;
    }

    private Retry() {}

    public static <T> T of(Step<T> step) throws IOException {
        Duration pause = FIRST_PAUSE;
        for (int attempt = 1;; attempt++) {
            try {
                return step.run();
            } catch (IOException | StoreException e) {
                if (attempt == ATTEMPTS || !mayPass(e)) {
                    throw e;
                }
            }
            LockSupport.parkNanos(pause.toNanos());
            pause = pause.multipliedBy(3);
        }
    }

    private static boolean mayPass(Exception failure) {
        return switch (failure) {
            case S3Exception refused -> refused.mayPass();
            case StoreException refused -> refused.refusal().isTransient();
            default -> failure instanceof UnreachableException;
        };
    }
}
