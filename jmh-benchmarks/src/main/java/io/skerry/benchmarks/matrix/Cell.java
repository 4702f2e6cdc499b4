package io.skerry.benchmarks.matrix;

import io.skerry.benchmarks.load.Shape;

/**
 * One load.
 *
 * @param objects how many the gets choose among
 */
public record Cell(Protocol protocol, Shape shape, int sizeBytes, int inFlight, int nodes, long objects) {
    /** Such as {@code s3.put/64KiB}. */
    public String name() {
        return protocol + "." + shape + "/" + Sizes.format(sizeBytes);
    }
}
