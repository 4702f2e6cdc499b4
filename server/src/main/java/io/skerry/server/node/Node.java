package io.skerry.server.node;

import io.skerry.api.Caller;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.Keyring;
import io.skerry.api.NodeStatus;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Device;
import io.skerry.server.codec.FormatException;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.raft.Session;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.KeyHierarchy;
import io.skerry.server.store.LocalKeyring;
import io.skerry.server.store.Shard;
import io.skerry.server.upkeep.Upkeep;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running storage node: everything behind {@link Store}, without any listener. */
public final class Node implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final int CONTROL_GROUP = 0;
    private static final AtomicBoolean WARMED_UP = new AtomicBoolean();

    private final NodeConfig config;
    private final Deque<AutoCloseable> opened;
    private final Identity identity;
    private final RaftHost raft;
    private final Device device;
    private final DataPlane data;
    private final Upkeep upkeep;
    private final LocalKeyring keyring;
    private final AccessKeyRecord rootKey;
    private final Optional<Path> clusterSecretFile;
    private volatile boolean closed;

    private Node(NodeConfig config, Deque<AutoCloseable> opened) throws IOException, StartException {
        this.config = config;
        this.opened = opened;
        DataFolder folder = closeLater(DataFolder.hold(config.disk(), config.data()));
        identity = folder.boot();
        raft = closeLater(RaftHost.start(config.disk(), folder.metadata(),
                new Session(identity.node(), identity.boot()),
                identity.voter(), Map.of(CONTROL_GROUP, new ControlMachine(), Catalog.FIRST_SHARD, new ShardMachine()),
                config.metrics()));

        InstantSource clock = InstantSource.system();
        Founding founding = new Founding(config, folder, identity);
        KeyHierarchy keys = founding.unlock(raft.group(CONTROL_GROUP));
        Shard shard = new Shard(raft.group(Catalog.FIRST_SHARD), clock);
        founding.claim(shard);

        device = closeLater(
                Device.open(config.disk(), folder.device(), identity.cluster(), config.device(), config.metrics()));
        if (!identity.founded()) {
            folder.save(identity.foundedWith(device.id()));
        } else if (!device.id().equals(identity.device())) {
            throw new StartException(folder.device() + " is not the device that holds this node's data: restore it");
        }

        data = new DataPlane(identity.node(), device);
        keyring = new LocalKeyring(
                new Catalog(raft.group(CONTROL_GROUP), keys, Map.of(Catalog.FIRST_SHARD, shard), clock), data,
                this::status);
        settleBuckets(keyring);
        rootKey = keyring.rootKey();
        clusterSecretFile = config.clusterSecret() == null ? Optional.of(folder.secretFile()) : Optional.empty();
        upkeep = closeLater(Upkeep.start(shard, data, config.pace(), config.metrics()));
    }

    /** Opens a data folder, or founds a cluster in a new one, and returns once the store answers. */
    public static Node start(NodeConfig config) throws StartException {
        Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
        boolean started = false;
        try {
            Node node = new Node(config, opened);
            started = true;
            if (!WARMED_UP.getAndSet(true)) {
                Thread.ofPlatform().name("warm-up").daemon().start(Sealer::warmUp);
            }
            return node;
        } catch (FileSystemException e) {
            throw new StartException("Cannot use " + e.getFile() + ": "
                    + Objects.requireNonNullElse(e.getReason(), e.getClass().getSimpleName()), e);
        } catch (IOException | FormatException | StoreException e) {
            throw new StartException(Objects.requireNonNullElse(e.getMessage(), e.toString()), e);
        } finally {
            if (!started) {
                closeAll(opened);
            }
        }
    }

    public Keyring keyring() {
        return keyring;
    }

    /** The store as the root key sees it. */
    public Store root() {
        return rootCaller().store();
    }

    public Credentials rootCredentials() {
        return rootCaller().credentials();
    }

    /** Whether the store made the root key, rather than being given it. */
    public boolean rootKeyGenerated() {
        return rootKey.generated();
    }

    /** Whether this start founded the cluster. */
    public boolean firstStart() {
        return !identity.founded();
    }

    /** Where the node keeps the cluster secret, unless it was given one. */
    public Optional<Path> clusterSecretFile() {
        return clusterSecretFile;
    }

    /** Whether requests should be sent here. A node without room still reads and deletes, so it is ready. */
    public boolean ready() {
        return !closed && raft.running();
    }

    @Override
    public void close() {
        closed = true;
        closeAll(opened);
    }

    /** A half-made or half-deleted bucket is invisible, and can wait. Reads and the freeing of space cannot. */
    private static void settleBuckets(LocalKeyring keyring) {
        try {
            keyring.settleBuckets();
        } catch (StoreException e) {
            if (e.refusal() != Refusal.OUT_OF_SPACE) {
                throw e;
            }
            LOG.warn("A bucket's creation or deletion stays unfinished for now: {}", e.getMessage());
        }
    }

    private Caller rootCaller() {
        return keyring.find(rootKey.accessKey()).orElseThrow();
    }

    private ClusterStatus status() {
        List<String> problems = new ArrayList<>(raft.problems());
        problems.addAll(device.problems());
        problems.addAll(data.problems());
        problems.addAll(upkeep.problems());
        long free = device.freeBytes();
        if (free == 0) {
            problems.add("The disk is full: writes are refused until objects are deleted or room is made.");
        }
        NodeStatus node = new NodeStatus(identity.node().toString(), config.address(), config.zone(), ready(),
                device.usedBytes(), free);
        return new ClusterStatus(identity.cluster().toString(), List.of(node), problems);
    }

    private <T extends AutoCloseable> T closeLater(T part) {
        opened.push(part);
        return part;
    }

    private static void closeAll(Deque<AutoCloseable> opened) {
        for (AutoCloseable part; (part = opened.poll()) != null;) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("Could not close the {}", part.getClass().getSimpleName(), e);
            }
        }
    }
}
