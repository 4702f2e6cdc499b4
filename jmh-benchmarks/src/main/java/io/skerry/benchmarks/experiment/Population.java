package io.skerry.benchmarks.experiment;

import static io.skerry.benchmarks.matrix.Results.number;

import io.skerry.api.BucketSettings;
import io.skerry.api.ListQuery;
import io.skerry.api.file.Directories;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.benchmarks.driver.NativeDriver;
import io.skerry.benchmarks.driver.StoreClient;
import io.skerry.benchmarks.load.Load;
import io.skerry.benchmarks.load.Payload;
import io.skerry.benchmarks.load.Schedule;
import io.skerry.benchmarks.load.Shape;
import io.skerry.benchmarks.server.SkerryCluster;
import io.skerry.client.ClientOptions;
import io.skerry.client.SkerryClient;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** A growing bucket of small objects on a lone node. One in twenty has 8 KiB, and the rest 100 bytes. */
final class Population {
    /** With so many, a full page follows every name in the first half of the directories. */
    static final long LEAST = 5_000;
    private static final String BUCKET = "scale";
    private static final int FILL_IN_FLIGHT = 512;
    private static final long REPORT_EVERY = 250_000;
    private static final int PAGE_ENTRIES = 1000;
    private static final int PAGES = 300;
    private static final int RENAMES = 1024;

    private final SkerryCluster node;
    private long count;
    private long loads;

    Population(SkerryCluster node) {
        this.node = node;
        node.root().buckets().create(BUCKET, BucketSettings.DEFAULT);
    }

    /** Returns how many objects it stored a second. */
    double growTo(long wanted) throws IOException {
        long first = count;
        long start = System.nanoTime();
        try (SkerryClient client = node.connect(ClientOptions.DEFAULT);
                Load fill = new Load(new NativeDriver(client, BUCKET), FILL_IN_FLIGHT, Population::object,
                        Thread.ofVirtual())) {
            fill.inherit(count);
            while (count < wanted) {
                long step = Math.min(REPORT_EVERY, wanted - count);
                long stepStart = System.nanoTime();
                count += step;
                fill.store(count);
                System.err.println(number((double) count, 0) + " objects, at "
                        + number(step * 1e9 / (System.nanoTime() - stepStart), 0) + " a second");
            }
        }
        return (count - first) * 1e9 / (System.nanoTime() - start);
    }

    /** A client with no patience, so that a failure is not hidden by another try. */
    SkerryClient connect() {
        return node.connect(ClientOptions.DEFAULT.withPatience(Duration.ZERO));
    }

    /** Its gets choose among all that {@link #growTo} has stored, and its puts replace nothing. */
    Load load(SkerryClient client, int inFlight) throws IOException {
        long stored = count;
        long ownIds = ++loads << 48;
        Load load = new Load(new NativeDriver(client, BUCKET), inFlight, id -> object(id < stored ? id : ownIds + id));
        load.inherit(stored);
        return load;
    }

    /** Each page starts at another place. */
    double listingMillis() {
        String[] starts = LongStream.range(0, count).mapToObj(id -> object(id).name())
                .filter(name -> name.compareTo("80") < 0).limit(2 * PAGES).toArray(String[]::new);
        return Stopwatch.medianMillis(PAGES, page -> {
            ListQuery query = new ListQuery("", "", starts[page], PAGE_ENTRIES);
            if (node.root().objects().list(BUCKET, query).entries().size() != PAGE_ENTRIES) {
                throw new IllegalStateException("The page after " + starts[page] + " is not full");
            }
        });
    }

    /** Each directory in turn gets another name, and then its own again. */
    double renameMillis() {
        Directories directories = node.root().files(BUCKET).directories();
        return Stopwatch.medianMillis(RENAMES, call -> {
            String own = HexFormat.of().toHexDigits((byte) (call / 2));
            boolean back = call % 2 == 1;
            directories.rename(User.ROOT, Volume.ROOT, back ? "away" : own, Volume.ROOT, back ? own : "away", false);
        });
    }

    /** Kills the node after so long under puts. Returns the seconds from its next start to the end of a get. */
    double restartSeconds(Duration busy, int inFlight) throws IOException {
        try (SkerryClient client = connect(); Load load = load(client, inFlight)) {
            long killAt = System.nanoTime() + busy.toNanos();
            CompletableFuture<Void> killed = CompletableFuture.runAsync(node::kill,
                    CompletableFuture.delayedExecutor(busy.toNanos(), TimeUnit.NANOSECONDS));
            try {
                load.run(Shape.PUT, Schedule.closedLoop(busy.plusMinutes(1)));
            } catch (IOException e) {
                if (System.nanoTime() - killAt < 0) {
                    throw e;
                }
            }
            killed.join();
        }
        long start = System.nanoTime();
        node.restart();
        new StoreClient(node.root(), BUCKET).get(object(count - 1));
        return (System.nanoTime() - start) / 1e9;
    }

    private static Payload object(long id) {
        return new Payload(id, id % 20 == 0 ? 8 << 10 : 100, true);
    }
}
