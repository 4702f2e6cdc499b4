package io.skerry.cli;

import com.google.gson.JsonObject;
import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.Page;
import io.skerry.api.StoreException;
import io.skerry.api.setting.Encryption;
import io.skerry.cli.transfer.Jobs;
import io.skerry.cli.transfer.ReadRoom;
import io.skerry.cli.transfer.Tally;
import io.skerry.client.SkerryClient;
import io.skerry.client.cache.CacheOptions;
import io.skerry.client.cache.ClientCache;
import io.skerry.client.cache.Staging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "stage", description = "Bring objects into this machine's cache, before a job reads them.")
final class StageCommand extends RemoteCommand {
    private static final int MOST_PARALLEL = 512;
    /** A larger object is fetched in parts, side by side. */
    private static final long PART_BYTES = 32 << 20;

    @Parameters(paramLabel = "skerry://BUCKET/PREFIX", arity = "1..*", description = "Every key that starts with the prefix is staged.")
    List<Location.Remote> prefixes = new ArrayList<>();

    @Mixin
    DiskCacheFlags disk = new DiskCacheFlags();

    @Option(names = "--parallel", paramLabel = "N", description = "Objects or parts to fetch at once. Default: 16.")
    int parallel = 16;

    @Option(names = {"-q", "--quiet"}, description = "Show no progress bar or summary.")
    boolean quiet;

    @Option(names = "--json", description = "Print the summary as JSON.")
    boolean json;

    private final Tally tally = new Tally();
    private final ReadRoom room = new ReadRoom();
    private final LongAdder fetchedBytes = new LongAdder();

    @Override
    void check() {
        checkParallel(parallel, MOST_PARALLEL);
        if (disk.size != null && disk.size.bytes() == 0) {
            throw new Failure(Exit.USAGE, "Staging needs a cache on disk, and --cache-size is 0");
        }
    }

    @Override
    void run(SkerryClient client) {
        CacheOptions options = disk.withDisk(CacheOptions.DEFAULT, environment());
        String cluster = client.clusterId();
        try (ClientCache cache = ClientCache.open(options, secretKey())) {
            Staging staging = cache.staging(cluster);
            plan(client.objects(), staging);
            fetch(client.objects(), staging);
            if (!staging.isIntact()) {
                throw new Failure(Exit.FAILED, "Some of the data has been pushed out of the cache again, by another "
                        + "process or because the objects grew: stage it again, or with a larger --cache-size");
            }
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, String.valueOf(e.getMessage()));
        }
        summarise();
    }

    private void plan(ObjectStore objects, Staging staging) {
        for (Location.Remote prefix : prefixes) {
            long before = tally.filesFound.sum();
            forEach(objects, prefix, object -> {
                if (object.status().encryption().kind() == Encryption.Kind.CUSTOMER) {
                    throw new Failure(Exit.FAILED, new Location.Remote(prefix.bucket(), object.key()).text()
                            + " is sealed under a customer key, and cannot be cached. Nothing was staged");
                }
                staging.plan(object.size());
                tally.filesFound.increment();
                tally.bytesFound.add(object.size());
            });
            if (tally.filesFound.sum() == before) {
                throw new Failure(Exit.FAILED, "No key starts with " + prefix.text());
            }
        }
        tally.foundAll();
        if (staging.neededBytes() > staging.roomBytes()) {
            throw new Failure(Exit.FAILED, "The data does not fit: it needs " + Text.size(staging.neededBytes())
                    + ", and the cache in " + disk.folder(environment()) + " has room for "
                    + Text.size(staging.roomBytes()) + ". Nothing was staged; try --cache-size "
                    + (Math.ceilDiv(staging.neededBytes() + staging.neededBytes() / 64, 1 << 20) + 1) + "M");
        }
    }

    /** Lists the keys again rather than hold them all. The first failure stops it. */
    private void fetch(ObjectStore objects, Staging staging) {
        try (ProgressBar bar = new ProgressBar(tally); Jobs jobs = new Jobs(parallel)) {
            if (!quiet && ProgressBar.hasTerminal()) {
                bar.start();
            }
            for (Location.Remote prefix : prefixes) {
                forEach(objects, prefix, object -> {
                    for (long at = 0; at == 0 || at < object.size(); at += PART_BYTES) {
                        long offset = at;
                        jobs.start(() -> fetchPart(objects, staging, prefix.bucket(), object, offset));
                    }
                });
            }
            jobs.finish();
        }
    }

    private void fetchPart(ObjectStore objects, Staging staging, String bucket, ObjectInfo listed, long offset) {
        String name = new Location.Remote(bucket, listed.key()).text();
        long length = Math.min(PART_BYTES, listed.size() - offset);
        room.take(length);
        try (ObjectReader reader = objects.openUnread(bucket, listed.key())) {
            if (reader.info().size() != listed.size() || !reader.info().etag().equals(listed.etag())) {
                throw new Failure(Exit.FAILED, name + " changed while it was being staged: stage it again");
            }
            fetchedBytes.add(staging.fetch(reader, offset, length));
            tally.bytes.add(length);
            if (offset + length == listed.size()) {
                tally.copied.increment();
            }
        } catch (StoreException e) {
            throw new Failure(Exit.of(e.refusal()), name + ": " + e.getMessage());
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, String.valueOf(e.getMessage()));
        } finally {
            room.give(length);
        }
    }

    private void summarise() {
        if (json) {
            JsonObject summary = new JsonObject();
            summary.addProperty("objects", tally.copied.sum());
            summary.addProperty("bytes", tally.bytes.sum());
            summary.addProperty("fetchedBytes", fetchedBytes.sum());
            print(summary);
        } else if (!quiet) {
            print(Text.oneLine("Staged " + Text.count(tally.copied.sum(), "object") + " in "
                    + disk.folder(environment()) + ": " + Text.size(tally.bytes.sum()) + ", of which "
                    + Text.size(fetchedBytes.sum()) + " had to be fetched"));
        }
    }

    private static void forEach(ObjectStore objects, Location.Remote prefix, Consumer<ObjectInfo> action) {
        for (String after = ""; after != null;) {
            Page<ObjectInfo> page = objects.list(prefix.bucket(),
                    new ListQuery(prefix.key(), "", after, Limits.PAGE_ENTRIES));
            page.entries().forEach(action);
            after = page.next();
        }
    }
}
