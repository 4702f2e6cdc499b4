package io.skerry.system;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** Seeds and bytes for random tests. Run with {@code -Dseed=N} to replay one. */
public final class Randoms {
    private Randoms() {}

    public static long nextSeed() {
        long seed = Long.getLong("seed", new Random().nextLong());
        System.out.println("-Dseed=" + seed);
        return seed;
    }

    public static Random seeded() {
        return new Random(nextSeed());
    }

    public static byte[] noise(RandomGenerator random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    public static byte[] noise(long seed, int length) {
        return noise(new SplittableRandom(seed), length);
    }

    /** The same bytes for the same length. */
    public static byte[] noise(int length) {
        return noise(length, length);
    }
}
