package io.skerry.benchmarks.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.benchmarks.load.Figures;
import io.skerry.benchmarks.load.Load;
import io.skerry.benchmarks.load.Meter;
import io.skerry.benchmarks.load.Payload;
import io.skerry.benchmarks.load.Schedule;
import io.skerry.benchmarks.load.Shape;
import io.skerry.benchmarks.server.Scratch;
import io.skerry.benchmarks.server.SkerryCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every driver, for a moment, against a real node. It mounts, so it runs under {@code -Pslow}. */
class DriversIT {
    /** One fits a single call, and the other takes several, the last of an odd length. */
    private static final List<Integer> SIZES = List.of(64 << 10, (1 << 20) + 4099);

    @Test
    void everyDriverPutsAndGets(@TempDir Path folder) throws IOException {
        try (Scratch scratch = new Scratch(folder)) {
            run(cell(Protocol.IN_PROCESS, SIZES.getLast()), Target.inProcess(scratch));
            SkerryCluster cluster = new SkerryCluster(Path.of(System.getProperty("launcher", "../bin/skerry")),
                    scratch);
            cluster.growTo(1);
            for (Protocol protocol : List.of(Protocol.NATIVE, Protocol.S3, Protocol.NFS3, Protocol.NFS41)) {
                runAllSizes(protocol, cluster, scratch);
            }
            Cell mounted = cell(Protocol.FUSE, SIZES.getLast());
            run(mounted, Target.of(cluster, "fuse", mounted, scratch));
            cluster.growTo(2); // A node that is alone grants no layouts.
            runAllSizes(Protocol.PNFS, cluster, scratch);
        }
    }

    private static void runAllSizes(Protocol protocol, SkerryCluster cluster, Scratch scratch) throws IOException {
        for (int size : SIZES) {
            Cell cell = cell(protocol, size);
            run(cell, Target.of(cluster, protocol + "-" + size, cell, scratch));
        }
    }

    private static Cell cell(Protocol protocol, int size) {
        return new Cell(protocol, Shape.MIXED, size, 2, 1, 1);
    }

    private static void run(Cell cell, Target target) throws IOException {
        try (Load load = new Load(target.driver(), cell.inFlight(), id -> new Payload(id, cell.sizeBytes()))) {
            load.store(cell.objects());
            for (Shape shape : List.of(Shape.PUT, Shape.GET)) {
                Meter meter = new Meter(target.processes());
                Figures figures = meter.read(load.run(shape, Schedule.fixedRate(Duration.ofMillis(3), 1000)));

                assertThat(figures.operations()).as(cell.name()).isEqualTo(3);
                assertThat(figures.residentMib()).isPositive();
            }
            load.readBack();
        }
    }
}
