package io.skerry.system.power;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketSettings;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Refusal;
import io.skerry.api.ScrubStatus;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.node.StartException;
import io.skerry.system.fault.FaultFs.Op;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The nodes of one cluster from its first start on, their customers, and the switches of their power. */
final class Rack implements AutoCloseable {
    static final String ACKNOWLEDGED = "acknowledged changes";
    static final String SCRUBS = "scrubs";

    private static final int CUSTOMERS = 4;
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path folder;
    private final Random random;
    private final Tally tally;
    private final EndpointLoop loop = new EndpointLoop();
    /** Not virtual, so that {@link Phase} sees them. */
    private final ExecutorService threads = Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    private final List<PoweredNode> nodes = new ArrayList<>();
    private final List<Customer> customers;

    interface Activity {
        void run() throws Exception;
    }

    Rack(Path folder, Random random, Tally tally) {
        this.folder = folder;
        this.random = random;
        this.tally = tally;
        customers = IntStream.range(0, CUSTOMERS).mapToObj(number -> new Customer("customer" + number,
                BucketSettings.DEFAULT.withDedup(number == 0), random.nextLong())).toList();
    }

    /** It has not been started. Any but the first will join the first, which must be running. */
    PoweredNode addNode() throws IOException, InterruptedException {
        nodes.add(new PoweredNode(folder.resolve("disk" + nodes.size()), loop,
                nodes.isEmpty() ? null : nodes.getFirst()));
        return nodes.getLast();
    }

    /** Every customer makes up to so many changes through the node, all at once. */
    void work(PoweredNode node, int changes) throws InterruptedException, ExecutionException {
        Store store = node.store();
        for (Future<Object> done : threads.invokeAll(customers.stream()
                .map(customer -> Executors.callable(() -> customer.work(store, changes))).toList())) {
            done.get();
        }
    }

    List<String> unbornBuckets() {
        return customers.stream().flatMap(customer -> customer.unbornBucket().stream()).toList();
    }

    /** Waits out elections, and nothing else. */
    void audit(PoweredNode node) throws Exception {
        for (Customer customer : customers) {
            await("an audit", () -> {
                customer.audit(node.store());
                return true;
            });
        }
    }

    void awaitHealth(PoweredNode node) throws Exception {
        await("health", () -> {
            ClusterStatus status = node.store().admin().status();
            if (!status.healthy()) {
                throw new StoreException(Refusal.UNAVAILABLE, status.problems().toString());
            }
            return true;
        });
    }

    /** The time in which a node catches up with its cluster. */
    void awaitHealthOrCut(PoweredNode node) throws Exception {
        await("health", () -> node.disk.awaitCut(Duration.ZERO).isPresent() || node.store().admin().status().healthy());
    }

    void scrub(PoweredNode node) throws Exception {
        awaitHealth(node);
        await("the start of a scrub", () -> node.store().admin().startScrub() > 0);
        await("the end of a scrub", () -> {
            ScrubStatus scrub = node.store().admin().status().scrub();
            assertThat(scrub.damagedPieces()).as("damaged pieces").isZero();
            return scrub.finished();
        });
        tally.add(SCRUBS, 1);
    }

    /** {@link #cut(List, Aim, Duration, Activity)} for one node, and work that leaves nothing in the background. */
    void cut(PoweredNode node, Aim aim, Activity activity) throws Exception {
        cut(List.of(node), aim, Duration.ZERO, activity);
    }

    /**
     * Runs the activity until the first victim's disk meets the aim, or else until so long after its end. Then all
     * victims lose their power, and are left stopped with the power back. Now and then they are only killed, which
     * leaves a start to build on what is not durable, for the next cut to take away.
     */
    void cut(List<PoweredNode> victims, Aim aim, Duration grace, Activity activity) throws Exception {
        PoweredNode first = victims.getFirst();
        first.disk.hold();
        aim.arm(first.disk, random);
        Future<?> running = threads.submit(() -> {
            activity.run();
            return null;
        });
        Optional<String> struck = Optional.empty();
        while (struck.isEmpty() && !running.isDone()) {
            struck = first.disk.awaitCut(POLL);
        }
        if (running.isDone()) {
            running.get(); // it has seen no failure of the disk yet
            struck = first.disk.awaitCut(grace);
        }
        Set<Phase> phases = struck.isEmpty() ? Set.of() : Phase.now(struck.get(), first.everStarted());
        victims.forEach(victim -> victim.disk.cut());
        bury(victims, running);

        boolean killed = random.nextInt(struck.orElse("").startsWith("fsyncdir") ? 3 : 12) == 0;
        System.err.printf("%tT.%<tL %s %s at %s, aimed at %s, during %s%n", LocalTime.now(ZoneOffset.UTC),
                killed ? "KILLED" : "CUT",
                victims.stream().map(nodes::indexOf).toList(), struck.orElse("rest"), aim, phases);
        for (PoweredNode victim : victims) {
            if (killed) {
                victim.disk.resume();
            } else {
                System.err.println("LEFT " + victim.disk.powerOn(random.nextLong()));
            }
            victim.leaveLittleRoom();
        }
        if (killed) {
            tally.add("kills besides", 1);
        } else {
            tally.cut(phases);
            tally.add("cuts at rest", struck.isEmpty() ? 1 : 0);
            tally.add("cuts of all nodes at once", victims.size() > 1 ? 1 : 0);
        }
    }

    /** The latest changes on each disk. */
    String history() {
        return nodes.stream().map(node -> node.disk.root() + ":\n" + String.join("\n", node.disk.recent()))
                .collect(Collectors.joining("\n"));
    }

    @Override
    public void close() throws IOException {
        tally.add(ACKNOWLEDGED, customers.stream().mapToLong(Customer::acknowledged).sum());
        for (PoweredNode node : nodes) {
            tally.add("torn log tails", node.disk.count("/metadata/torn/.*[0-9]$", Op.RENAME));
            tally.add("torn segment tails", node.disk.count("/device/torn/", Op.RENAME));
            tally.add("replicas rebuilt", node.disk.count("\\.lost$", Op.RENAME));
            tally.add("indexes rebuilt", node.disk.count("index\\.damaged$", Op.RENAME));
            node.disk.cut();
        }
        for (PoweredNode node : nodes) {
            node.close();
        }
        threads.shutdown();
        loop.close();
    }

    /** Nothing of a dead node may run when its disk comes back. A start may yet succeed, so it is stopped twice. */
    private void bury(List<PoweredNode> victims, Future<?> running) throws Exception {
        List<Future<?>> stops = victims.stream().<Future<?>>map(victim -> threads.submit(victim::stop)).toList();
        await("the dead to stop", () -> {
            victims.forEach(PoweredNode::hurryToStop);
            return running.isDone() && stops.stream().allMatch(Future::isDone);
        });
        for (Future<?> stop : stops) {
            stop.get();
        }
        try {
            running.get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof StartException || e.getCause() instanceof StoreException
                    || e.getCause() instanceof UncheckedIOException)) {
                throw e;
            }
        }
        victims.forEach(PoweredNode::stop);
    }

    private static void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        for (StoreException last = null; true; Thread.sleep(POLL.multipliedBy(3))) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("Gave up waiting for " + what, last);
            }
            try {
                if (condition.call()) {
                    return;
                }
            } catch (StoreException e) {
                if (e.refusal() != Refusal.UNAVAILABLE && e.refusal() != Refusal.BUSY) {
                    throw e;
                }
                last = e;
            }
        }
    }
}
