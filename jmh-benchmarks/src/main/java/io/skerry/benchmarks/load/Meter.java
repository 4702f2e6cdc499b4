package io.skerry.benchmarks.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Watches what a server's processes use, from its making on. Linux only. */
public final class Meter {
    private static final List<ProcessHandle> SELF = List.of(ProcessHandle.current());
    private static final long NANOS_A_TICK = 10_000_000;
    /** The columns of /proc/stat for user, nice, system, irq and softirq. */
    private static final int[] BUSY = {1, 2, 3, 6, 7};

    private final List<ProcessHandle> servers;
    private final long serverBefore;
    private final long ownBefore;
    private final long machineBefore;

    public Meter(List<ProcessHandle> servers) throws IOException {
        this.servers = servers;
        serverBefore = cpuNanos(servers);
        ownBefore = cpuNanos(SELF);
        machineBefore = machineNanos();
    }

    public Figures read(Tally tally) throws IOException {
        long operations = tally.operations();
        if (operations == 0) {
            throw new IOException("No operation was made in the measured time");
        }
        long server = cpuNanos(servers) - serverBefore;
        long own = servers.equals(SELF) ? 0 : cpuNanos(SELF) - ownBefore;
        long others = Math.max(0, machineNanos() - machineBefore - server - own);
        return new Figures(operations, tally.perSecond(), tally.mibPerSecond(), tally.micros(50), tally.micros(99),
                tally.micros(99.9), tally.micros(100), server / 1e3 / operations, own / 1e3 / operations,
                sumOf("VmRSS:") >> 10, peakResidentMib(), (double) others / tally.elapsedNanos());
    }

    public long peakResidentMib() throws IOException {
        return sumOf("VmHWM:") >> 10;
    }

    public long threads() throws IOException {
        return sumOf("Threads:");
    }

    private static long cpuNanos(List<ProcessHandle> processes) throws IOException {
        long nanos = 0;
        for (ProcessHandle process : processes) {
            nanos += process.info().totalCpuDuration().orElseThrow(() -> hasEnded(process)).toNanos();
        }
        return nanos;
    }

    private long sumOf(String field) throws IOException {
        long sum = 0;
        for (ProcessHandle process : servers) {
            sum += Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith(field))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .findAny().orElseThrow(() -> hasEnded(process));
        }
        return sum;
    }

    private static long machineNanos() throws IOException {
        String[] ticks = Files.readAllLines(Path.of("/proc/stat")).getFirst().split(" +", -1);
        return IntStream.of(BUSY).mapToLong(column -> Long.parseLong(ticks[column])).sum() * NANOS_A_TICK;
    }

    private static IOException hasEnded(ProcessHandle process) {
        return new IOException("The server's process " + process.pid() + " has ended");
    }
}
