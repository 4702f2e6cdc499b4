package io.skerry.server.simulation;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.skerry.api.DeviceClass;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.Keyring;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Heartbeats;
import io.skerry.server.cluster.Mirror;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.fabric.Contact;
import io.skerry.server.fabric.Peers;
import io.skerry.server.files.Volumes;
import io.skerry.server.pieces.Devices;
import io.skerry.server.pieces.Pieces;
import io.skerry.server.raft.Group;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.LocalKeyring;
import io.skerry.server.store.LocalLeases;
import io.skerry.server.upkeep.Upkeep;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A node through all its lives. It is wired as a real one is, but for its network, its groups and its membership. */
final class Host {
    private static final MeterRegistry NO_METRICS = new CompositeMeterRegistry();
    private static final DeviceOptions OPTIONS = new DeviceOptions(Durability.SYNC, 600, 0);

    static {
        NO_METRICS.config().meterFilter(MeterFilter.deny());
    }

    final Id id;
    final MemoryDisk disk;
    final Path root;

    private final World world;
    private final Scheduler scheduler;
    private final List<Hope> hopes = new ArrayList<>();
    private Scheduler.Program process;
    private long boot;
    private long cutOffUntilNanos;
    private boolean gone;
    private ControlState remembered = ControlState.EMPTY;
    private Life life;

    /** What a running node offers. */
    record Life(Catalog catalog, Devices devices, Keyring keyring) {
        Store store() {
            return keyring.find(World.ROOT_KEY.accessKey()).orElseThrow().store();
        }
    }

    /** An outcome that somebody awaits of this life, and what tells them of a crash. */
    private record Hope(CompletableFuture<?> outcome, Runnable dash) {}

    Host(World world, Id id, int number) {
        this.world = world;
        this.scheduler = world.scheduler;
        this.id = id;
        this.disk = new MemoryDisk(world);
        this.root = Path.of("/node" + number);
    }

    boolean isRunning() {
        return life != null;
    }

    /** Whether it has been destroyed, with its disks. */
    boolean isGone() {
        return gone;
    }

    boolean isCutOff() {
        return scheduler.nowNanos() < cutOffUntilNanos;
    }

    Map<Integer, Device> devices() {
        return life == null ? Map.of() : life.devices().open();
    }

    /** Completes once the node runs. */
    CompletableFuture<Life> start() {
        CompletableFuture<Life> started = new CompletableFuture<>();
        process = scheduler.new Program(toString());
        process.start("start", () -> {
            life = assemble();
            world.note(() -> "has started, with devices " + devices().keySet());
            started.complete(life);
        });
        return started;
    }

    void crash() {
        remembered = life.catalog().cluster().mirror().lastKnown();
        life = null;
        process.kill();
        disk.crash();
        hopes.stream().filter(hope -> !hope.outcome().isDone()).toList().forEach(hope -> hope.dash().run());
        hopes.clear();
    }

    void destroy() {
        gone = true;
        if (isRunning()) {
            crash();
        }
        process.kill();
    }

    void pause(long nanos) {
        process.pause(nanos);
    }

    void cutOff(long nanos) {
        cutOffUntilNanos = scheduler.nowNanos() + nanos;
    }

    /** Runs {@code dash} if the node crashes before the outcome is there. */
    void untilCrash(CompletableFuture<?> outcome, Runnable dash) {
        hopes.add(new Hope(outcome, dash));
    }

    /** Runs a call inside the node, and waits for it. If the node crashes, that is UNAVAILABLE. */
    <T> T call(Function<Life, T> call) {
        if (!isRunning()) {
            throw new StoreException(Refusal.UNAVAILABLE, this + " is down");
        }
        CompletableFuture<T> outcome = new CompletableFuture<>();
        untilCrash(outcome, () -> outcome.completeExceptionally(new StoreException(Refusal.UNAVAILABLE, "It crashed")));
        process.start(Thread.currentThread().getName(), () -> {
            try {
                outcome.complete(call.apply(life));
            } catch (StoreException e) {
                outcome.completeExceptionally(e);
            }
        });
        return Peers.await(outcome);
    }

    void run(Consumer<Life> call) {
        call(node -> {
            call.accept(node);
            return true;
        });
    }

    @Override
    public String toString() {
        return root.getFileName().toString();
    }

    private Life assemble() {
        boot++;
        Devices devices = openDevices();
        world.control().decree(ControlMachine.SCOPE, new ControlCommand.Register(new Contact(id, boot, toString(), 1),
                toString(), "", devices.describe()).encode());
        devices.number(world.controlView().node(id).devices());

        Peers peers = world.network.connect(this);
        List<Group> groups = world.groups.stream().map(group -> group.reachedFrom(this, boot)).toList();
        Mirror mirror = new Mirror(remembered, List::of);
        Cluster cluster = new Cluster(peers, groups.getFirst(), mirror, new Heartbeats(peers, boot, devices::usage));
        Catalog catalog = new Catalog(cluster, world.keys(), groups::get, world::now);
        Pieces pieces = Pieces.serve(cluster, devices, NO_METRICS);
        DataPlane data = new DataPlane(cluster, pieces, NO_METRICS);
        LocalLeases leases = new LocalLeases(catalog, boot);
        Supplier<Volumes> volumes = lazily(() -> new Volumes(catalog, data, leases, NO_METRICS));
        Upkeep upkeep = new Upkeep(catalog, pieces, data, leases, null, () -> reportVoters(catalog), world.mix.pace(),
                NO_METRICS);
        var _ = world.founded.thenRun(() -> process.start("start", () -> {
            mirror.start(groups.getFirst(), _ -> {});
            upkeep.start();
        }));
        return new Life(catalog, devices, new LocalKeyring(catalog, data, bucket -> volumes.get().of(bucket), null));
    }

    private Devices openDevices() {
        Devices devices = new Devices();
        for (int number = 0; number < world.mix.devices(); number++) {
            Path dir = root.resolve("device" + number);
            try {
                devices.add(Device.open(disk, dir, World.CLUSTER, OPTIONS, NO_METRICS), dir, DeviceClass.FAST);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return devices;
    }

    /** A modelled group takes whichever voters are wanted of it, unless one is gone. No new one is founded. */
    private boolean reportVoters(Catalog catalog) {
        if (catalog.cluster().leadsControl()) {
            for (GroupRecord group : catalog.state().groups()) {
                if (group.founded() && !group.wanted().equals(group.voters())
                        && world.hosts.stream().noneMatch(host -> host.gone && group.wanted().contains(host.id))) {
                    catalog.cluster().submit(new ControlCommand.ReportVoters(group.number(), group.wanted()));
                }
            }
        }
        return false;
    }

    private static <T> Supplier<T> lazily(Supplier<T> maker) {
        AtomicReference<T> made = new AtomicReference<>();
        return () -> made.updateAndGet(known -> known != null ? known : maker.get());
    }
}
