package io.skerry.cli;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.skerry.api.BucketSettings;
import io.skerry.api.DeviceClass;
import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Page;
import io.skerry.api.Protection;
import io.skerry.api.StoreException;
import io.skerry.cli.bench.Figures;
import io.skerry.cli.bench.Load;
import io.skerry.cli.bench.Mix;
import io.skerry.client.SkerryClient;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "bench", description = "Measure puts and gets, in a bucket that it makes and deletes.")
final class BenchCommand extends RemoteCommand {
    private static final int MOST_PARALLEL = 512;
    private static final Duration LONGEST = Duration.ofDays(1);
    private static final double MIB = 1 << 20;

    @Option(names = "--size", paramLabel = "SIZE", description = "Of each object. Default: 64K.")
    Size size = new Size(64 << 10);

    @Option(names = "--parallel", paramLabel = "N", description = "Calls in flight. Default: 16.")
    int parallel = 16;

    @Option(names = "--duration", paramLabel = "DURATION", description = "Of the warm-up, and of each of the three loads. Default: 10s.")
    Duration duration = Duration.ofSeconds(10);

    @Option(names = "--space", paramLabel = "SIZE", description = "What its objects may add up to, before it overwrites them. Default: 1G.")
    Size space = new Size(1 << 30);

    @Option(names = "--protection", paramLabel = "copies:N|ec:K+M", description = "Of its bucket. Default: copies:3.")
    Protection protection = BucketSettings.DEFAULT.protection();

    @Option(names = "--class", paramLabel = "fast|bulk", description = "The devices to measure. Default: fast.")
    DeviceClass deviceClass = BucketSettings.DEFAULT.deviceClass();

    @Option(names = {"-q", "--quiet"}, description = "Show no progress.")
    boolean quiet;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    void check() {
        checkParallel(parallel, MOST_PARALLEL);
        require(size.bytes() <= Limits.BODY_BYTES, "--size is at most " + Text.size(Limits.BODY_BYTES));
        require(duration.compareTo(LONGEST) <= 0, "--duration is at most 1d");
        require(space.bytes() >= size.bytes() * parallel, parallel + " objects of " + Text.size(size.bytes())
                + " do not fit in " + Text.size(space.bytes()) + ": raise --space, or lower --parallel");
    }

    @Override
    void run(SkerryClient client) {
        String bucket = "skerry-bench-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        Load load = new Load(client.objects(), bucket, size.bytes(), parallel, space.bytes());
        Signals.onStop(load::stop);
        client.buckets().create(bucket, new BucketSettings(false, protection, deviceClass));
        try {
            measure(load, Mix.MIXED, "Warming up");
            List<Figures> all = Stream.of(Mix.values())
                    .map(mix -> measure(load, mix, "Measuring " + Text.word(mix))).toList();
            print(json ? toJson(all) : toText(all));
        } finally {
            discard(client, bucket);
        }
    }

    private Figures measure(Load load, Mix mix, String heading) {
        try (StatusLine line = new StatusLine(!quiet && ProgressBar.hasTerminal())) {
            if (!quiet && !ProgressBar.hasTerminal()) {
                report(heading + " for " + duration.toSeconds() + " s");
            }
            AtomicLong seconds = new AtomicLong();
            return load.run(mix, duration, calls -> line.show(String.format(Locale.ROOT, "%s: %d of %d s, %,d a second",
                    heading, seconds.incrementAndGet(), duration.toSeconds(), calls)))
                    .orElseThrow(() -> new Failure(Exit.FAILED, "Stopped before the end"));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new Failure(Exit.FAILED, "Interrupted");
        }
    }

    /** Its failure must not hide the figures, or the failure that ended the load. */
    private void discard(SkerryClient client, String bucket) {
        try {
            for (String after = ""; after != null;) {
                Page<ObjectInfo> page = client.objects().list(bucket,
                        new ListQuery("", "", after, Limits.PAGE_ENTRIES));
                client.objects().deleteAll(bucket, page.entries().stream().map(ObjectInfo::key).toList());
                after = page.next();
            }
            client.buckets().delete(bucket);
        } catch (StoreException e) {
            warn("Bucket " + bucket + " is left behind, for 'skerry rm -r' and 'skerry bucket delete': "
                    + e.getMessage());
        }
    }

    private String toText(List<Figures> all) {
        return "Objects of " + Text.size(size.bytes()) + ", " + parallel + " in flight, " + protection + " on "
                + deviceClass + " devices. Every read was checked.\n"
                + Text.table(List.of("LOAD", "OPS/S", "MIB/S", "P50 MS", "P99 MS", "P99.9 MS", "MAX MS"),
                        all.stream().map(figures -> List.of(Text.word(figures.mix()),
                                String.format(Locale.ROOT, "%,.0f", figures.perSecond()),
                                tenths(figures.perSecond() * size.bytes() / MIB), tenths(figures.p50()),
                                tenths(figures.p99()), tenths(figures.p999()), tenths(figures.max()))));
    }

    private JsonElement toJson(List<Figures> all) {
        return Json.list(all, figures -> {
            JsonObject load = new JsonObject();
            load.addProperty("load", Text.word(figures.mix()));
            load.addProperty("operations", figures.operations());
            load.addProperty("operationsPerSecond", figures.perSecond());
            load.addProperty("bytesPerSecond", figures.perSecond() * size.bytes());
            load.addProperty("p50Millis", figures.p50());
            load.addProperty("p99Millis", figures.p99());
            load.addProperty("p999Millis", figures.p999());
            load.addProperty("maxMillis", figures.max());
            return load;
        });
    }

    private static String tenths(double value) {
        return String.format(Locale.ROOT, "%,.1f", value);
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new Failure(Exit.USAGE, rule);
        }
    }
}
