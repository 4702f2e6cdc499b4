package io.skerry.system.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import java.io.Closeable;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A class named {@code *Fuzz}, which lives among the tests of its parser's package. No module sees another's tests, so
 * it is known by two public methods of an instance:
 * <ul>
 * <li>{@code List<byte[]> seeds()} gives valid inputs, made by the real encoders;
 * <li>{@code boolean accepts(byte[])} returns false for the parser's documented refusal. Anything that it throws is a
 * finding.
 * </ul>
 * One whose constructor takes a {@link Path} gets an empty folder. One that is {@link Closeable} is closed at the end.
 */
final class Part implements AutoCloseable {
    /** Room for a few buffers of the largest size that a protocol allows. */
    private static final long ALLOCATED_BYTES = 12 << 20;
    /** Mostly for Jazzer's hooks, which copy each string that is compared. */
    private static final long ALLOCATED_BYTES_PER_BYTE = 4 << 10;
    private static final Duration CPU_TIME = Duration.ofSeconds(1);
    private static final int ATTEMPTS = 3;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Object parser;
    private final MethodHandle accepts;
    private long inputs;
    private long accepted;
    private long spentNanos;

    Part(String className) throws ReflectiveOperationException, IOException {
        Constructor<?> maker = Class.forName(className).getConstructors()[0];
        parser = maker.getParameterCount() == 0
                ? maker.newInstance()
                : maker.newInstance(Files.createDirectory(Path.of(System.getProperty("skerry.scratch"), className)));
        accepts = MethodHandles.publicLookup().bind(parser, "accepts",
                MethodType.methodType(boolean.class, byte[].class));
    }

    /** A seed that is refused would leave the fuzzer outside its parser, with nothing to show for it. */
    List<byte[]> seeds() throws Throwable {
        List<byte[]> seeds = ((List<?>) parser.getClass().getMethod("seeds").invoke(parser)).stream()
                .map(byte[].class::cast).toList();
        for (byte[] seed : seeds) {
            if (!(boolean) accepts.invokeExact(seed.clone())) {
                throw new AssertionError(name() + " refuses its seed " + seeds.indexOf(seed) + ": "
                        + new String(seed, 0, Math.min(seed.length, 200), UTF_8).replaceAll("\\P{Print}", "."));
            }
        }
        return seeds;
    }

    /** An input that costs too much is tried again, because a new path also pays for loading its classes. */
    void run(byte[] input) throws Throwable {
        inputs++;
        for (int attempt = 1;; attempt++) {
            long bytes = THREADS.getCurrentThreadAllocatedBytes();
            long nanos = THREADS.getCurrentThreadCpuTime();
            long startNanos = System.nanoTime();
            boolean taken = (boolean) accepts.invokeExact(input.clone());
            spentNanos += System.nanoTime() - startNanos;
            bytes = THREADS.getCurrentThreadAllocatedBytes() - bytes;
            nanos = THREADS.getCurrentThreadCpuTime() - nanos;
            if (bytes <= ALLOCATED_BYTES + ALLOCATED_BYTES_PER_BYTE * input.length && nanos <= CPU_TIME.toNanos()) {
                accepted += taken ? 1 : 0;
                return;
            }
            if (attempt == ATTEMPTS) {
                throw new AssertionError(name() + " spent " + bytes + " bytes and " + Duration.ofNanos(nanos)
                        + " on an input of " + input.length + " bytes");
            }
        }
    }

    long inputs() {
        return inputs;
    }

    long spentNanos() {
        return spentNanos;
    }

    String summary() {
        return name() + " accepted " + accepted + " of " + inputs;
    }

    @Override
    public void close() throws IOException {
        if (parser instanceof Closeable open) {
            open.close();
        }
    }

    private String name() {
        return parser.getClass().getSimpleName();
    }
}
