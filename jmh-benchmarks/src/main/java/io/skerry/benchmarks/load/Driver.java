package io.skerry.benchmarks.load;

import java.io.IOException;
import java.util.Map;

/** A protocol, aimed at one bucket or export. */
@FunctionalInterface
public interface Driver {
    Client connect(int worker) throws IOException;

    /** What the driver has counted since it was made, by name. */
    default Map<String, Long> counts() {
        return Map.of();
    }
}
