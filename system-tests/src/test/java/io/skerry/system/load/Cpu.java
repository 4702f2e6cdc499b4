package io.skerry.system.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The processor time that has been used so far: by this process and its children, and by the whole machine. */
record Cpu(long ownNanos, long busyNanos, long totalNanos) {
    private static final long TICK_NANOS = 10_000_000;
    private static final int IDLE = 3;
    private static final int IO_WAIT = 4;

    static Cpu now() throws IOException {
        long[] ticks = Stream.of(Files.readAllLines(Path.of("/proc/stat")).getFirst().split(" +", -1)).skip(1).limit(8)
                .mapToLong(Long::parseLong).toArray();
        long total = LongStream.of(ticks).sum();
        long own = Stream.concat(Stream.of(ProcessHandle.current()), ProcessHandle.current().children())
                .mapToLong(process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos()).sum();
        return new Cpu(own, (total - ticks[IDLE] - ticks[IO_WAIT]) * TICK_NANOS, total * TICK_NANOS);
    }

    /** The part of the machine that other programs have taken. */
    double foreignShareSince(Cpu earlier) {
        return (double) (busyNanos - earlier.busyNanos - (ownNanos - earlier.ownNanos))
                / (totalNanos - earlier.totalNanos);
    }
}
