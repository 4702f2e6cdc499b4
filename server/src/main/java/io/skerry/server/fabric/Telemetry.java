package io.skerry.server.fabric;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the fabric tells an operator. */
final class Telemetry {
    private static final Logger LOG = LoggerFactory.getLogger(Fabric.class);
    private static final int REMEMBERED_WARNINGS = 256;

    private final MeterRegistry registry;
    private final Counter sent;
    private final Counter received;
    private final AtomicReferenceArray<@Nullable Meters> services = new AtomicReferenceArray<>(Handlers.CODES);
    private final Set<String> warned = new LinkedHashSet<>();

    private record Meters(Timer calls, Counter failures) {}

    Telemetry(MeterRegistry registry) {
        this.registry = registry;
        sent = Counter.builder("skerry.peer.sent").baseUnit("bytes").description("Bytes sent to other nodes")
                .register(registry);
        received = Counter.builder("skerry.peer.received").baseUnit("bytes")
                .description("Bytes received from other nodes").register(registry);
    }

    void sent(int bytes) {
        sent.increment(bytes);
    }

    void received(int bytes) {
        received.increment(bytes);
    }

    void answered(Service service, long nanos) {
        metersOf(service).calls().record(nanos, TimeUnit.NANOSECONDS);
    }

    void failed(Service service) {
        metersOf(service).failures().increment();
    }

    /** For a cause that every retry meets again. */
    synchronized void warnOnce(String warning) {
        if (warned.add(warning)) {
            LOG.warn(warning);
            if (warned.size() > REMEMBERED_WARNINGS) {
                warned.remove(warned.iterator().next());
            }
        }
    }

    private Meters metersOf(Service service) {
        Meters meters = services.get(service.code());
        if (meters == null) {
            meters = new Meters(
                    Timer.builder("skerry.peer.call").tag("service", service.name())
                            .description("Calls that another node answered, and the time to the answer")
                            .register(registry),
                    Counter.builder("skerry.peer.failures").tag("service", service.name())
                            .description("Calls to another node that got no answer").register(registry));
            services.set(service.code(), meters);
        }
        return meters;
    }
}
