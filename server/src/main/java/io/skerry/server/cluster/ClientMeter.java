package io.skerry.server.cluster;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Tells this node's {@link ClientLoad} from a count of its work. A load is kept for a while, to bridge pauses. */
final class ClientMeter {
    /** A small request is two or three units. */
    static final int HEAVY_UNITS_PER_SECOND = 300;
    static final int BYTES_PER_UNIT = 64 << 10;
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final LongAdder units = new LongAdder();
    private long countedUnits;
    private long countedAtNanos;
    private long lightUntilNanos;
    private long heavyUntilNanos;
    private volatile ClientLoad load = ClientLoad.NONE;

    ClientMeter(long nowNanos) {
        countedAtNanos = nowNanos;
        lightUntilNanos = nowNanos;
        heavyUntilNanos = nowNanos;
    }

    void note(int bytes) {
        units.add(1 + bytes / BYTES_PER_UNIT);
    }

    /** Judges what was noted since the last call. One caller at a time. */
    void count(long nowNanos) {
        long fresh = units.sum() - countedUnits;
        if (fresh > 0) {
            lightUntilNanos = nowNanos + LINGER_NANOS;
            if (fresh * 1e9 >= (double) HEAVY_UNITS_PER_SECOND * (nowNanos - countedAtNanos)) {
                heavyUntilNanos = lightUntilNanos;
            }
        }
        countedUnits += fresh;
        countedAtNanos = nowNanos;
        if (nowNanos - heavyUntilNanos < 0) {
            load = ClientLoad.HEAVY;
        } else {
            load = nowNanos - lightUntilNanos < 0 ? ClientLoad.LIGHT : ClientLoad.NONE;
        }
    }

    ClientLoad load() {
        return load;
    }
}
