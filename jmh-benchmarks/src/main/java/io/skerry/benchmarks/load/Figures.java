package io.skerry.benchmarks.load;

/**
 * One measurement.
 *
 * @param ownCpuMicros what the load generator spent on an operation
 * @param residentMib of the server's processes, at the end
 * @param peakResidentMib the sum of their high-water marks since they started
 * @param otherCores how much CPU everything else took meanwhile, kernel threads included
 */
public record Figures(long operations, double perSecond, double mibPerSecond, double p50Micros, double p99Micros,
        double p999Micros, double maxMicros, double serverCpuMicros, double ownCpuMicros, long residentMib,
        long peakResidentMib, double otherCores) {}
