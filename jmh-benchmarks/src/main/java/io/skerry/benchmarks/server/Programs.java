package io.skerry.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Runs other programs, and waits for things. */
public final class Programs {
    /** Long enough for a launcher that builds Skerry first. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final Duration POLL = Duration.ofMillis(50);

    public interface Condition {
        boolean holds() throws IOException;
    }

    private Programs() {}

    /** Returns its output, and passes its errors on. */
    public static String run(Object... command) throws IOException {
        List<String> words = Stream.of(command).map(Object::toString).toList();
        Process process = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try (InputStream out = process.getInputStream()) {
            String output = new String(out.readAllBytes(), UTF_8);
            int status = process.onExit().join().exitValue();
            if (status != 0) {
                throw new IOException(String.join(" ", words) + " ended with status " + status);
            }
            return output;
        }
    }

    public static void await(String what, Condition condition) throws IOException {
        long startNanos = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
                throw new IOException("Waited " + PATIENCE.toMinutes() + " minutes for " + what);
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
