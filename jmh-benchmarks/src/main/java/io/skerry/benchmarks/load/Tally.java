package io.skerry.benchmarks.load;

import org.HdrHistogram.Histogram;

/** What the workers did under one schedule, until the last of their operations ended. */
public record Tally(Histogram latencyNanos, long bytes, long elapsedNanos) {
    public Tally plus(Tally other) {
        Histogram both = latencyNanos.copy();
        both.setAutoResize(true);
        both.add(other.latencyNanos);
        return new Tally(both, bytes + other.bytes, elapsedNanos + other.elapsedNanos);
    }

    public long operations() {
        return latencyNanos.getTotalCount();
    }

    public double perSecond() {
        return operations() * 1e9 / elapsedNanos;
    }

    public double mibPerSecond() {
        return bytes * 1e9 / elapsedNanos / (1 << 20);
    }

    public double micros(double percentile) {
        return latencyNanos.getValueAtPercentile(percentile) / 1e3;
    }
}
