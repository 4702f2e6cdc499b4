package io.skerry.server.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.skerry.api.NodeState;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.endpoint.Joining;
import io.skerry.server.raft.RaftHost;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out who a starting node is and what it knows of its cluster, from its folder and from the seed. */
record Arrival(Identity identity, @Nullable Welcome welcome) {
    private static final Logger LOG = LoggerFactory.getLogger(Arrival.class);
    private static final Duration SEED_PATIENCE = Duration.ofSeconds(60);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Counts this start, durably. */
    static Arrival of(NodeConfig config, DataFolder folder) throws IOException, StartException {
        folder.checkNotLeftBehind();
        Recovery.finish(config.disk(), folder);
        Identity stored = folder.identity();
        Welcome kept = stored == null ? null : folder.keptWelcome();
        folder.checkBridge();
        Network.Seed seed = config.network().seed();
        Welcome fresh = seed == null ? null : askAtStart(seed, secretToJoin(config, folder), kept);
        if (fresh != null && stored != null && !fresh.cluster().id().equals(stored.cluster())) {
            throw new StartException(folder.root() + " belongs to another cluster than the node at " + seed
                    + ": to join that one, start with an empty data folder");
        }
        if (kept != null && !kept.cluster().id().equals(requireNonNull(stored).cluster())) {
            throw new StartException(folder.clusterFile() + " is another cluster's");
        }
        if (fresh != null && stored != null && isLeftBehind(stored, kept, fresh)) {
            folder.markLeftBehind();
            throw new StartException(DataFolder.LEFT_BEHIND);
        }
        Identity identity = requireNonNullElseGet(stored,
                () -> fresh == null ? Identity.founding() : Identity.joining(fresh.cluster().id())).nextBoot();
        RaftHost.makeRoom(config.disk(), folder.metadata());
        folder.save(identity);
        if (kept == null || fresh == null) {
            return new Arrival(identity, kept == null ? fresh : kept);
        }
        // The seed may have been away for longer than this node, so only its contacts are taken, which carry their age.
        // But if it has later keys, they are the ones that the given secret opens.
        boolean rotated = fresh.cluster().era() == kept.cluster().era()
                && fresh.cluster().revision() > kept.cluster().revision();
        return new Arrival(identity, new Welcome(rotated ? fresh.state() : kept.state(),
                Stream.concat(kept.contacts().stream(), fresh.contacts().stream()).toList()));
    }

    /** Whether the node knows of no other, and so has nobody to rebuild anything from. */
    boolean isAlone() {
        return welcome == null
                || welcome.state().topology().nodes().stream().allMatch(node -> node.id().equals(identity.node()));
    }

    /** Null if the seed does not answer and is not needed. */
    static @Nullable Welcome ask(Network.Seed seed, String secret, boolean needed) throws StartException {
        long endNanos = System.nanoTime() + SEED_PATIENCE.toNanos();
        for (boolean first = true;; first = false) {
            try {
                return Welcome.decode(Joining.ask(seed.host(), seed.port(), secret), "The answer of " + seed);
            } catch (StoreException e) {
                if (e.refusal() == Refusal.DENIED) {
                    throw new StartException("Wrong cluster secret: the node at " + seed + " has another", e);
                }
                if (!needed) {
                    return null;
                }
                if (System.nanoTime() - endNanos > 0) {
                    throw new StartException("Cannot join through " + seed + ": " + e.getMessage(), e);
                }
                if (first) {
                    LOG.info("Waiting for the node at {}: {}", seed, e.getMessage());
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    /** A member goes on if the seed refuses its secret, since either of them may have missed a rotation. */
    private static @Nullable Welcome askAtStart(Network.Seed seed, String secret, @Nullable Welcome kept)
            throws StartException {
        try {
            return ask(seed, secret, kept == null);
        } catch (StartException e) {
            if (kept == null || kept.state().topology().nodes().size() < 2) {
                throw e;
            }
            LOG.warn("The node at {} has another cluster secret, so this one starts from what it remembers", seed);
            return null;
        }
    }

    private static boolean isLeftBehind(Identity stored, @Nullable Welcome kept, Welcome fresh) {
        if (kept != null) {
            return kept.cluster().era() < fresh.cluster().era();
        }
        NodeRecord own = fresh.state().topology().node(stored.node());
        return stored.established() && fresh.cluster().era() > 0 && (own == null || own.state() == NodeState.REMOVED);
    }

    private static String secretToJoin(NodeConfig config, DataFolder folder) throws IOException, StartException {
        String secret = config.clusterSecret() != null ? config.clusterSecret() : folder.keptSecret();
        if (secret == null) {
            throw new StartException("Joining needs the cluster secret: set SKERRY_CLUSTER_SECRET to the first "
                    + "node's, which is in the file cluster-secret of its data folder if it was generated");
        }
        return secret;
    }
}
