package io.skerry.server.node;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.BucketStatus;
import io.skerry.api.ClusterStatus;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cluster's status as gauges. Working it out asks every node and may take seconds, so a scrape waits only briefly,
 * and otherwise shows the status before. Nothing is worked out while nobody scrapes.
 */
final class ClusterMetrics implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMetrics.class);
    private static final long WAIT_MILLIS = 1000;
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final MeterRegistry registry;
    private final Supplier<ClusterStatus> survey;
    private final List<Meter> gauges = new ArrayList<>();
    private volatile @Nullable ClusterStatus latest;
    private volatile boolean surveying;
    private volatile long surveyedNanos = System.nanoTime() - FRESH_NANOS;
    private CompletableFuture<Boolean> awaited = CompletableFuture.completedFuture(true);

    ClusterMetrics(MeterRegistry registry, Supplier<ClusterStatus> survey) {
        this.registry = registry;
        this.survey = survey;
        gauge("skerry.cluster.healthy", status -> status.healthy() ? 1 : 0);
        gauge("skerry.cluster.nodes", status -> status.nodes().size());
        gauge("skerry.cluster.nodes.down", status -> status.nodes().stream()
                .filter(node -> !node.up() && node.state() != NodeState.DRAINED).count());
        gauge("skerry.cluster.devices.failed", status -> status.nodes().stream()
                .flatMap(node -> node.devices().stream()).filter(device -> !device.inService()).count());
        gauge("skerry.cluster.used.bytes", status -> status.nodes().stream().mapToLong(NodeStatus::usedBytes).sum());
        gauge("skerry.cluster.free.bytes", status -> status.nodes().stream().mapToLong(NodeStatus::freeBytes).sum());
        gauge("skerry.cluster.buckets", status -> status.buckets().size());
        gauge("skerry.cluster.groups.leaderless",
                status -> status.groups().stream().filter(group -> group.survives() < 0).count());
        gauge("skerry.cluster.data.survives",
                status -> status.buckets().stream().mapToDouble(BucketStatus::dataSurvives).min().orElse(Double.NaN));
        gauge("skerry.cluster.repair.queued.chunks",
                status -> status.buckets().stream().mapToLong(BucketStatus::repairsQueued).sum());
        gauge("skerry.cluster.scrub.progress.ratio",
                status -> status.scrub().finished() ? 1 : status.scrub().progress());
        gauge("skerry.cluster.scrub.started.timestamp.seconds",
                status -> status.scrub().started().getEpochSecond());
    }

    @Override
    public void close() {
        gauges.forEach(registry::remove);
    }

    private void gauge(String name, ToDoubleFunction<ClusterStatus> value) {
        gauges.add(Gauge.builder(name, () -> {
            refresh().join();
            ClusterStatus status = latest;
            return status == null ? Double.NaN : value.applyAsDouble(status);
        }).register(registry));
    }

    /** All gauges of a scrape share one survey, and one wait for it. */
    private synchronized CompletableFuture<Boolean> refresh() {
        if (!surveying && System.nanoTime() - surveyedNanos >= FRESH_NANOS) {
            surveying = true;
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            awaited = done.completeOnTimeout(false, WAIT_MILLIS, TimeUnit.MILLISECONDS);
            Thread.ofVirtual().name("survey").start(() -> survey(done));
        }
        return awaited;
    }

    private void survey(CompletableFuture<Boolean> done) {
        ClusterStatus status = null;
        try {
            status = survey.get();
        } catch (RuntimeException e) {
            LOG.debug("The cluster's status is not known", e);
        } finally {
            latest = status;
            surveyedNanos = System.nanoTime();
            surveying = false;
            done.complete(true);
        }
    }
}
