package io.skerry.benchmarks.experiment;

import static io.skerry.benchmarks.load.Schedule.seconds;
import static io.skerry.benchmarks.matrix.Results.number;

import io.skerry.api.BucketSettings;
import io.skerry.benchmarks.driver.StoreClient;
import io.skerry.benchmarks.load.Figures;
import io.skerry.benchmarks.load.Load;
import io.skerry.benchmarks.load.Meter;
import io.skerry.benchmarks.load.Payload;
import io.skerry.benchmarks.load.Schedule;
import io.skerry.benchmarks.load.Shape;
import io.skerry.benchmarks.server.Scratch;
import io.skerry.benchmarks.server.SkerryCluster;
import io.skerry.client.SkerryClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What becomes slower or larger as one node fills. */
@Command(name = "tools/scale", description = {
        "Fills one node with small objects, measures it at each size, and prints a Markdown table.",
        "Exits with 1 if any operation failed. docs/performance.md has the method."})
public final class Scale extends Experiment {
    private static final int ROUNDS = 3;
    private static final List<Column> COLUMNS = List.of(
            new Column("Floor ms", 2, Row::floorMillis),
            new Column("Fill/s", 0, Row::fillPerSecond),
            new Column("put/s", 0, row -> row.puts().perSecond()),
            new Column("put p99 ms", 2, row -> row.puts().p99Micros() / 1000),
            new Column("put CPU µs", 0, row -> row.puts().serverCpuMicros()),
            new Column("get/s", 0, row -> row.gets().perSecond()),
            new Column("get p99 ms", 2, row -> row.gets().p99Micros() / 1000),
            new Column("get CPU µs", 0, row -> row.gets().serverCpuMicros()),
            new Column("Page ms", 2, Row::listingMillis),
            new Column("Rename ms", 2, Row::renameMillis),
            new Column("Resident MiB", 0, Row::residentMib),
            new Column("Peak MiB", 0, Row::peakMib),
            new Column("Restart s", 1, Row::restartSeconds),
            new Column("Other cores", 2, row -> Math.max(row.puts().otherCores(), row.gets().otherCores())));

    @Option(names = "--objects", arity = "1..*", paramLabel = "N", description = "The sizes to measure at.")
    List<Long> sizes = List.of(1_000_000L, 10_000_000L);

    @Option(names = "--buckets", paramLabel = "N", description = "How many to make at the end.")
    int buckets = 1000;

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "Before the puts, the gets, and the kill.")
    double warmUpSeconds = 8;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Of each of three rounds of puts, and of gets.")
    double durationSeconds = 4;

    private record Column(String head, int decimals, ToDoubleFunction<Row> value) {}

    private record Row(double floorMillis, double fillPerSecond, Figures puts, Figures gets, double listingMillis,
            double renameMillis, double residentMib, double peakMib, double restartSeconds) {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Scale()).execute(arguments));
    }

    @Override
    void check() {
        require(sizes.getFirst() >= Population.LEAST && sizes.equals(sizes.stream().sorted().distinct().toList()),
                "The sizes must rise, from " + Population.LEAST + " at least");
        require(buckets > 0 && warmUpSeconds > 0 && durationSeconds > 0, "Counts and times must be above 0");
    }

    @Override
    void run(Scratch scratch) throws IOException {
        SkerryCluster node = new SkerryCluster(site.launcher, scratch);
        Population population = new Population(node);
        Table table = new Table(site.out, "scale.md", "Objects", COLUMNS.stream().map(Column::head).toList());
        List<Row> rows = new ArrayList<>();
        for (long size : sizes) {
            Row row = measureAt(size, population, node);
            rows.add(row);
            table.row(number((double) size, 0),
                    COLUMNS.stream().map(column -> number(column.value().applyAsDouble(row), column.decimals())));
        }
        table.row("Last to first", COLUMNS.stream().map(Column::value)
                .map(value -> number(value.applyAsDouble(rows.getLast()) / value.applyAsDouble(rows.getFirst()), 2)));
        table.note(threadsOfBuckets(node));
    }

    private Row measureAt(long size, Population population, SkerryCluster node) throws IOException {
        double fillPerSecond = population.growTo(size);
        Figures puts;
        Figures gets;
        double floorMillis;
        try (SkerryClient client = population.connect(); Load load = population.load(client, IN_FLIGHT)) {
            puts = medianRound(load, Shape.PUT, node);
            load.readBack();
            floorMillis = Stopwatch.floorMillis();
            gets = medianRound(load, Shape.GET, node);
            // Right after the puts, the node's database may still be busy.
            floorMillis = Math.min(floorMillis, Stopwatch.floorMillis());
        }
        double listingMillis = population.listingMillis();
        double renameMillis = population.renameMillis();
        double residentMib = (double) Math.max(puts.residentMib(), gets.residentMib());
        double peakMib = (double) new Meter(node.processes()).peakResidentMib();
        return new Row(floorMillis, fillPerSecond, puts, gets, listingMillis, renameMillis, residentMib, peakMib,
                population.restartSeconds(seconds(warmUpSeconds), 4 * IN_FLIGHT));
    }

    private Figures medianRound(Load load, Shape shape, SkerryCluster node) throws IOException {
        load.run(shape, Schedule.closedLoop(seconds(warmUpSeconds)));
        List<Figures> rounds = new ArrayList<>();
        while (rounds.size() < ROUNDS) {
            Meter meter = new Meter(node.processes());
            rounds.add(meter.read(load.run(shape, Schedule.closedLoop(seconds(durationSeconds)))));
        }
        rounds.sort(Comparator.comparingDouble(Figures::perSecond));
        return rounds.get(ROUNDS / 2);
    }

    private String threadsOfBuckets(SkerryCluster node) throws IOException {
        Meter meter = new Meter(node.processes());
        addBucket(node, "first"); // which starts the threads that any write needs
        long before = meter.threads();
        for (int bucket = 0; bucket < buckets; bucket++) {
            addBucket(node, "bucket-" + bucket);
        }
        return "The node had " + before + " threads before " + number(buckets, 0)
                + " more buckets with an object in each, and " + meter.threads() + " after.";
    }

    private static void addBucket(SkerryCluster node, String name) {
        node.root().buckets().create(name, BucketSettings.DEFAULT);
        new StoreClient(node.root(), name).put(new Payload(0, 8 << 10));
    }
}
