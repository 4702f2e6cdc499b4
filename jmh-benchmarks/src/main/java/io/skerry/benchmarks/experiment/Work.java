package io.skerry.benchmarks.experiment;

import io.skerry.benchmarks.server.Metrics;
import java.util.Locale;

/** A kind of upkeep, and the counter that shows it. */
enum Work {
    COMPACTION("skerry_device_compacted_bytes_total"),
    REPAIR("skerry_repair_bytes_total"),
    SCRUB("skerry_scrub_bytes_total"),
    SWEEP("skerry_sweep_freed_bytes_total");

    private final String counter;

    Work(String counter) {
        this.counter = counter;
    }

    /** Since the node's start. */
    double bytes(Metrics metrics) {
        return metrics.sum(counter);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
