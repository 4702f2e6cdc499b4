package io.skerry.server.node;

import static java.util.Objects.requireNonNull;

import io.skerry.api.NodeState;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Services;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import io.skerry.server.store.KeyHierarchy;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cluster secret as this node knows it, and the keys that it unlocks.
 *
 * <p>A new secret is offered to the nodes before it is put in force, and one that missed the offer asks its peers. The
 * control state never holds it, so no log links an old secret to a new one.
 */
final class ClusterSecret {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterSecret.class);
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    /** Rotations may race, and each brings an offer. */
    private static final int OFFERS = 8;

    private final DataFolder folder;
    private final KeyHierarchy keys;
    /** The others that the bridge holds: those on offer, and the last until the folder has caught up. */
    private final SequencedSet<String> bridged = new LinkedHashSet<>();
    private volatile String current;
    /** What the node would be started with now, and whether that comes from its folder. */
    private String startsWith;
    private final boolean kept;
    private long revision;
    private boolean replaced;
    private boolean warned;

    private ClusterSecret(DataFolder folder, String given, String opening, KeyHierarchy keys, ClusterRecord cluster)
            throws IOException {
        this.folder = folder;
        this.keys = keys;
        current = opening;
        startsWith = given;
        kept = given.equals(folder.keptSecret());
        revision = cluster.revision();
    }

    /** Null if neither the given secret nor one that is bridged to it opens the master key. */
    static @Nullable ClusterSecret unlock(DataFolder folder, ClusterRecord cluster, String given) throws IOException {
        SequencedSet<String> candidates = new LinkedHashSet<>(folder.secretsBridgedTo(given));
        candidates.add(given);
        for (String candidate : candidates) {
            try {
                ClusterSecret secret = new ClusterSecret(folder, given, candidate,
                        KeyHierarchy.unlock(cluster, candidate), cluster);
                secret.bridged.addAll(candidates);
                secret.bridged.remove(candidate);
                // The bridge lists the secret that was in force first, so any other has replaced it.
                secret.replaced = !candidate.equals(candidates.getFirst());
                return secret;
            } catch (BadSealException _) {
                // The next may.
            }
        }
        return null;
    }

    String current() {
        return current;
    }

    KeyHierarchy keys() {
        return keys;
    }

    void serve(Cluster cluster) {
        cluster.peers().serve(Services.OFFER_SECRET, (_, request) -> {
            offer(request.decoder().text());
            return Message.EMPTY;
        });
        cluster.peers().serve(Services.TELL_SECRET, (from, _) -> {
            NodeRecord asker = cluster.topology().node(from);
            if (asker == null || asker.state() == NodeState.REMOVED) {
                throw new StoreException(Refusal.DENIED, "Only a member is told the cluster secret");
            }
            return Message.of(new Encoder().texts(known()));
        });
    }

    /** Unlocks the keys of a state, or throws if no node that answers knows its secret. On one thread. */
    void follow(ControlState state, Peers peers) {
        ClusterRecord cluster = requireNonNull(state.view().cluster());
        if (cluster.revision() != revision && !adopt(cluster, known()) && !adopt(cluster, askAround(state, peers))) {
            String problem = "The cluster secret has been rotated, and no node that answers knows the new one";
            if (!warned) {
                LOG.warn(problem);
                warned = true;
            }
            throw new StoreException(Refusal.UNAVAILABLE, problem);
        }
    }

    /** Lets go of a replaced secret, once the folder's copy of the cluster's keys no longer needs it. */
    synchronized void settle() throws IOException {
        if (!replaced) {
            return;
        }
        if (kept && folder.keptSecret() != null) {
            folder.keepSecret(current);
        } else if (!startsWith.equals(current)) {
            LOG.warn("The cluster secret has been rotated: give this node the new one at its next start");
        }
        startsWith = current;
        folder.dropBridge();
        bridged.clear();
        replaced = false;
    }

    private synchronized void offer(String secret) {
        if (secret.equals(current) || bridged.contains(secret)) {
            return;
        }
        if (bridged.size() >= OFFERS) {
            bridged.stream().filter(old -> !old.equals(startsWith)).findFirst().ifPresent(bridged::remove);
        }
        SequencedSet<String> all = known();
        all.add(secret);
        try {
            folder.keepBridge(all);
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE, "Cannot note the new cluster secret: " + e.getMessage(), e);
        }
        bridged.add(secret);
    }

    private synchronized SequencedSet<String> known() {
        SequencedSet<String> all = new LinkedHashSet<>(bridged);
        all.addFirst(current);
        return all;
    }

    private synchronized boolean adopt(ClusterRecord cluster, Collection<String> candidates) {
        for (String candidate : candidates) {
            try {
                keys.follow(cluster, candidate);
            } catch (BadSealException _) {
                continue;
            }
            if (!candidate.equals(current)) {
                offer(candidate);
                bridged.remove(candidate);
                bridged.add(current);
                current = candidate;
                replaced = true;
            }
            revision = cluster.revision();
            warned = false;
            return true;
        }
        return false;
    }

    private static Set<String> askAround(ControlState state, Peers peers) {
        List<CompletableFuture<Message>> calls = state.topology().nodes().stream()
                .filter(node -> !node.id().equals(peers.self()))
                .map(node -> peers.call(node.id(), Services.TELL_SECRET, Message.EMPTY, PATIENCE)).toList();
        Set<String> secrets = new HashSet<>();
        for (CompletableFuture<Message> call : calls) {
            try {
                secrets.addAll(Peers.await(call).decoder().list(Decoder::text));
            } catch (StoreException _) {
                // Another may know.
            }
        }
        return secrets;
    }
}
