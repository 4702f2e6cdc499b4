package io.skerry.benchmarks.driver;

import io.skerry.benchmarks.load.Client;
import io.skerry.benchmarks.load.Driver;
import io.skerry.client.RoutingCounts;
import io.skerry.client.SkerryClient;
import java.util.Map;

/** All workers share one client, as the threads of a program would, and so one connection to each node. */
public record NativeDriver(SkerryClient client, String bucket) implements Driver {
    @Override
    public Client connect(int worker) {
        return new StoreClient(client, bucket);
    }

    /** A miss is a call that went to the wrong node first. */
    @Override
    public Map<String, Long> counts() {
        RoutingCounts routing = client.routing();
        return Map.of("calls", routing.calls(), "misses", routing.misses());
    }
}
