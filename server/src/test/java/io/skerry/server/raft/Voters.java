package io.skerry.server.raft;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.fabric.Authority;
import io.skerry.server.fabric.Era;
import io.skerry.server.fabric.Fabric;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import io.skerry.server.fabric.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Hosts of group 0 on real sockets and disks, whose links a test can cut. */
final class Voters implements AutoCloseable {
    private static final Id CLUSTER = new Id(7, 7);
    private static final byte[] AUTHORITY = Authority.generate();

    /** Ample for the tests, and spares each node the writing of its ballast. */
    private static final Disk NO_ROOM_FOR_BALLAST = RaftHostTest.intercept("freeBytes", _ -> 2 * Ballast.BYTES);

    private final Path root;
    private final List<Node> nodes = new CopyOnWriteArrayList<>();
    private final Set<Id> cutOff = ConcurrentHashMap.newKeySet();

    /** What every node's directory says. */
    volatile List<Id> listed = List.of();

    Voters(Path root) {
        this.root = root;
    }

    final class Node {
        final Id id = Id.random();
        final Path dir = root.resolve("node-" + nodes.size());
        final MeterRegistry metrics = new SimpleMeterRegistry();
        final Map<Service, LongAdder> calls = new ConcurrentHashMap<>();
        volatile Disk disk = NO_ROOM_FOR_BALLAST;
        volatile Counters machine;
        volatile RaftHost host;
        volatile boolean up;
        /** Runs in place of giving this node the answer to its next entry. */
        final AtomicReference<Runnable> atNextOutcome = new AtomicReference<>();
        /** Which of its calls vanish, by receiver and service. */
        volatile BiPredicate<Id, Service> loses = (_, _) -> false;
        private Fabric fabric;
        private long boot;

        void start() throws IOException {
            fabric = Fabric.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), "127.0.0.1", id, ++boot,
                    new SimpleMeterRegistry());
            fabric.certify(CLUSTER, AUTHORITY, new Era(0, () -> {}));
            for (Node other : nodes) {
                if (other.up) {
                    fabric.learn(other.fabric.contact());
                    other.fabric.learn(fabric.contact());
                }
            }
            try {
                host = RaftHost.start(disk, dir, new Session(id, boot), _ -> machine = new Counters(), new Links(this),
                        _ -> listed, metrics);
            } catch (IOException e) {
                fabric.close();
                throw e;
            }
            up = true;
        }

        void stop() {
            if (up) {
                up = false;
                fabric.close();
                if (machine != null) {
                    machine.letGo.countDown();
                }
                host.close();
            }
        }

        Group group() {
            return host.group(0);
        }

        long add(String name) {
            return new Decoder(group().submit(Counters.SCOPE, Counters.command(name))).number();
        }

        long count(String name) {
            return Counters.count(group(), name);
        }

        /** What its own replica holds, with no barrier. */
        long holds(String name) {
            Replica replica = host.replicaIfAny(0);
            try {
                return replica == null ? -1 : Counters.count(replica.database(), name);
            } catch (StoreException _) {
                return -1; // it was replaced meanwhile
            }
        }

        long called(Service service) {
            return calls.computeIfAbsent(service, _ -> new LongAdder()).sum();
        }

        /** Its calls, and those to it, vanish, as when it is paused. */
        void cutOff() {
            cutOff.add(id);
        }

        void reconnect() {
            cutOff.remove(id);
        }
    }

    /** Starts nodes, of which the first founds the group and the first {@code voters} become its voters. */
    List<Node> start(int count, int voters) throws Exception {
        for (int i = 0; i < count; i++) {
            Node node = new Node();
            node.start();
            nodes.add(node);
        }
        nodes.getFirst().host.found(0);
        steerTo(nodes.subList(0, voters));
        return List.copyOf(nodes);
    }

    /** Steers until these are the voters, all are current, and the first leads. */
    void steerTo(List<Node> voters) throws Exception {
        List<Id> wanted = voters.stream().map(node -> node.id).toList();
        listed = Stream.concat(wanted.stream(), listed.stream()).distinct().toList();
        Hosts.await(() -> {
            for (Node node : nodes) {
                try {
                    if (node.up && node.host.steer(0, wanted, true)) {
                        return false;
                    }
                } catch (StoreException e) {
                    System.out.println("Steering again after: " + e.getMessage());
                }
            }
            return voters.getFirst().host.leadership(0)
                    .filter(led -> led.voters().size() == wanted.size() && led.current().equals(Set.copyOf(wanted)))
                    .isPresent();
        });
        listed = wanted;
    }

    /** Waits for a leader that is not cut off. */
    Node leader() throws InterruptedException {
        while (true) {
            for (Node node : nodes) {
                if (node.up && !cutOff.contains(node.id) && node.group().leads()) {
                    return node;
                }
            }
            Thread.sleep(2);
        }
    }

    @Override
    public void close() {
        nodes.forEach(node -> Hosts.closeAside(node::stop));
    }

    private final class Links implements Peers {
        private final Node owner;
        private final Fabric fabric;

        Links(Node owner) {
            this.owner = owner;
            fabric = owner.fabric;
        }

        @Override
        public Id self() {
            return owner.id;
        }

        @Override
        public CompletableFuture<Message> call(Id node, Service service, Message request, Duration deadline) {
            owner.calls.computeIfAbsent(service, _ -> new LongAdder()).increment();
            return isCut(node) || owner.loses.test(node, service)
                    ? silence(deadline)
                    : fabric.call(node, service, request, deadline).thenCompose(
                            reply -> isCut(node) ? silence(deadline) : deliver(service, reply));
        }

        @Override
        public boolean awaitRoom(Id node, Duration patience) {
            return fabric.awaitRoom(node, patience);
        }

        @Override
        public void serve(Service service, Handler handler) {
            fabric.serve(service, handler);
        }

        @Override
        public void serveInline(Service service, AsyncHandler handler) {
            fabric.serveInline(service, handler);
        }

        private CompletableFuture<Message> deliver(Service service, Message reply) {
            Runnable instead = service.equals(Calls.PROPOSE) ? owner.atNextOutcome.getAndSet(null) : null;
            if (instead == null) {
                return CompletableFuture.completedFuture(reply);
            }
            instead.run();
            return silence(Duration.ZERO);
        }

        private boolean isCut(Id node) {
            return cutOff.contains(node) || cutOff.contains(owner.id);
        }

        private static CompletableFuture<Message> silence(Duration deadline) {
            return CompletableFuture.supplyAsync(() -> {
                throw new StoreException(Refusal.UNAVAILABLE, "The link is cut");
            }, CompletableFuture.delayedExecutor(deadline.toNanos(), TimeUnit.NANOSECONDS));
        }
    }
}
