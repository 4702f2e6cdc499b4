package io.skerry.server.store;

import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.Services;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The chunks, streams and uploads that open readers and writers need, which the reaper leaves alone. */
public final class Pins {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Cluster cluster;
    private final Map<Id, Integer> counts = new ConcurrentHashMap<>();

    Pins(Cluster cluster) {
        this.cluster = cluster;
        cluster.peers().serveInline(Services.PINNED, (_, request) -> CompletableFuture
                .completedFuture(messageOf(request.decoder().list(Decoder::id).stream().filter(this::holds).toList())));
    }

    /** What a backup pins, to keep all of a bucket's garbage. No inode, stream or upload has the number 0. */
    public static Id wholeBucket(long bucket) {
        return new Id(bucket, 0);
    }

    /** Whether this node needs it. */
    public boolean holds(Id id) {
        return counts.containsKey(id);
    }

    /** Which of these each node needs, for this one and for all that answer. */
    public Map<Id, Set<Id>> byNode(List<Id> ids) {
        Map<Id, Set<Id>> pinned = new HashMap<>();
        cluster.askOthers(Services.PINNED, messageOf(ids), PATIENCE)
                .forEach((node, reply) -> pinned.put(node, Set.copyOf(reply.decoder().list(Decoder::id))));
        pinned.put(cluster.self(), ids.stream().filter(this::holds).collect(Collectors.toSet()));
        return pinned;
    }

    public void pin(Id id) {
        counts.merge(id, 1, Integer::sum);
    }

    public void unpin(Id id) {
        counts.computeIfPresent(id, (_, count) -> count == 1 ? null : count - 1);
    }

    private static Message messageOf(List<Id> ids) {
        return Message.of(new Encoder().ids(ids));
    }
}
