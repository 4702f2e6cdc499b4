package io.skerry.system.power;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.KeyInfo;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Renaming;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.Writer;
import io.skerry.api.file.Contents;
import io.skerry.api.file.FileType;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.internal.Digests;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One caller with a tenant and buckets of its own, who makes one change at a time and knows what the store must hold.
 * That is a map of <em>facts</em>, such as "object k3" to the MD5 of its bytes.
 */
final class Customer {
    private static final int[] SIZES = {0, 100, 4000, 4000, 4096, 5000, 5000, 20_000, 70_000, 140_000};
    private static final int LEAST_PART_BYTES = 5 << 20;
    private static final int KEYS = 40;
    private static final String TENANT = "tenant";
    private static final String ACCESS_KEYS = "access keys";
    private static final String BUCKET = "bucket ";
    private static final String WRITE = "write ";
    private static final String OBJECT = "object ";
    /** Its value is the MD5s of its parts, with spaces. */
    private static final String UPLOAD = "upload ";

    private final String name;
    private final BucketSettings settings;
    private final Random random;
    private final Map<String, byte[]> bodies = new HashMap<>();
    private Map<String, String> facts = new TreeMap<>();
    /** The change that was not answered, if any. */
    private Change unknown;
    private long acknowledged;

    /** @param after the facts once it has been made */
    private record Change(String what, Map<String, String> after, Consumer<Store> call) {
        /** Upkeep may finish one of these long after its caller has gone. */
        boolean mayLandLate() {
            return what.startsWith(BUCKET);
        }

        /** The refusal of its last call says nothing of the others: a write is taken before its commit fails. */
        boolean takesSeveralCalls() {
            return mayLandLate() || what.startsWith(WRITE);
        }
    }

    Customer(String name, BucketSettings settings, long seed) {
        this.name = name;
        this.settings = settings;
        this.random = new Random(seed);
    }

    long acknowledged() {
        return acknowledged;
    }

    /** A bucket that it has asked for without an answer, and has not seen. That may have a name and no rows. */
    Optional<String> unbornBucket() {
        return Optional.ofNullable(unknown).map(Change::what)
                .filter(what -> what.startsWith(BUCKET) && !facts.containsKey(what))
                .map(what -> what.substring(BUCKET.length()));
    }

    /** Makes so many changes, or stops at the first that is not acknowledged. An audit must come in between. */
    void work(Store store, int changes) {
        for (int made = 0; made < changes; made++) {
            unknown = unknown == null ? next() : unknown;
            try {
                unknown.call().accept(store);
            } catch (StoreException e) {
                System.err.println(name + " was refused " + unknown.what() + ": " + e.getMessage());
                switch (e.refusal()) {
                    case UNAVAILABLE -> {
                    }
                    // These promise that nothing was done. A disk without power has no room either.
                    case BUSY, OUT_OF_SPACE -> unknown = unknown.takesSeveralCalls() ? unknown : null;
                    default -> throw new AssertionError(name + " was refused " + unknown.what(), e);
                }
                return;
            }
            facts = unknown.after();
            unknown = null;
            acknowledged++;
        }
    }

    /** Reads everything. It is as acknowledged, with or without the whole of the unknown change, and must stay so. */
    void audit(Store store) throws IOException {
        Map<String, String> seen = read(store);
        if (unknown != null && unknown.what().startsWith(WRITE)) {
            allowStartOfWrite(OBJECT + unknown.what().substring(WRITE.length()), seen);
        }
        if (unknown == null || !seen.equals(unknown.after())) {
            assertThat(differences(facts, seen)).as("what %s finds changed, with %s unknown", name,
                    unknown == null ? "nothing" : unknown.what()).isEmpty();
        }
        facts = seen;
        unknown = unknown != null && unknown.mayLandLate() ? unknown : null;
        bodies.keySet().removeIf(md5 -> facts.values().stream().noneMatch(fact -> fact.contains(md5)));
    }

    /** Unlike an object, a file that is changed in place may be left with the start of an uncommitted write. */
    private void allowStartOfWrite(String file, Map<String, String> seen) {
        byte[] old = bodies.get(facts.get(file));
        byte[] found = bodies.get(seen.get(file));
        if (found != null && found.length == old.length && !Arrays.equals(found, old)) {
            int end = Arrays.mismatch(found, bodies.get(unknown.after().get(file)));
            if (end >= 0 && Arrays.equals(found, end, old.length, old, end, old.length)) {
                System.err.println(name + " finds the start of a write in " + file + ", up to byte " + end);
                facts.put(file, seen.get(file));
            }
        }
    }

    private static List<String> differences(Map<String, String> due, Map<String, String> seen) {
        return Stream.concat(due.keySet().stream(), seen.keySet().stream()).distinct()
                .filter(fact -> !Objects.equals(due.get(fact), seen.get(fact)))
                .map(fact -> fact + " is " + seen.get(fact) + " and not " + due.get(fact)).toList();
    }

    private Map<String, String> read(Store store) throws IOException {
        Map<String, String> seen = new TreeMap<>();
        if (store.admin().listTenants().contains(name)) {
            seen.put(TENANT, "");
            seen.put(ACCESS_KEYS, Integer.toString(accessKeys(store).size()));
        }
        store.buckets().list().stream().filter(bucket -> bucket.name().startsWith(name))
                .forEach(bucket -> seen.put(BUCKET + bucket.name(), ""));
        if (seen.containsKey(BUCKET + name)) {
            for (ObjectInfo object : store.objects().list(name, ListQuery.ALL).entries()) {
                try (ObjectReader reader = store.objects().open(name, object.key())) {
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) object.size());
                    reader.transferTo(0, object.size(), bytes);
                    seen.put(OBJECT + object.key(), remember(bytes.toByteArray()));
                }
            }
            for (UploadInfo upload : store.uploads().list(name, ListQuery.ALL, "").entries()) {
                seen.merge(UPLOAD + upload.key(), String.join(" ", store.uploads()
                        .listParts(new UploadRef(name, upload.key(), upload.id()), 0, 10).parts().stream()
                        .map(PartInfo::etag).toList()), (one, other) -> "two uploads");
            }
        }
        return seen;
    }

    private Change next() {
        if (!facts.containsKey(TENANT)) {
            return change(TENANT, store -> store.admin().createTenant(name), TENANT, "", ACCESS_KEYS, "0");
        }
        if (!facts.containsKey(BUCKET + name)) {
            return toggleBucket(name);
        }
        int kind = random.nextInt(100);
        if (kind < 2) {
            return toggleBucket(name + "-" + random.nextInt(2));
        }
        if (kind < 4) {
            return changeAccessKeys();
        }
        if (kind < 14) {
            return advanceUpload("upload" + random.nextInt(2));
        }
        if (kind < 28) {
            return writeFile("file" + oftenSmall(8));
        }
        String key = key();
        if (kind < 70 || !facts.containsKey(OBJECT + key)) {
            return put(key);
        }
        return kind < 80
                ? rename(key, key())
                : change("delete " + key, store -> store.objects().delete(name, key, Precondition.NONE),
                        OBJECT + key, null);
    }

    /** Some keys change all the time, and others lie still through many cuts. */
    private String key() {
        int number = oftenSmall(KEYS);
        return (number % 3 == 2 ? "d" + number % 2 + "/" : "") + "k" + number;
    }

    private int oftenSmall(int bound) {
        return (int) (bound * Math.pow(random.nextDouble(), 4));
    }

    private Change put(String key) {
        // Now and then one of several chunks, under the key that changes soonest.
        String body = key.equals("k0") && random.nextInt(200) == 0 ? body((4 << 20) + 5000) : body();
        byte[] bytes = bodies.get(body);
        return change("put " + key, store -> send(store.objects().put(name, key, ObjectMetadata.EMPTY,
                Precondition.NONE, new BodyOptions(bytes.length, false, null)), bytes), OBJECT + key, body);
    }

    private Change rename(String from, String to) {
        return from.equals(to)
                ? put(from)
                : change("rename " + from + " to " + to, store -> store.objects().rename(name, Renaming.of(from, to)),
                        OBJECT + to, facts.get(OBJECT + from), OBJECT + from, null);
    }

    /** An upload takes a change for each of its steps, so it lives through cuts too. */
    private Change advanceUpload(String key) {
        String fact = UPLOAD + key;
        if (!facts.containsKey(fact)) {
            return facts.containsKey(OBJECT + key)
                    ? change("delete " + key, store -> store.objects().delete(name, key, Precondition.NONE),
                            OBJECT + key, null)
                    : change("begin " + key, store -> store.uploads().create(name, key, ObjectMetadata.EMPTY, null),
                            fact, "");
        }
        List<String> parts = facts.get(fact).isEmpty() ? List.of() : List.of(facts.get(fact).split(" ", -1));
        if (parts.isEmpty() || bodies.get(parts.getLast()).length == LEAST_PART_BYTES) {
            String part = parts.isEmpty() && random.nextInt(150) == 0 ? body(LEAST_PART_BYTES) : body();
            byte[] bytes = bodies.get(part);
            return change("add a part to " + key, store -> send(store.uploads().putPart(upload(store, key),
                    parts.size() + 1, new BodyOptions(bytes.length, true, null)), bytes),
                    fact, (facts.get(fact) + " " + part).strip());
        }
        if (random.nextInt(5) == 0) {
            return change("abort " + key, store -> store.uploads().abort(upload(store, key)), fact, null);
        }
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        parts.forEach(part -> whole.writeBytes(bodies.get(part)));
        List<CompletedPart> listed = IntStream.range(0, parts.size())
                .mapToObj(index -> new CompletedPart(index + 1, parts.get(index), null)).toList();
        return change("complete " + key, store -> store.uploads().complete(upload(store, key), listed,
                Precondition.NONE, null, whole.size()), fact, null, OBJECT + key, remember(whole.toByteArray()));
    }

    private UploadRef upload(Store store, String key) {
        return new UploadRef(name, key,
                store.uploads().list(name, new ListQuery(key, "", "", 1), "").entries().getFirst().id());
    }

    private Change writeFile(String file) {
        if (!facts.containsKey(OBJECT + file)) {
            return change("create " + file, store -> store.files(name).directories().create(User.ROOT, Volume.ROOT,
                    file, NewFile.of(FileType.REGULAR, NewAttributes.NONE)), OBJECT + file, body(0));
        }
        byte[] patch = bodies.get(body(1 + random.nextInt(random.nextBoolean() ? 2000 : 30_000)));
        byte[] old = bodies.get(facts.get(OBJECT + file));
        int offset = random.nextInt(Math.min(old.length + 1000, 40_000));
        byte[] patched = Arrays.copyOf(old, Math.max(old.length, offset + patch.length));
        System.arraycopy(patch, 0, patched, offset, patch.length);
        return change(WRITE + file, store -> {
            Volume volume = store.files(name);
            long inode = volume.directories().lookup(User.ROOT, Volume.ROOT, file).inode();
            long verifier = volume.contents().write(User.ROOT, inode, offset, ByteBuffer.wrap(patch), Contents.UNFENCED)
                    .verifier();
            if (volume.contents().commit(inode).verifier() != verifier) {
                throw new StoreException(Refusal.UNAVAILABLE, "The write must be sent again");
            }
        }, OBJECT + file, remember(patched));
    }

    /** It may be made again. */
    private Change toggleBucket(String bucket) {
        boolean creates = !facts.containsKey(BUCKET + bucket);
        return change(BUCKET + bucket, store -> {
            try {
                if (creates) {
                    store.buckets().create(bucket, settings);
                } else {
                    store.buckets().delete(bucket);
                }
            } catch (StoreException e) {
                if (e.refusal() != (creates ? Refusal.BUCKET_EXISTS : Refusal.NO_SUCH_BUCKET)) {
                    throw e;
                }
            }
        }, BUCKET + bucket, creates ? "" : null);
    }

    private Change changeAccessKeys() {
        int count = Integer.parseInt(facts.get(ACCESS_KEYS));
        return random.nextInt(4) >= count
                ? change("create a key", store -> store.admin().createKey(name), ACCESS_KEYS,
                        Integer.toString(count + 1))
                : change("delete a key", store -> store.admin().deleteKey(accessKeys(store).getFirst().accessKey()),
                        ACCESS_KEYS, Integer.toString(count - 1));
    }

    private List<KeyInfo> accessKeys(Store store) {
        return store.admin().listKeys().stream().filter(key -> key.tenant().equals(name)).toList();
    }

    /** {@code outcome} has facts and their new values in turn, with null for one that ends. */
    private Change change(String what, Consumer<Store> call, String... outcome) {
        Map<String, String> after = new TreeMap<>(facts);
        for (int i = 0; i < outcome.length; i += 2) {
            String value = outcome[i + 1];
            after.compute(outcome[i], (_, _) -> value);
        }
        return new Change(what, after, call);
    }

    /** Some repeat, for deduplication to find. */
    private String body() {
        int size = SIZES[random.nextInt(SIZES.length)];
        return random.nextInt(4) == 0 ? remember(new byte[size]) : body(size);
    }

    private String body(int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(random.nextLong()).nextBytes(bytes);
        return remember(bytes);
    }

    private String remember(byte[] bytes) {
        String md5 = HexFormat.of().formatHex(Digests.md5().digest(bytes));
        bodies.put(md5, bytes);
        return md5;
    }

    private static void send(Writer<?> writer, byte[] bytes) {
        try (writer) {
            writer.write(ByteBuffer.wrap(bytes));
            writer.commit(Expected.NOTHING);
        }
    }
}
