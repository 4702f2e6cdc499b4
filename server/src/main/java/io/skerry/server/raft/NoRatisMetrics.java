package io.skerry.server.raft;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.ratis.metrics.LongCounter;
import org.apache.ratis.metrics.MetricRegistries;
import org.apache.ratis.metrics.MetricRegistryInfo;
import org.apache.ratis.metrics.RatisMetricRegistry;
import org.apache.ratis.metrics.Timekeeper;
import org.apache.ratis.util.TimeDuration;

/**
 * Drops Ratis's own metrics, which feed some ten histograms for every entry and which nothing exports. Ratis finds
 * this as a service. {@link GroupMetrics} has what an operator needs.
 */
public final class NoRatisMetrics extends MetricRegistries {
    @Override
    public RatisMetricRegistry create(MetricRegistryInfo info) {
        return new Silent(info);
    }

    @Override
    public Optional<RatisMetricRegistry> get(MetricRegistryInfo info) {
        return Optional.empty();
    }

    @Override
    public boolean remove(MetricRegistryInfo info) {
        return true;
    }

    @Override
    public Set<MetricRegistryInfo> getMetricRegistryInfos() {
        return Set.of();
    }

    @Override
    public Collection<RatisMetricRegistry> getMetricRegistries() {
        return List.of();
    }

    @Override
    public void clear() {}

    @Override
    public void addReporterRegistration(Consumer<RatisMetricRegistry> start, Consumer<RatisMetricRegistry> stop) {}

    @Override
    public void enableJmxReporter() {}

    @Override
    public void enableConsoleReporter(TimeDuration period) {}

    /** A registry that is also each of its own timers and counters. */
    private record Silent(MetricRegistryInfo info) implements RatisMetricRegistry, Timekeeper, LongCounter {
        @Override
        public MetricRegistryInfo getMetricRegistryInfo() {
            return info;
        }

        @Override
        public Timekeeper timer(String name) {
            return this;
        }

        @Override
        public LongCounter counter(String name) {
            return this;
        }

        @Override
        public <T> void gauge(String name, Supplier<Supplier<T>> gauge) {}

        @Override
        public boolean remove(String name) {
            return true;
        }

        @Override
        public Timekeeper.Context time() {
            return () -> 0;
        }

        @Override
        public void inc(long amount) {}

        @Override
        public void dec(long amount) {}

        @Override
        public long getCount() {
            return 0;
        }
    }
}
