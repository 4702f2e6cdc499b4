package io.skerry.client;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Admin;
import io.skerry.api.BucketStore;
import io.skerry.api.Credentials;
import io.skerry.api.ObjectStore;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.TraitStore;
import io.skerry.api.UploadStore;
import io.skerry.api.file.Leases;
import io.skerry.api.file.Volume;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.Protocol;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * A cluster as one access key sees it. It is safe for many threads, and its calls keep the rules of {@link Store}.
 *
 * <p>The first call connects to an endpoint that answers, and learns the other nodes from it. Calls about a bucket go
 * to the node that leads its shard. When a node fails, a call is made again on another, or on the same once it is back,
 * for as long as the {@linkplain ClientOptions#patience patience} lasts. A change to objects, uploads or files applies
 * once however often it is sent. A change to buckets, keys or nodes is never sent twice, and neither is
 * {@link ObjectStore#deleteEach}: if its answer is lost it fails with {@link Refusal#UNAVAILABLE}, as does a body of
 * over 16 MiB whose node is lost before the commit.
 *
 * <p>Its volumes keep what was written until it is committed, and send it again if a node loses it. A commit that is
 * refused for good, as for lack of room, gives the file's writes up. So does the loss of a lock that they were made
 * under, if they would have to be sent again. Only giving up changes the verifier that the volumes show, for that file
 * and for about one in 4,096 of the others.
 */
public final class SkerryClient implements Store, AutoCloseable {
    /** What all writers together keep for sending their bodies again. */
    private static final long REPLAY_BYTES = Math.min(128L << 20, Runtime.getRuntime().maxMemory() / 4);
    private static final int CLOSE_SECONDS = 10;

    private final Background background = new Background();
    private final Semaphore replayFrames = new Semaphore((int) (REPLAY_BYTES / Protocol.PAYLOAD_BYTES));
    private final Nodes nodes;
    private final Calls calls;
    private final Uncommitted uncommitted;
    private final RemoteLeases leases;

    public SkerryClient(List<Endpoint> endpoints, Credentials credentials) {
        this(endpoints, credentials, ClientOptions.DEFAULT);
    }

    public SkerryClient(List<Endpoint> endpoints, Credentials credentials, ClientOptions options) {
        if (endpoints.isEmpty()) {
            throw new IllegalArgumentException("A client needs at least one endpoint");
        }
        nodes = new Nodes(endpoints, new Dialer(credentials, options.tls()), background);
        calls = new Calls(nodes, options.patience());
        leases = new RemoteLeases(calls);
        uncommitted = new Uncommitted(calls, leases);
        background.everyTick(() -> {
            nodes.check();
            leases.check(background);
            uncommitted.check(background);
        });
    }

    @Override
    public BucketStore buckets() {
        return new RemoteBuckets(calls);
    }

    @Override
    public ObjectStore objects() {
        return new RemoteObjects(calls, replayFrames);
    }

    @Override
    public UploadStore uploads() {
        return new RemoteUploads(calls, replayFrames);
    }

    @Override
    public TraitStore traits() {
        return new RemoteTraits(calls);
    }

    /** Asks a node which bucket has the name, so keep the volume rather than ask for it at each call. */
    @Override
    public Volume files(String bucket) {
        return RemoteVolume.of(calls, uncommitted, calls.find(bucket));
    }

    @Override
    public Admin admin() {
        return new RemoteAdmin(calls);
    }

    /**
     * Leases for the opens and locks of this client's volumes. The client renews them, and if their node is lost takes
     * them up elsewhere with all that they hold. One whose locks could not be kept is over.
     */
    public Leases leases() {
        return leases;
    }

    /** The calls behind {@code skerry backup} and {@code skerry restore}. They may change in any release. */
    public Backups backups() {
        return new RemoteBackups(calls);
    }

    /** Connects if no call has yet. */
    public String clusterId() {
        if (nodes.cluster() == null) {
            nodes.pick(null);
        }
        return requireNonNull(nodes.cluster());
    }

    public RoutingCounts routing() {
        return nodes.counts();
    }

    /**
     * Spends up to 10 seconds on committing what was written and ending the leases, and reports no failure of that.
     * Calls that are under way, and later ones, fail with {@link Refusal#UNAVAILABLE}.
     */
    @Override
    public void close() {
        CountDownLatch tidied = new CountDownLatch(1);
        boolean started = background.run(() -> {
            try {
                uncommitted.commitAll(file -> true);
                leases.endAll();
            } catch (StoreException ignored) {
                // Only a commit promises durability, and a lease that is left runs out.
            } finally {
                tidied.countDown();
            }
        });
        try {
            if (started) {
                tidied.await(CLOSE_SECONDS, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            nodes.close();
            background.stop();
        }
    }
}
