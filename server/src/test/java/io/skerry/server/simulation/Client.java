package io.skerry.server.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skerry.api.BodyOptions;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.Writer;
import io.skerry.api.file.Contents;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.User;
import io.skerry.server.namespace.Receipt;
import io.skerry.server.namespace.Request;
import io.skerry.server.simulation.ModelLoader.Sizes;
import io.skerry.server.store.Requests;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Makes calls through any node's real store, and holds each answer against what has been acknowledged. */
final class Client {
    static final String MAIN = "main";
    /** Is deleted and made anew. */
    static final String SCRATCH = "scratch";
    static final String FILE = "file";
    static final String ABSENT = "(absent)";
    /** A file is written in whole cells, and each is judged by itself. */
    static final int CELL_BYTES = 8;
    static final int CELLS = 12;
    static final String HOLE = "\0".repeat(CELL_BYTES);

    private static final List<Integer> SIZES = List.of(Sizes.INLINE, Sizes.FRAME, Sizes.CHUNK, Sizes.CHUNK,
            Sizes.CHUNK + Sizes.FRAME, 2 * Sizes.CHUNK + 1);
    /** What a node may answer for no fault of the caller. */
    private static final Set<Refusal> EXCUSES = EnumSet.of(Refusal.UNAVAILABLE, Refusal.MOVING, Refusal.BUSY);
    /** What may come of other clients' calls. */
    private static final Set<Refusal> CONFLICTS = EnumSet.of(Refusal.NO_SUCH_KEY, Refusal.NO_SUCH_BUCKET,
            Refusal.BUCKET_EXISTS, Refusal.BUCKET_NOT_EMPTY);

    private final World world;
    private final Scheduler dice;

    enum Call {
        PUT,
        GET,
        DELETE,
        DELETE_ALL,
        COPY,
        UPLOAD,
        WRITE_FILE,
        CUT_FILE,
        READ_FILE,
        RECYCLE_BUCKET;

        boolean isOfFile() {
            return this == WRITE_FILE || this == CUT_FILE || this == READ_FILE;
        }
    }

    record Key(String bucket, String name, Register register) {
        Key(String bucket, String name) {
            this(bucket, name, new Register(bucket + "/" + name, ABSENT));
        }

        @Override
        public String toString() {
            return bucket + "/" + name;
        }
    }

    Client(World world) {
        this.world = world;
        this.dice = world.scheduler;
    }

    void run() {
        while (world.isStormy()) {
            Host host = world.anyHost();
            Key key = dice.pick(world.objects);
            try {
                switch (dice.pick(world.mix.calls())) {
                    case PUT -> put(host, key);
                    case GET -> get(host, key);
                    case DELETE -> delete(host, key);
                    case DELETE_ALL -> deleteAll(host);
                    case COPY -> copy(host, dice.pick(world.objects), key);
                    case UPLOAD -> upload(host, key);
                    case WRITE_FILE -> writeFile(host);
                    case CUT_FILE -> cutFile(host);
                    case READ_FILE -> readFile(host);
                    case RECYCLE_BUCKET -> recycle(host);
                }
            } catch (StoreException e) {
                world.note(() -> "is told " + e.refusal() + ": " + e.getMessage());
                if (!isExcuse(e) && !CONFLICTS.contains(e.refusal())) {
                    throw e;
                }
            }
            dice.sleep(dice.random.nextLong(3 * world.mix.pace().tick().toNanos()));
        }
    }

    static boolean isExcuse(StoreException failure) {
        return EXCUSES.contains(failure.refusal());
    }

    void get(Host host, Key key) {
        Register.Read read = key.register().read();
        String found;
        try {
            found = host.call(node -> {
                try (ObjectReader reader = node.store().objects().open(key.bucket(), key.name())) {
                    dawdle();
                    return textOf(reader);
                }
            });
        } catch (StoreException e) {
            // A bucket may be deleted under a read that has begun, but only once the key has been.
            if (e.refusal() != Refusal.NO_SUCH_KEY && e.refusal() != Refusal.NO_SUCH_BUCKET) {
                throw e;
            }
            found = ABSENT;
        }
        String value = found;
        world.note(() -> "reads " + key + " on " + host + ": " + value);
        read.saw(value);
        world.count(Event.READS_JUDGED);
    }

    void delete(Host host, Key key) {
        change(host, key, ABSENT, store -> store.objects().delete(key.bucket(), key.name(), Precondition.NONE));
    }

    void readFile(Host host) {
        List<Register.Read> reads = world.cells.stream().map(Register::read).toList();
        ByteBuffer bytes = ByteBuffer.allocate(CELLS * CELL_BYTES);
        host.call(node -> node.store().files(MAIN).contents().read(User.ROOT, world.inode, 0, bytes));
        String text = new String(bytes.array(), ISO_8859_1);
        world.note(() -> "reads the file on " + host + ": " + text);
        for (int cell = 0; cell < CELLS; cell++) {
            reads.get(cell).glimpsed(text.substring(cell * CELL_BYTES, (cell + 1) * CELL_BYTES));
        }
        world.count(Event.READS_JUDGED);
    }

    private void put(Host host, Key key) {
        String body = body();
        change(host, key, body, store -> send(body, store.objects().put(key.bucket(), key.name(), ObjectMetadata.EMPTY,
                Precondition.NONE, optionsFor(body))));
    }

    /** Each key takes a command of its own here, so a refusal may leave some of them deleted. */
    private void deleteAll(Host host) {
        List<Key> keys = world.objects.stream().filter(key -> key.bucket().equals(MAIN)).toList();
        world.note(() -> "deletes " + keys + " on " + host);
        List<Register.Write> writes = keys.stream().map(key -> key.register().write(ABSENT)).toList();
        if (request(host, MAIN, store -> store.objects().deleteAll(MAIN, keys.stream().map(Key::name).toList()))) {
            acknowledge(writes);
        } else {
            writes.forEach(Register.Write::refused);
        }
    }

    /** The source is now and then the file, whose chunks the copy shares while writes cut them up. */
    private void copy(Host host, Key from, Key to) {
        boolean ofFile = world.inode != 0 && dice.chance(0.3);
        Register.Read read = from.register().read();
        host.call(node -> {
            ObjectStore objects = node.store().objects();
            try (ObjectReader source = ofFile ? objects.open(MAIN, FILE) : objects.open(from.bucket(), from.name())) {
                String body = textOf(source);
                if (!ofFile) {
                    read.saw(body);
                }
                dawdle();
                world.note(() -> "copies to " + to + ": " + body);
                Register.Write write = to.register().write(body);
                settle(write, () -> {
                    objects.copy(source, to.bucket(), to.name(), ObjectMetadata.EMPTY, Precondition.NONE, null);
                    return true;
                });
                return body;
            }
        });
    }

    private void upload(Host host, Key key) {
        UploadRef upload = new UploadRef(key.bucket(), key.name(), host
                .call(node -> node.store().uploads().create(key.bucket(), key.name(), ObjectMetadata.EMPTY, null))
                .id());
        Map<Integer, CompletedPart> parts = new TreeMap<>();
        Map<Integer, String> bodies = new TreeMap<>();
        try {
            for (int left = dice.random.nextInt(1, 4); left > 0; left--) {
                int number = dice.random.nextInt(1, 3);
                String body = body();
                PartInfo part = world.anyHost()
                        .call(node -> send(body, node.store().uploads().putPart(upload, number, optionsFor(body))));
                parts.put(number, new CompletedPart(number, part.etag(), null));
                bodies.put(number, body);
            }
            // The rest are left for the end of the storm, or for the deletion of their bucket.
            if (dice.chance(0.8)) {
                change(host, key, String.join("", bodies.values()), store -> store.uploads().complete(upload,
                        List.copyOf(parts.values()), Precondition.NONE, null, BodyOptions.UNKNOWN_SIZE));
            }
        } catch (StoreException e) {
            if (e.refusal() != Refusal.NO_SUCH_UPLOAD || key.bucket().equals(MAIN)) {
                throw e;
            }
        }
    }

    private void writeFile(Host host) {
        int first = dice.chance(0.3) ? 0 : dice.random.nextInt(CELLS);
        int end = Math.min(CELLS, first + dice.pick(List.of(1, 2, 3, CELLS)));
        String text = text(dice.random.nextLong(), (end - first) * CELL_BYTES);
        world.note(() -> "writes cells from " + first + " on " + host + ": " + text);
        List<Register.Write> writes = IntStream.range(0, end - first).mapToObj(
                at -> world.cells.get(first + at).write(text.substring(at * CELL_BYTES, (at + 1) * CELL_BYTES)))
                .toList();
        boolean isKept = host.call(node -> {
            Contents contents = node.store().files(MAIN).contents();
            long verifier = contents.write(User.ROOT, world.inode, (long) first * CELL_BYTES,
                    ByteBuffer.wrap(text.getBytes(ISO_8859_1)), Contents.UNFENCED).verifier();
            dawdle();
            return contents.commit(world.inode).verifier() == verifier;
        });
        if (isKept) {
            acknowledge(writes);
        }
    }

    private void cutFile(Host host) {
        int kept = dice.random.nextInt(CELLS);
        world.note(() -> "cuts the file to " + kept + " cells on " + host);
        List<Register.Write> writes = world.cells.stream().skip(kept).map(cell -> cell.write(HOLE)).toList();
        host.call(node -> node.store().files(MAIN).inodes().set(User.ROOT, world.inode,
                NewAttributes.NONE.withSize((long) kept * CELL_BYTES), null));
        acknowledge(writes);
    }

    private void recycle(Host host) {
        try {
            delete(host, world.objects.getLast());
            world.note(() -> "deletes the bucket " + SCRATCH + " on " + host);
            host.run(node -> node.store().buckets().delete(SCRATCH));
        } finally {
            host.call(node -> node.store().buckets().create(SCRATCH, world.mix.settings()));
        }
    }

    private void change(Host host, Key key, String value, Consumer<Store> call) {
        world.note(() -> "writes " + key + " on " + host + ": " + value);
        settle(key.register().write(value), () -> request(host, key.bucket(), call));
    }

    /** Only UNAVAILABLE leaves it open whether a write has happened. */
    private void settle(Register.Write write, BooleanSupplier call) {
        try {
            if (call.getAsBoolean()) {
                acknowledge(List.of(write));
            } else {
                write.refused();
            }
        } catch (StoreException e) {
            if (e.refusal() != Refusal.UNAVAILABLE) {
                write.refused();
            }
            throw e;
        }
    }

    /** Makes a change, at times as a native client does. Says whether it is done, or else is known never to be. */
    private boolean request(Host host, String bucket, Consumer<Store> call) {
        // A bucket's receipts go with it.
        if (!bucket.equals(MAIN) || !dice.chance(world.mix.recalls())) {
            host.run(node -> call.accept(node.store()));
            return true;
        }
        Request request = new Request(world.now().toEpochMilli(), dice.random.nextLong(), 0);
        try {
            return host.call(node -> Requests.under(request, false, () -> {
                call.accept(node.store());
                return true;
            }));
        } catch (StoreException e) {
            if (e.refusal() != Refusal.UNAVAILABLE) {
                throw e;
            }
            Receipt.State state = world
                    .persist(other -> other.call(node -> node.catalog().bucket(MAIN).recall(request)))
                    .state();
            world.count(Event.REQUESTS_RECALLED);
            world.note(() -> "recalls its request: " + state);
            if (state == Receipt.State.CUT_SHORT) {
                throw e;
            }
            return state == Receipt.State.DONE;
        }
    }

    private void acknowledge(List<Register.Write> writes) {
        world.note(() -> "has its write acknowledged");
        world.count(Event.WRITES_ACKNOWLEDGED);
        writes.forEach(Register.Write::happened);
    }

    private <T> T send(String body, Writer<T> writer) {
        try (writer) {
            writer.write(ByteBuffer.wrap(body.getBytes(ISO_8859_1)));
            dawdle();
            return writer.commit(Expected.NOTHING);
        }
    }

    private void dawdle() {
        if (world.isStormy() && dice.chance(0.15)) {
            dice.sleep(world.mix.longTimeNanos(dice.random));
        }
    }

    /** In a bucket that deduplicates, most bodies share their chunks. */
    private String body() {
        boolean isCommon = world.mix.settings().dedup() && dice.chance(0.8);
        return text(isCommon ? dice.random.nextInt(2) : dice.random.nextLong(), dice.pick(SIZES));
    }

    private static BodyOptions optionsFor(String body) {
        return new BodyOptions(body.length(), true, null);
    }

    private static String text(long seed, int length) {
        SplittableRandom letters = new SplittableRandom(seed);
        char[] text = new char[length];
        for (int at = 0; at < length; at++) {
            text[at] = (char) letters.nextInt('a', 'z' + 1);
        }
        return new String(text);
    }

    private static String textOf(ObjectReader reader) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            reader.transferTo(0, reader.info().size(), out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(ISO_8859_1);
    }
}
