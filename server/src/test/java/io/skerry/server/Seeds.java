package io.skerry.server;

import java.util.Random;

/** Seeds for random tests. Run with {@code -Dseed=N} to replay one. */
public final class Seeds {
    private Seeds() {}

    public static long next(String test) {
        long seed = Long.getLong("seed", new Random().nextLong());
        System.out.println(test + ": -Dseed=" + seed);
        return seed;
    }
}
