package io.skerry.server.simulation;

import io.skerry.api.Admin;
import io.skerry.api.NodeState;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Does to the cluster what operators and accidents do, and never more than its data is promised to survive. */
final class Operator {
    private static final int MOST_HOSTS = 5;

    private final World world;
    private final Scheduler dice;
    private final List<CompletableFuture<Boolean>> errands = new ArrayList<>();
    private final Set<Id> takenForDead = new HashSet<>();
    private boolean spareIsPromised;
    private Host draining;
    private Host drained;

    enum Act {
        ELECT,
        CRASH,
        PAUSE,
        CUT_OFF,
        LOSE,
        DRAIN,
        JOIN,
        MOVE,
        CHANGE_PROTECTION,
        SCRUB
    }

    Operator(World world) {
        this.world = world;
        this.dice = world.scheduler;
        this.spareIsPromised = world.mix.nodes() >= 3;
    }

    /** Whether every chunk must survive the loss of any one node: there have always been three, and none is lost yet. */
    boolean spareIsPromised() {
        return spareIsPromised;
    }

    /** Whether the cluster has said that nothing needs it any more. */
    boolean hasDrained(Host host) {
        return host.equals(drained);
    }

    /** Returns once the storm and all that it began are over. */
    void run() {
        while (world.isStormy()) {
            dice.sleep(dice.random.nextLong(5 * world.mix.pace().tick().toNanos()));
            Host host = world.anyHost();
            if (host.isRunning() && world.isStormy()) {
                act(dice.pick(world.mix.acts()), host);
            }
        }
        errands.forEach(CompletableFuture::join);
    }

    void changed(ControlCommand.ChangeNode change) {
        if (change.to() == NodeState.DEAD) {
            world.count(Event.NODES_TAKEN_FOR_DEAD);
            takenForDead.add(change.node());
            // The cluster then takes itself to have lost two, and may settle for what the rest can hold.
            spareIsPromised &= takenForDead.size() < 2;
        } else {
            takenForDead.remove(change.node());
        }
    }

    private void act(Act act, Host host) {
        long nanos = world.mix.longTimeNanos(dice.random);
        world.note(() -> act + " " + host + ", " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms");
        switch (act) {
            case ELECT -> dice.pick(world.groups).elect(host);
            case CRASH -> crash(host, nanos);
            case PAUSE -> {
                host.pause(2 * nanos);
                depose(host);
            }
            case CUT_OFF -> {
                host.cutOff(nanos);
                depose(host);
            }
            case LOSE -> lose(host);
            case DRAIN -> drain(host);
            case JOIN -> join();
            case MOVE -> ask(host, store -> store.admin().moveBucket(dice.pick(world.objects).bucket(),
                    dice.random.nextInt(1, World.SHARDS + 1)));
            case CHANGE_PROTECTION -> ask(host,
                    store -> store.buckets().change(Client.MAIN, dice.pick(Mix.PROTECTIONS), null));
            case SCRUB -> ask(host, store -> store.admin().startScrub());
        }
    }

    private void crash(Host host, long nanos) {
        world.count(Event.NODES_CRASHED);
        host.crash();
        depose(host);
        errand(() -> {
            dice.sleep(nanos);
            if (!host.isGone()) {
                CompletableFuture<?> started = host.start();
                world.await("a restart", () -> started.isDone() || host.isGone());
            }
        });
    }

    private void lose(Host host) {
        if (spareIsPromised) {
            world.count(Event.NODES_LOST);
            spareIsPromised = false;
            destroy(host);
            errand(() -> {
                dice.sleep(world.mix.longTimeNanos(dice.random));
                remove(host);
            });
        }
    }

    private void drain(Host host) {
        long members = world.hosts.stream().filter(each -> !each.isGone() && world.controlView().node(each.id) != null)
                .count();
        if (draining != null || members < 2) {
            return;
        }
        draining = host;
        spareIsPromised &= members > 3;
        errand(() -> {
            order(host, NodeState.DRAINING, admin -> admin.drainNode(host.toString()));
            world.await("the drain of " + host, () -> stateOf(host) != NodeState.DRAINING);
            if (!host.isGone()) {
                world.count(Event.NODES_DRAINED);
                drained = host;
                destroy(host);
                remove(host);
            }
        });
    }

    private void join() {
        if (world.hosts.size() < MOST_HOSTS) {
            CompletableFuture<?> started = world.addHost().start();
            errand(started::join);
        }
    }

    private void destroy(Host host) {
        world.note(() -> "destroys " + host);
        host.destroy();
        depose(host);
        world.checker.checkAllChunks();
    }

    private void remove(Host host) {
        order(host, NodeState.REMOVED, admin -> admin.removeNode(host.toString(), true));
    }

    /** Gives an order again and again, until the node has got as far as that state. */
    private void order(Host host, NodeState state, Consumer<Admin> order) {
        world.await(host + " to be " + state, () -> {
            if (stateOf(host).compareTo(state) < 0) {
                attempt(world.anyHost(), store -> order.accept(store.admin()));
            }
            return stateOf(host).compareTo(state) >= 0;
        });
    }

    private NodeState stateOf(Host host) {
        return world.controlView().node(host.id).state();
    }

    private void depose(Host host) {
        List<Host> others = world.hosts.stream().filter(other -> !other.equals(host) && !other.isGone()).toList();
        for (ModelGroup group : world.groups) {
            if (group.leader().equals(host) && !others.isEmpty()) {
                group.elect(dice.pick(others));
            }
        }
    }

    private void ask(Host host, Consumer<Store> order) {
        errand(() -> attempt(host, order));
    }

    private void attempt(Host host, Consumer<Store> order) {
        try {
            host.run(node -> order.accept(node.store()));
        } catch (StoreException e) {
            world.note(() -> "is told " + e.refusal() + ": " + e.getMessage());
        }
    }

    private void errand(Runnable errand) {
        errands.add(world.spawn("operator", errand));
    }
}
