package io.skerry.server.simulation;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketOption;
import io.skerry.api.Credentials;
import io.skerry.api.Deletion;
import io.skerry.api.ListQuery;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.VersionInfo;
import io.skerry.api.file.FileType;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.setting.Versioning;
import io.skerry.server.cluster.Topology;
import io.skerry.server.cluster.VoterPlan;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlView;
import io.skerry.server.namespace.Receipts;
import io.skerry.server.store.KeyHierarchy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One seed's cluster: a storm of calls and faults, then a calm in which all must be there and all garbage must go. */
public final class World {
    static final int SHARDS = 2;
    static final Id CLUSTER = new Id(1, 1);
    static final Credentials ROOT_KEY = new Credentials("root", "a root secret");

    private static final Id FOUNDER = new Id(1L << 56, 0);
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final int STORM_TICKS = 14;
    /** Above the longest timeout and the longest rest of a repair that a storm can bring about. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(90);
    /** The ends of ids, what is shown only by its address, and fields that say little. */
    private static final Pattern NOISE = Pattern.compile("(?<=\\b[0-9a-f]{6})[0-9a-f]{26}\\b|[\\w.\\[]+@\\w+"
            + "|RowChange\\[.*?](, )?|, (checksum=-?\\d+|keyId=\\d+|\\w+=(false|null))");

    /** Stretching the cluster secret would take as long as several worlds, so all share their first keys. */
    private static Founding founding;

    final Scheduler scheduler;
    final Mix mix;
    final Network network;
    final Checker checker = new Checker(this);
    final Operator operator;
    /** The control group first. */
    final List<ModelGroup> groups;
    final List<Host> hosts = new ArrayList<>();
    final CompletableFuture<Boolean> founded = new CompletableFuture<>();
    final Map<Executor, Semaphore> pools = new HashMap<>();
    final List<Client.Key> objects = new ArrayList<>();
    final List<Register> cells = new ArrayList<>();
    /** The file's, or 0 in a world without one. */
    long inode;

    private final Map<Integer, Host> hostsByDevice = new HashMap<>();
    private final Consumer<String> trace;
    private final long[] counts;
    private boolean stormy;
    private Duration clockAhead = Duration.ZERO;

    private record Founding(KeyHierarchy keys, ControlCommand command) {}

    private World(long seed, Consumer<String> trace, long[] counts) {
        this.trace = trace;
        this.counts = counts;
        scheduler = new Scheduler(seed);
        mix = Mix.draw(scheduler);
        network = new Network(this);
        operator = new Operator(this);
        groups = IntStream.rangeClosed(0, SHARDS).mapToObj(number -> new ModelGroup(this, number)).toList();
    }

    /**
     * Only for the copy of this class that a {@link ModelLoader} has loaded, and for one thread at a time.
     *
     * @param trace may be null
     * @param counts by {@link Event}, to be added to
     */
    public static void run(long seed, Consumer<String> trace, long[] counts) {
        if (founding == null) {
            StandIns.serve(new World(0, null, counts));
            KeyHierarchy keys = KeyHierarchy.random();
            founding = new Founding(keys, keys.found(CLUSTER, FOUNDER, "a cluster secret", ROOT_KEY, false, START));
        }
        World world = new World(seed, trace, counts);
        StandIns.serve(world);
        world.scheduler.run(world::live);
    }

    boolean isStormy() {
        return stormy;
    }

    Instant now() {
        return START.plus(clockAhead).plusNanos(scheduler.nowNanos());
    }

    KeyHierarchy keys() {
        return founding.keys();
    }

    ModelGroup control() {
        return groups.getFirst();
    }

    ControlView controlView() {
        return new ControlView(control().rows);
    }

    List<ModelGroup> shards() {
        return groups.subList(1, groups.size());
    }

    Host addHost() {
        int number = hosts.size() + 1;
        hosts.add(new Host(this, new Id(FOUNDER.high() * number, 0), number));
        return hosts.getLast();
    }

    Host anyHost() {
        return scheduler.pick(hosts.stream().filter(host -> !host.isGone()).toList());
    }

    Host hostOf(Path path) {
        return hosts.stream().filter(host -> path.startsWith(host.root)).findAny().orElseThrow();
    }

    Host hostOf(int device) {
        return hostsByDevice.computeIfAbsent(device, _ -> {
            Id node = new Topology(controlView().nodes()).site(device).node();
            return hosts.stream().filter(host -> host.id.equals(node)).findAny().orElseThrow();
        });
    }

    @SuppressWarnings("EnumOrdinal")
    void count(Event event) {
        counts[event.ordinal()]++;
    }

    /** The line must not depend on being asked for, nor change anything. */
    void note(Supplier<String> line) {
        if (trace != null) {
            Thread thread = Thread.currentThread();
            trace.accept(String.format(Locale.ROOT, "%8.4f %s%s %s", scheduler.nowNanos() / 1e9,
                    scheduler.current().name, thread.isVirtual() ? "/" + thread.getName() : "",
                    NOISE.matcher(line.get()).replaceAll("").replace('\0', '.')));
        }
    }

    CompletableFuture<Boolean> spawn(String name, Runnable body) {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        scheduler.outside().start(name, () -> {
            body.run();
            ended.complete(true);
        });
        return ended;
    }

    void await(String what, BooleanSupplier condition) {
        awaitNone(() -> condition.getAsBoolean() ? null : what);
    }

    /** Makes a call through one node after another, until one has no excuse. */
    <T> T persist(Function<Host, T> call) {
        AtomicReference<T> result = new AtomicReference<>();
        awaitNone(() -> {
            try {
                result.set(call.apply(anyHost()));
                return null;
            } catch (StoreException e) {
                if (!Client.isExcuse(e)) {
                    throw e;
                }
                return "a call that is told: " + e.getMessage();
            }
        });
        return result.get();
    }

    private void insist(Consumer<Host> call) {
        persist(host -> {
            call.accept(host);
            return true;
        });
    }

    private void awaitNone(Supplier<String> obstacle) {
        long endNanos = scheduler.nowNanos() + PATIENCE_NANOS;
        for (String left; (left = obstacle.get()) != null; scheduler.sleep(mix.pace().tick().toNanos())) {
            if (scheduler.nowNanos() > endNanos) {
                throw new AssertionError("Waited in vain for " + left);
            }
        }
    }

    private void live() {
        note(mix::toString);
        found();
        furnish();

        stormy = true;
        List<CompletableFuture<Boolean>> actors = new ArrayList<>(List.of(spawn("operator", operator::run)));
        for (int number = 1; number <= mix.clients(); number++) {
            actors.add(spawn("client" + number, new Client(this)::run));
        }
        scheduler.sleep(STORM_TICKS * mix.pace().tick().toNanos());
        stormy = false;
        note(() -> "the storm is over");
        actors.forEach(CompletableFuture::join);

        Client client = new Client(this);
        if (scheduler.chance(0.3)) {
            readAll(client);
            deleteAll(client);
        }
        clockAhead = Receipts.RETENTION.multipliedBy(2);
        awaitNone(checker::leftover);
        checker.auditAll();
        readAll(client);
    }

    private void found() {
        decree(founding.command());
        for (ModelGroup shard : shards()) {
            if (controlView().group(shard.number) == null) {
                decree(new ControlCommand.AddShard(FOUNDER));
            }
            decree(new ControlCommand.ReportVoters(shard.number, List.of(FOUNDER)));
        }
        decree(new ControlCommand.StartScrub(START.toEpochMilli()));
        IntStream.range(0, mix.nodes()).mapToObj(_ -> addHost().start()).toList().forEach(CompletableFuture::join);
        new VoterPlan(new Topology(controlView().nodes()), controlView().groups(), _ -> true).changes()
                .forEach((group, voters) -> {
                    decree(new ControlCommand.WantVoters(group, voters));
                    decree(new ControlCommand.ReportVoters(group, voters));
                });
        groups.forEach(group -> group.elect(anyHost()));
        founded.complete(true);
    }

    private void furnish() {
        Stream.of("a", "d/b", "d/c").limit(mix.keys()).forEach(key -> objects.add(new Client.Key(Client.MAIN, key)));
        anyHost().call(node -> node.store().buckets().create(Client.MAIN, mix.settings()));
        if (mix.versioned()) {
            anyHost().run(
                    node -> node.store().buckets().setOption(Client.MAIN, BucketOption.VERSIONING, Versioning.ENABLED));
        }
        if (mix.calls().contains(Client.Call.RECYCLE_BUCKET)) {
            objects.add(new Client.Key(Client.SCRATCH, "a"));
            anyHost().call(node -> node.store().buckets().create(Client.SCRATCH, mix.settings()));
        }
        if (mix.calls().stream().anyMatch(Client.Call::isOfFile)) {
            IntStream.range(0, Client.CELLS).forEach(cell -> cells.add(new Register("Cell " + cell, Client.HOLE)));
            inode = anyHost().call(node -> node.store().files(Client.MAIN).directories().create(User.ROOT, Volume.ROOT,
                    Client.FILE, NewFile.of(FileType.REGULAR, NewAttributes.NONE))).file().inode();
        }
    }

    private void readAll(Client client) {
        objects.forEach(key -> insist(host -> client.get(host, key)));
        if (inode != 0) {
            insist(client::readFile);
        }
    }

    private void deleteAll(Client client) {
        insist(host -> host.run(node -> {
            Store store = node.store();
            for (BucketInfo bucket : store.buckets().list()) {
                objects.stream().filter(key -> key.bucket().equals(bucket.name()))
                        .forEach(key -> client.delete(host, key));
                store.uploads().list(bucket.name(), ListQuery.ALL, "").entries().forEach(
                        upload -> store.uploads().abort(new UploadRef(bucket.name(), upload.key(), upload.id())));
            }
            for (VersionInfo left : store.objects().listVersions(Client.MAIN, ListQuery.ALL, "").page().entries()) {
                store.objects().delete(Client.MAIN,
                        Deletion.ofVersion(left.object().key(), left.object().status().version()));
            }
        }));
        inode = 0;
    }

    private void decree(ControlCommand command) {
        control().decree(ControlMachine.SCOPE, command.encode());
    }
}
