package io.skerry.system.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.client.Endpoint;
import io.skerry.sdk.Skerry;
import io.skerry.sdk.SkerryException;
import io.skerry.system.cluster.Journal;
import io.skerry.system.process.SandboxedTest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Clients of all protocols that contend for one directory at a time, and for a few files. They set out in volleys, so
 * that even a light load has races, and no client waits for another, so that a node that hangs holds up nobody else.
 */
public final class Workload implements AutoCloseable {
    private static final List<String> PROTOCOLS = List.of("s3", "nfs", "sdk");
    private static final Duration BURST = Duration.ofSeconds(2);
    private static final int VOLLEY_MILLIS_IN_A_BURST = 90;
    private static final int VOLLEY_MILLIS = 300;
    /** Directories are made ahead, since fresh ones are most needed while none can be made. */
    private static final int DIRECTORIES_AHEAD = 12;
    /** A door with more calls under way than this gets only a trickle, which lasts until it answers again. */
    private static final int CROWD = 3;
    private static final Duration TRICKLE = Duration.ofMillis(400);

    private final List<String> buckets;
    private final History history;
    private final List<SdkDoor> clients = new ArrayList<>();
    private final List<SharedFile> files = new ArrayList<>();
    private final Map<String, byte[]> handles = new ConcurrentHashMap<>();
    private final IdentityHashMap<Door, Queueing> queues = new IdentityHashMap<>();
    private final Map<String, BlockingQueue<Directory>> fresh = new HashMap<>();
    private final List<Directory> used = new CopyOnWriteArrayList<>();
    private final AtomicInteger fileValues = new AtomicInteger();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private volatile List<List<Door>> doors = List.of();
    private volatile String busyBucket;
    private volatile long burstEndNanos = System.nanoTime();
    private volatile boolean stopped;

    private static final class Queueing {
        int calls;
        long lastNanos;
    }

    /** The buckets must be empty, and exported to this process. */
    public Workload(List<String> buckets, List<Endpoint> endpoints, Path historyFile) throws IOException {
        this.buckets = buckets;
        busyBucket = buckets.getFirst();
        history = new History(historyFile);
        for (String name : List.of("one", "two")) {
            clients.add(new SdkDoor(name,
                    Skerry.builder().endpoints(endpoints.stream().map(Endpoint::toString).toArray(String[]::new))
                            .key(SandboxedTest.ROOT.accessKey(), SandboxedTest.ROOT.secretKey()).connect()));
        }
        for (String bucket : buckets) {
            fresh.put(bucket, new ArrayBlockingQueue<>(DIRECTORIES_AHEAD));
            files.addAll(List.of(new SharedFile(bucket, "inline", 500), new SharedFile(bucket, "chunked", 20_000)));
        }
    }

    public void start(List<Gateway> gateways, long seed) throws IOException, InterruptedException {
        for (String bucket : buckets) {
            new NfsDoor(gateways.getFirst(), handles).mount(bucket);
        }
        files.forEach(file -> clients.getFirst().skerry().bucket(file.bucket()).put(file.name(), file.fresh()));
        use(gateways);
        threads.execute(this::makeDirectories);
        used.add(fresh.get(busyBucket).take());
        threads.execute(() -> pace(new SplittableRandom(seed)));
    }

    /** Names the nodes that later calls go to. */
    public void use(List<Gateway> gateways) {
        doors = List.of(gateways.stream().<Door>map(S3Door::new).toList(),
                gateways.stream().<Door>map(gateway -> new NfsDoor(gateway, handles)).toList(), List.copyOf(clients));
    }

    /** Raises the rate for a moment. */
    public void burst() {
        burstEndNanos = System.nanoTime() + BURST.toNanos();
    }

    /** Where most calls go now. */
    public String busyBucket() {
        return busyBucket;
    }

    public void turnToAnyBucket(RandomGenerator random) {
        busyBucket = pick(buckets, random);
    }

    /** A condition that holds once each protocol has had a few more changes acknowledged. */
    public Callable<Boolean> progress() {
        Map<String, Integer> before = PROTOCOLS.stream()
                .collect(Collectors.toMap(protocol -> protocol, history::changesThrough));
        return () -> PROTOCOLS.stream().allMatch(name -> history.changesThrough(name) >= before.get(name) + 2);
    }

    public void assertNoSurprise() {
        assertThat(history.surprises()).as("wrong bytes, and failures that no fault excuses").isEmpty();
    }

    /** Waits for the calls that are under way. */
    public void stop() {
        stopped = true;
        threads.close();
    }

    /** Reads every name and file that was ever used, and each through every protocol, until it gets an answer. */
    public void readEverything(RandomGenerator random) {
        for (List<Door> ofProtocol : doors) {
            for (Directory directory : used) {
                insist(ofProtocol, random, door -> perform(door, directory, Call.of(Call.Kind.LIST, "")));
            }
            for (SharedFile file : files) {
                insist(ofProtocol, random, door -> perform(door, file, Call.of(Call.Kind.READ, "")));
            }
        }
        for (Directory directory : used) {
            for (String name : Directory.NAMES) {
                insist(doors.getFirst(), random, door -> perform(door, directory, Call.of(Call.Kind.GET, name)));
            }
        }
    }

    /** Prints the counts, checks that every kind of call has succeeded, and says how many calls there were. */
    public String summary() {
        history.counts().forEach((call, outcomes) -> Journal.note("%-15s %s", call, outcomes));
        Map<Outcome, Integer> totals = new EnumMap<>(Outcome.class);
        history.counts().values().forEach(each -> each.forEach((outcome, n) -> totals.merge(outcome, n, Integer::sum)));
        assertThat(history.counts())
                .allSatisfy((call, outcomes) -> assertThat(outcomes).as(call).containsKey(Outcome.OK));
        return totals.values().stream().mapToInt(Integer::intValue).sum() + " calls " + totals;
    }

    @Override
    public void close() throws IOException {
        stopped = true;
        threads.shutdownNow();
        clients.forEach(client -> client.skerry().close());
        threads.close();
        history.close();
    }

    private void makeDirectories() {
        for (int number = 0; !stopped; LockSupport.parkNanos(20_000_000)) {
            String bucket = Collections.min(buckets, Comparator.comparingInt(each -> fresh.get(each).size()));
            if (fresh.get(bucket).remainingCapacity() > 0) {
                Directory next = new Directory(bucket, "d" + number++);
                try {
                    clients.getFirst().skerry().bucket(next.bucket).put(next.prefix(), new byte[0]);
                    fresh.get(bucket).add(next);
                } catch (SkerryException _) {
                    // The calls that are judged meet the same failure.
                }
            }
        }
    }

    private void pace(SplittableRandom random) {
        while (!stopped) {
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                SplittableRandom own = random.split();
                threads.execute(() -> visit(own));
            }
            int millis = System.nanoTime() - burstEndNanos < 0 ? VOLLEY_MILLIS_IN_A_BURST : VOLLEY_MILLIS;
            LockSupport.parkNanos(random.nextLong(2_000_000L * millis));
        }
    }

    /** Calls follow each other at once and through different doors, which is what shows a node that is behind. */
    private void visit(RandomGenerator random) {
        SharedFile file = random.nextInt(6) == 0 ? pick(files, random) : null;
        for (int left = random.nextInt(1, 4); left > 0 && !stopped; left--) {
            Door door = pick(pick(doors, random), random);
            if (enter(door)) {
                if (file != null) {
                    perform(door, file, fileCall(door, random));
                } else {
                    callOnADirectory(door, random);
                }
                leave(door);
            }
        }
    }

    private void callOnADirectory(Door door, RandomGenerator random) {
        Call.Kind kind = pick(door.kinds(), random);
        Directory directory = begin(!kind.changes() && random.nextInt(12) == 0 ? pick(used, random) : null);
        if (directory == null) {
            return;
        }
        int first = random.nextInt(Directory.NAMES.size());
        String name = Directory.NAMES.get(first);
        String to = Directory.NAMES.get((first + random.nextInt(1, Directory.NAMES.size())) % Directory.NAMES.size());
        int expected = directory.likelyValueOf(name);
        Call call = switch (kind) {
            case PUT, CREATE,
                    REPLACE ->
                new Call(kind == Call.Kind.REPLACE && expected == 0 ? Call.Kind.PUT : kind, name, "",
                        door instanceof NfsDoor ? directory.newBlankValue() : directory.newValue(random),
                        kind == Call.Kind.REPLACE ? expected : 0, List.of());
            case RENAME, RENAME_NEW -> new Call(kind, name, to, 0, 0, List.of());
            default -> Call.of(kind, name);
        };
        directory.end(perform(door, directory, call) == Outcome.UNKNOWN && kind.changes());
    }

    private Call fileCall(Door door, RandomGenerator random) {
        if (!door.writesFiles() || random.nextBoolean()) {
            return Call.of(Call.Kind.READ, "");
        }
        return new Call(Call.Kind.WRITE, "", "", fileValues.incrementAndGet(), 0,
                random.ints(2, 0, SharedFile.BLOCKS).distinct().boxed().toList());
    }

    /** Begins a call on an old directory, or else on the current one. Returns null if there is none with room. */
    private synchronized Directory begin(Directory old) {
        if (old == null && (used.getLast().isSpent() || !used.getLast().bucket.equals(busyBucket))) {
            Directory next = fresh.get(busyBucket).poll();
            if (next == null) {
                return null;
            }
            used.add(next);
        }
        Directory directory = old == null ? used.getLast() : old;
        directory.begin();
        return directory;
    }

    private synchronized boolean enter(Door door) {
        Queueing queue = queues.computeIfAbsent(door, _ -> new Queueing());
        if (queue.calls >= CROWD && System.nanoTime() - queue.lastNanos < TRICKLE.toNanos()) {
            return false;
        }
        queue.calls++;
        queue.lastNanos = System.nanoTime();
        return true;
    }

    private synchronized void leave(Door door) {
        queues.get(door).calls--;
    }

    private Outcome perform(Door door, Directory directory, Call call) {
        return history.record(door, directory, call, () -> door.call(directory, call));
    }

    private Outcome perform(Door door, SharedFile file, Call call) {
        return history.record(door, file, call, () -> door.call(file, call));
    }

    /** A healthy cluster on a busy machine may still have an election. */
    private static void insist(List<Door> among, RandomGenerator random, Function<Door, Outcome> read) {
        assertThat(Stream.generate(() -> read.apply(pick(among, random))).limit(5)
                .anyMatch(outcome -> outcome == Outcome.OK || outcome == Outcome.MISSING))
                .as("a final read is answered").isTrue();
    }

    private static <T> T pick(List<T> among, RandomGenerator random) {
        return among.get(random.nextInt(among.size()));
    }
}
