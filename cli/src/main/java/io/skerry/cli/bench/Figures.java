package io.skerry.cli.bench;

import org.HdrHistogram.Histogram;

/** What one phase measured. Times are in milliseconds. */
public record Figures(Mix mix, long operations, double perSecond, double p50, double p99, double p999, double max) {
    static Figures of(Mix mix, Histogram micros, long nanos) {
        return new Figures(mix, micros.getTotalCount(), micros.getTotalCount() * 1e9 / nanos,
                micros.getValueAtPercentile(50) / 1e3, micros.getValueAtPercentile(99) / 1e3,
                micros.getValueAtPercentile(99.9) / 1e3, micros.getMaxValue() / 1e3);
    }
}
