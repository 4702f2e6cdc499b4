package io.skerry.benchmarks.experiment;

import io.skerry.benchmarks.load.Payload;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;

/** Times short calls, one after another. */
final class Stopwatch {
    private static final int FLOOR_NAMES = 20_000;
    private static final int FLOOR_SORTS = 50;

    private Stopwatch() {}

    /** The median of so many calls, after as many that warm up. Each gets a number of its own, from 0. */
    static double medianMillis(int calls, IntConsumer call) {
        long[] nanos = new long[2 * calls];
        for (int number = 0; number < nanos.length; number++) {
            long start = System.nanoTime();
            call.accept(number);
            nanos[number] = System.nanoTime() - start;
        }
        Arrays.sort(nanos, calls, nanos.length);
        return nanos[calls + calls / 2] / 1e6;
    }

    /** The time of a fixed task that has nothing to do with Skerry, which shows how the machine itself drifts. */
    static double floorMillis() {
        String[] names = LongStream.range(0, FLOOR_NAMES).mapToObj(id -> new Payload(id, 0).name())
                .toArray(String[]::new);
        return medianMillis(FLOOR_SORTS, _ -> Arrays.sort(names.clone()));
    }
}
