package io.skerry.benchmarks.experiment;

import static io.skerry.benchmarks.load.Schedule.seconds;
import static io.skerry.benchmarks.matrix.Results.number;

import io.skerry.api.BucketSettings;
import io.skerry.api.DeviceClass;
import io.skerry.api.Limits;
import io.skerry.benchmarks.driver.S3Driver;
import io.skerry.benchmarks.experiment.Foreground.Period;
import io.skerry.benchmarks.load.Load;
import io.skerry.benchmarks.load.Payload;
import io.skerry.benchmarks.load.Schedule;
import io.skerry.benchmarks.load.Shape;
import io.skerry.benchmarks.load.Tally;
import io.skerry.benchmarks.server.Metrics;
import io.skerry.benchmarks.server.Programs;
import io.skerry.benchmarks.server.Scratch;
import io.skerry.benchmarks.server.SkerryCluster;
import io.skerry.benchmarks.server.SkerryProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Gatherers;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * What upkeep costs clients. The node has two devices, so a change of a bucket's class gives it pieces to repair.
 * Compaction and repair both write to the device that the clients use.
 */
@Command(name = "tools/tails", description = {
        "Measures S3 at half load on one node, quiet and beside compaction, repair and scrub, and prints a Markdown table.",
        "Exits with 1 if any operation failed, or the work did not run. docs/performance.md has the method."})
public final class Tails extends Experiment {
    private static final int OBJECT_BYTES = 64 << 10;
    private static final int READ_OBJECTS = 256;
    /** Of so many objects two stay, so that compaction copies nearly as much as it ever does for a segment. */
    private static final int THINNED_AMONG = 5;
    private static final Duration STILL = Duration.ofSeconds(2);
    private static final String THINNED = "thinned";
    private static final String MOVED = "moved";

    @Option(names = "--work", paramLabel = "MIB", description = "What compaction, and repair, have to copy.")
    int workMib = 1024;

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "At full speed. A third as long gives the full rate.")
    double warmUpSeconds = 15;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Of each row, unless its work ends sooner.")
    int durationSeconds = 12;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Tails()).execute(arguments));
    }

    @Override
    void check() {
        require(workMib > 0 && warmUpSeconds > 0 && durationSeconds > 0, "Sizes and times must be above 0");
    }

    @Override
    void run(Scratch scratch) throws IOException {
        SkerryCluster node = new SkerryCluster(site.launcher, scratch, "--device=fast=" + scratch.path("fast"),
                "--device=bulk=" + scratch.path("bulk"));
        node.growTo(1);
        long objects = ((long) workMib << 20) / OBJECT_BYTES;
        long beforeThinning = objects * THINNED_AMONG / 2;
        fill(node, THINNED, DeviceClass.FAST, beforeThinning).close();
        fill(node, MOVED, DeviceClass.BULK, objects).close();
        Load load = scratch.own(fill(node, "foreground", DeviceClass.FAST, READ_OBJECTS));
        load.run(Shape.MIXED, Schedule.closedLoop(seconds(warmUpSeconds)));
        double fullRate = load.run(Shape.MIXED, Schedule.closedLoop(seconds(warmUpSeconds / 3))).perSecond();
        Foreground foreground = new Foreground(load, node, fullRate / 2);
        Table table = new Table(site.out, "tails.md", "Beside", Stream.concat(
                Stream.of("Seconds", "op/s", "p50 ms", "p99 ms", "p99.9 ms", "p99 to quiet", "Median second's p99 ms",
                        "To quiet"),
                Stream.of(Work.values()).map(work -> work + " MiB/s")).toList());

        compare(table, foreground, Work.COMPACTION, () -> thinOut(node, beforeThinning));
        awaitRest(node, 0);
        double freed = Work.SWEEP.bytes(node.metrics());
        compare(table, foreground, Work.REPAIR, () -> node.root().buckets().change(MOVED, null, DeviceClass.FAST));
        awaitRest(node, freed + (double) objects * OBJECT_BYTES);
        // Last, because it goes on through all that the clients have written.
        compare(table, foreground, Work.SCRUB, () -> node.root().admin().startScrub());
        load.readBack();
        table.note("The full rate was " + number(fullRate, 0) + " op/s.");
    }

    /** Each kind of work has a quiet time just before it, so that a drifting machine does not show in the ratio. */
    private void compare(Table table, Foreground foreground, Work work, Runnable start) throws IOException {
        Period quiet = foreground.quiet(durationSeconds);
        table.row("nothing", cellsOf(quiet, quiet));
        start.run();
        table.row(work.toString(), cellsOf(foreground.beside(work, durationSeconds), quiet));
    }

    private static Stream<String> cellsOf(Period period, Period quiet) {
        Tally tally = period.tally();
        return Stream.concat(
                Stream.of(number(tally.elapsedNanos() / 1e9, 0), number(tally.perSecond(), 0),
                        number(tally.micros(50) / 1000, 2), number(tally.micros(99) / 1000, 2),
                        number(tally.micros(99.9) / 1000, 2), number(tally.micros(99) / quiet.tally().micros(99), 2),
                        number(period.medianP99Micros() / 1000, 2),
                        number(period.medianP99Micros() / quiet.medianP99Micros(), 2)),
                Stream.of(Work.values()).map(work -> number(period.mibPerSecond(work), 0)));
    }

    /** Makes a bucket of so many objects, and returns the load that stored them. */
    private static Load fill(SkerryCluster node, String bucket, DeviceClass deviceClass, long objects)
            throws IOException {
        node.root().buckets().create(bucket, BucketSettings.DEFAULT.withDeviceClass(deviceClass));
        Load load = new Load(new S3Driver(node.s3Endpoints(), SkerryProcess.KEY, bucket), IN_FLIGHT, Tails::object);
        load.store(objects);
        return load;
    }

    private static void thinOut(SkerryCluster node, long objects) {
        LongStream.range(0, objects).filter(id -> id % THINNED_AMONG >= 2).mapToObj(id -> object(id).name())
                .gather(Gatherers.windowFixed(Limits.PAGE_ENTRIES))
                .forEach(keys -> node.root().objects().deleteAll(THINNED, keys));
    }

    /** Waits until the node has freed so much in all, and has stopped working. */
    private static void awaitRest(SkerryCluster node, double freedBytes) throws IOException {
        Programs.await("the end of the upkeep", () -> {
            Metrics before = node.metrics();
            LockSupport.parkNanos(STILL.toNanos());
            Metrics after = node.metrics();
            return Work.SWEEP.bytes(after) >= freedBytes
                    && Stream.of(Work.values()).allMatch(work -> work.bytes(after) <= work.bytes(before));
        });
    }

    private static Payload object(long id) {
        return new Payload(id, OBJECT_BYTES);
    }
}
