package io.skerry.server.pieces;

import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.Services;
import io.skerry.server.cluster.Site;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * This node's pieces that may belong to no chunk. They are only hints to the sweeper, which checks each one, and which
 * finds by a full sweep those that a crash, a lost message or an overflow dropped.
 */
public final class Suspects {
    private static final int CAPACITY = 100_000;
    /** More than a node has under way at once. */
    private static final int ARRIVALS_KEPT = 2048;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Cluster cluster;
    private final Set<Held> pieces = new LinkedHashSet<>();
    private final Set<Long> buckets = new LinkedHashSet<>();
    private final Map<Id, Deque<Held>> arrivals = new HashMap<>();
    private boolean overflowed;

    public Suspects(Cluster cluster) {
        this.cluster = cluster;
        cluster.peers().serve(Services.SUSPECT, (_, request) -> {
            request.decoder().list(Held::read).forEach(this::add);
            return Message.EMPTY;
        });
        cluster.peers().serve(Services.SWEEP_BUCKET, (_, request) -> {
            addBucket(request.decoder().number());
            return Message.EMPTY;
        });
        cluster.heartbeats().onInterruption(this::suspectArrivalsFrom);
    }

    /** Passes pieces on to the nodes that hold them, without waiting. */
    public void report(List<Held> suspects) {
        Map<Id, List<Held>> byNode = new HashMap<>();
        for (Held held : suspects) {
            Site site = cluster.topology().site(held.device());
            if (site != null && site.node().equals(cluster.self())) {
                add(held);
            } else if (site != null) {
                byNode.computeIfAbsent(site.node(), _ -> new ArrayList<>()).add(held);
            }
        }
        byNode.forEach((node, theirs) -> {
            var _ = cluster.peers().call(node, Services.SUSPECT, Message.of(new Encoder().list(theirs, Held::write)),
                    PATIENCE);
        });
    }

    /** Tells every node that all its pieces of a bucket are suspect. */
    public void reportBucket(long bucket) {
        addBucket(bucket);
        cluster.askOthers(Services.SWEEP_BUCKET, Message.of(new Encoder().number(bucket)), PATIENCE);
    }

    public synchronized void add(Held held) {
        if (pieces.size() < CAPACITY) {
            pieces.add(held);
        } else {
            overflowed = true;
        }
    }

    public synchronized void remove(Held held) {
        pieces.remove(held);
    }

    public synchronized List<Held> all() {
        return List.copyOf(pieces);
    }

    public synchronized List<Long> takeBuckets() {
        List<Long> taken = List.copyOf(buckets);
        buckets.clear();
        return taken;
    }

    /** Whether those who can wait should, to leave room for failed writes, which cannot. */
    public synchronized boolean crowded() {
        return pieces.size() >= CAPACITY / 2;
    }

    /** Asks for a full sweep. */
    public synchronized void addAll() {
        overflowed = true;
    }

    /** Whether any was dropped since the last call. */
    public synchronized boolean takeOverflow() {
        boolean was = overflowed;
        overflowed = false;
        return was;
    }

    /** Remembers a peer's latest writes, which nobody would report if it died before committing them. */
    synchronized void arrived(Id from, Held held) {
        Deque<Held> latest = arrivals.computeIfAbsent(from, _ -> new ArrayDeque<>());
        if (latest.size() == ARRIVALS_KEPT) {
            latest.remove();
        }
        latest.add(held);
    }

    private synchronized void suspectArrivalsFrom(Id node) {
        Deque<Held> latest = arrivals.remove(node);
        if (latest != null) {
            latest.forEach(this::add);
        }
    }

    private synchronized void addBucket(long bucket) {
        if (buckets.size() < CAPACITY) {
            buckets.add(bucket);
        } else {
            overflowed = true;
        }
    }
}
