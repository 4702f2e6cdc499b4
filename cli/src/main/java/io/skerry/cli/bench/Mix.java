package io.skerry.cli.bench;

import java.util.concurrent.ThreadLocalRandom;

/** What a phase of the load does. */
public enum Mix {
    PUT(100),
    GET(0),
    MIXED(70);

    private final int putPercent;

    Mix(int putPercent) {
        this.putPercent = putPercent;
    }

    boolean drawsPut() {
        return ThreadLocalRandom.current().nextInt(100) < putPercent;
    }
}
