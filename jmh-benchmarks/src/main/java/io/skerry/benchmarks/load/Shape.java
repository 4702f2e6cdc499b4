package io.skerry.benchmarks.load;

import java.util.Locale;
import java.util.random.RandomGenerator;

/** A mix of operations. */
public enum Shape {
    PUT(100),
    GET(0),
    MIXED(70);

    private final int putPercent;

    Shape(int putPercent) {
        this.putPercent = putPercent;
    }

    public boolean reads() {
        return putPercent < 100;
    }

    boolean choosesPut(RandomGenerator random) {
        return random.nextInt(100) < putPercent;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
