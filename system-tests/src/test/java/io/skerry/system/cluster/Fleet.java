package io.skerry.system.cluster;

import io.skerry.api.Admin;
import io.skerry.api.ClusterStatus;
import io.skerry.api.NodeState;
import io.skerry.api.StoreException;
import io.skerry.system.history.Gateway;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** The machines of a cluster, and what an operator does to them. */
final class Fleet implements AutoCloseable {
    /** So short that some faults outlast it, and votes and pieces are replaced while others strike. */
    private static final String DEAD_AFTER = "--dead-after=6s";

    final Network network;
    private final Sandbox user;
    private final Cluster cluster;
    private final List<Machine> machines = new ArrayList<>();

    Fleet(Sandbox user, Cluster cluster) throws IOException, InterruptedException {
        this.user = user;
        this.cluster = cluster;
        network = new Network(user);
    }

    void form(int count) throws Exception {
        network.connect(0);
        while (machines.size() < count) {
            addMachine();
        }
        cluster.form(machines.stream().map(machine -> machine.node).toList());
    }

    List<Machine> machines() {
        return List.copyOf(machines);
    }

    List<Gateway> gateways() {
        return machines.stream().map(Machine::gateway).toList();
    }

    void join() throws Exception {
        cluster.start(addMachine().node);
    }

    /** Takes out a node that is drained or down, as soon as the cluster lets it go without force. */
    void remove(Machine machine, String id) throws Exception {
        machines.remove(machine);
        try {
            insist(machine + " is removed", admin -> {
                if (admin.status().nodes().stream()
                        .anyMatch(node -> node.id().equals(id) && node.state() != NodeState.REMOVED)) {
                    admin.removeNode(id, false);
                }
                return id;
            });
            if (machine.node.running()) {
                machine.node.awaitExit();
            }
        } finally {
            machine.scrap();
        }
    }

    ClusterStatus status() throws Exception {
        return insist("a status names all leaders", admin -> {
            ClusterStatus status = admin.status();
            return status.groups().stream().allMatch(group -> group.leader() != null) && status.nodes().size() >= 3
                    ? status
                    : null;
        });
    }

    /** Makes a call through one node after another, until it is not refused and returns something. */
    <T> T insist(String what, Function<Admin, T> call) throws Exception {
        AtomicReference<T> result = new AtomicReference<>();
        AtomicInteger attempts = new AtomicInteger();
        cluster.await(what, () -> {
            Member node = machines.get(attempts.getAndIncrement() % machines.size()).node;
            try {
                result.set(node.running() ? node.administer(call) : null);
            } catch (StoreException e) {
                Journal.note("%s refused with %s: %s", node, e.refusal(), e.getMessage());
                Thread.sleep(1000);
            }
            return result.get() != null;
        });
        return result.get();
    }

    @Override
    public void close() throws IOException {
        try (network) {
            for (Machine machine : machines) {
                machine.scrap();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Machine addMachine() throws IOException, InterruptedException {
        machines.add(new Machine(user, cluster.newNode().with(DEAD_AFTER), network.addHost()));
        return machines.getLast();
    }
}
