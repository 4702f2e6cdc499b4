package io.skerry.system.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.Writer;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.upkeep.Pace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The objects that a store has acknowledged, and so must have. */
final class Goods {
    /** Each write is of a key that came before, or new. The last two sizes are too long for an inode. */
    private static final int[] SIZES = {4000, 100, 4000, 20_000, 70_000};

    private final List<String> buckets;
    private final Map<Name, Content> stored = new LinkedHashMap<>();
    /** The writes that have failed since a key's last acknowledged one, and may have happened. */
    private final Map<Name, List<Content>> doubtful = new HashMap<>();
    private int writes;

    private record Name(String bucket, String key) {}

    private record Content(int seed, int size) {
        byte[] bytes() {
            byte[] bytes = new byte[size];
            new SplittableRandom(seed).nextBytes(bytes);
            return bytes;
        }
    }

    Goods(Store store, int bucketCount) {
        buckets = IntStream.range(0, bucketCount).mapToObj(number -> "goods-" + number).toList();
        buckets.forEach(bucket -> store.buckets().create(bucket, BucketSettings.DEFAULT));
    }

    /** Small segments, so that there are several, and brisk upkeep. */
    static NodeConfig config(Path data) {
        Duration never = Duration.ofDays(1);
        return NodeConfig.of(data).withDevice(new DeviceOptions(Durability.SYNC, 256 << 10, 0)).withPace(
                new Pace(Duration.ofMillis(100), Duration.ofMillis(50), Duration.ofSeconds(15), never, never, never));
    }

    /** Writes some of each size to each bucket, and tries again for as long as the store is unavailable. */
    void add(Store store, int rounds) throws InterruptedException {
        for (int left = rounds * SIZES.length * buckets.size(); left > 0; left--) {
            while (!tryAdd(store)) {
                Thread.sleep(50);
            }
        }
    }

    /** One write, and whether it was acknowledged. The shortest replace each other, so that an older state shows. */
    boolean tryAdd(Store store) {
        int number = writes++;
        Content content = new Content(number, SIZES[number / buckets.size() % SIZES.length]);
        Name name = new Name(buckets.get(number % buckets.size()), content.size() == 100 ? "again" : "k" + number);
        try {
            put(store, name.bucket(), name.key(), content.bytes());
            stored.put(name, content);
            doubtful.remove(name);
            return true;
        } catch (StoreException e) {
            assertThat(e.refusal()).as("%s", e).isIn(Refusal.UNAVAILABLE, Refusal.BUSY);
            doubtful.computeIfAbsent(name, _ -> new ArrayList<>()).add(content);
            return false;
        }
    }

    static void put(Store store, String bucket, String key, byte[] body) {
        try (Writer<ObjectInfo> writer = store.objects().put(bucket, key, ObjectMetadata.EMPTY, Precondition.NONE,
                new BodyOptions(body.length, true, null))) {
            writer.write(ByteBuffer.wrap(body));
            writer.commit(Expected.NOTHING);
        }
    }

    /** Lists and reads everything, and returns the failures. A wrong answer, "not found" too, fails the test. */
    List<StoreException> audit(Store store) {
        List<StoreException> failures = new ArrayList<>();
        for (String bucket : buckets) {
            attempt(failures, () -> assertThat(store.objects().list(bucket, ListQuery.ALL).entries().stream()
                    .map(object -> new Name(bucket, object.key())).filter(this::isDue))
                    .containsExactlyInAnyOrderElementsOf(
                            stored.keySet().stream().filter(name -> name.bucket().equals(bucket)).toList()));
        }
        stored.forEach((name, content) -> attempt(failures, () -> read(store, name, content)));
        return failures;
    }

    /** An election may make a request fail, but damage that peers can make up for may not. */
    void assertIntact(Store store) {
        for (List<StoreException> failures = audit(store); !failures.isEmpty(); failures = audit(store)) {
            assertThat(failures).allMatch(failure -> failure.refusal() == Refusal.UNAVAILABLE);
            assertThat(Thread.currentThread().isInterrupted()).as("%s", failures).isFalse();
        }
    }

    int size() {
        return stored.size();
    }

    private boolean isDue(Name name) {
        return stored.containsKey(name) || !doubtful.containsKey(name);
    }

    /** Also what came before an error must be right. The writes of one key all have one size. */
    private void read(Store store, Name name, Content acknowledged) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ObjectReader reader = store.objects().open(name.bucket(), name.key())) {
            assertThat(reader.info().size()).as("the size of %s", name).isEqualTo(acknowledged.size());
            reader.transferTo(0, acknowledged.size(), out);
            assertThat(out.size()).isEqualTo(acknowledged.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            assertThat(Stream.concat(Stream.of(acknowledged), doubtful.getOrDefault(name, List.of()).stream())
                    .map(content -> Arrays.mismatch(out.toByteArray(), content.bytes())))
                    .as("the first wrong byte of %s", name).containsAnyOf(-1, out.size());
        }
    }

    private static void attempt(List<StoreException> failures, Runnable request) {
        try {
            request.run();
        } catch (StoreException e) {
            assertThat(e.refusal()).as("%s", e).isIn(Refusal.DAMAGED, Refusal.UNAVAILABLE);
            failures.add(e);
        }
    }
}
