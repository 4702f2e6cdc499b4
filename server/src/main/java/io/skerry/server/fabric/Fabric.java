package io.skerry.server.fabric;

import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.Channel;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's connections to its peers, which docs/fabric.md describes. */
public final class Fabric implements Peers, AutoCloseable {
    private static final int MIB = 1 << 20;
    private static final Duration LONGEST_DEADLINE = Duration.ofDays(365);

    private final Network network;
    private final Telemetry telemetry;
    private final InstantSource clock;
    private final boolean preferNative;
    private final Handlers handlers = new Handlers();
    private final Reception reception;
    private final Loopback loopback;
    private final Contact own;
    private final Quota bulkQueues = new Quota(32 * MIB);
    private final Quota quickQueues = new Quota(16 * MIB);
    /** Both change only under this object's lock. */
    private final Map<Id, Contact> contacts = new ConcurrentHashMap<>();
    private final Map<Id, Lanes> links = new ConcurrentHashMap<>();
    private volatile @Nullable Tls tls;
    private boolean closed;

    private record Lanes(Link quick, Link bulk) {
        void each(Consumer<Link> action) {
            action.accept(quick);
            action.accept(bulk);
        }
    }

    Fabric(InetSocketAddress bind, String advertisedHost, Id node, long boot, MeterRegistry metrics,
            InstantSource clock, boolean preferNative) throws IOException {
        this.clock = clock;
        this.preferNative = preferNative;
        network = new Network();
        telemetry = new Telemetry(metrics);
        reception = new Reception(network, telemetry, handlers, this::greet);
        loopback = new Loopback(network, handlers, node);
        Channel listener;
        try {
            listener = network.listen(bind, socket -> reception.accept(socket, tls));
        } catch (IOException e) {
            network.close();
            throw e;
        }
        own = new Contact(node, boot, advertisedHost, ((InetSocketAddress) listener.localAddress()).getPort());
        contacts.put(node, own);
        listener.config().setAutoRead(true);
    }

    public static Fabric listen(InetSocketAddress bind, String advertisedHost, Id node, long boot,
            MeterRegistry metrics) throws IOException {
        return new Fabric(bind, advertisedHost, node, boot, metrics, InstantSource.system(), true);
    }

    /**
     * Makes this node one of the cluster. Until then, connections and calls to other nodes fail at once. Only the first
     * call counts.
     *
     * @param authority from {@link Authority#generate}
     */
    public synchronized void certify(Id cluster, byte[] authority, Era era) {
        if (tls == null) {
            tls = new Tls(cluster, era, own.node(), authority, clock, preferNative);
        }
    }

    /** This node's, with the port that was bound. */
    public Contact contact() {
        return own;
    }

    /** All that are known: this node's, those given to {@link #learn}, and those of callers. */
    public List<Contact> contacts() {
        return List.copyOf(contacts.values());
    }

    /** Ignored if it is this node's, or not of a later life than the known one. */
    public synchronized void learn(Contact contact) {
        Contact known = contacts.get(contact.node());
        if (contact.node().equals(own.node()) || (known != null && known.boot() >= contact.boot())) {
            return;
        }
        contacts.put(contact.node(), contact);
        Lanes lanes = links.get(contact.node());
        if (lanes != null) {
            network.run(() -> revive(contact.node()));
            lanes.each(link -> link.moved(contact));
        }
    }

    /** Drops a removed node's connections and contact. It can still call, and so hear that it was removed. */
    public synchronized void forget(Id node) {
        if (node.equals(own.node())) {
            return;
        }
        contacts.remove(node);
        Lanes lanes = links.remove(node);
        network.run(() -> {
            reception.dismiss(node);
            if (lanes != null) {
                lanes.each(Link::close);
            }
        });
    }

    @Override
    public Id self() {
        return own.node();
    }

    @Override
    public CompletableFuture<Message> call(Id node, Service service, Message request, Duration deadline) {
        long deadlineNanos = (deadline.compareTo(LONGEST_DEADLINE) < 0 ? deadline : LONGEST_DEADLINE).toNanos();
        boolean bulk = service.lane() == Service.Lane.BULK;
        long patienceNanos = bulk && !network.loop().inEventLoop() ? deadlineNanos : 0;
        try {
            if (node.equals(own.node())) {
                return loopback.call(service, request, deadlineNanos, patienceNanos);
            }
            Lanes lanes = links.get(node);
            if (lanes == null) {
                lanes = link(node);
            }
            return (bulk ? lanes.bulk() : lanes.quick()).call(service, request, deadlineNanos, patienceNanos);
        } catch (StoreException refusal) {
            telemetry.failed(service);
            return CompletableFuture.failedFuture(refusal);
        }
    }

    @Override
    public boolean awaitRoom(Id node, Duration patience) {
        Lanes lanes = links.get(node);
        return lanes == null || lanes.bulk().awaitRoom(patience.toNanos());
    }

    @Override
    public void serve(Service service, Handler handler) {
        handlers.add(service, handler);
    }

    @Override
    public void serveInline(Service service, AsyncHandler handler) {
        handlers.addInline(service, handler);
    }

    /** Fails the calls under way and closes every connection. Handlers that are running are left to finish. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        CompletableFuture<Boolean> unlinked = new CompletableFuture<>();
        if (network.run(() -> {
            links.values().forEach(lanes -> lanes.each(Link::close));
            unlinked.complete(true);
        })) {
            unlinked.join();
        }
        network.close();
        Tls certified = tls;
        if (certified != null) {
            certified.close();
        }
    }

    private synchronized Lanes link(Id node) {
        Tls certified = tls;
        Contact contact = contacts.get(node);
        if (closed || certified == null) {
            throw new StoreException(Refusal.UNAVAILABLE, "This node is " + (closed ? "stopping" : "starting"));
        }
        if (contact == null) {
            throw new StoreException(Refusal.UNAVAILABLE, "The address of node " + node + " is not known");
        }
        return links.computeIfAbsent(node, _ -> new Lanes(
                new Link(network, telemetry, certified, new Hello(Service.Lane.QUICK, own), contact,
                        quickQueues.share(4 * MIB)),
                new Link(network, telemetry, certified, new Hello(Service.Lane.BULK, own), contact,
                        bulkQueues.share(12 * MIB))));
    }

    private Contact greet(Contact caller) {
        learn(caller);
        revive(caller.node());
        return own;
    }

    private void revive(Id node) {
        Lanes lanes = links.get(node);
        Contact latest = contacts.get(node);
        if (lanes != null && latest != null) {
            lanes.each(link -> link.revive(latest));
        }
    }
}
