package io.skerry.server.node;

import static java.util.Objects.requireNonNull;

import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.file.Leases;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Facts;
import io.skerry.api.gateway.FileHost;
import io.skerry.api.gateway.Keyring;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.ClusterMap;
import io.skerry.client.wire.Member;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.cluster.Heartbeats;
import io.skerry.server.cluster.Mirror;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.endpoint.Host;
import io.skerry.server.fabric.Era;
import io.skerry.server.fabric.Fabric;
import io.skerry.server.files.Volumes;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.pieces.Devices;
import io.skerry.server.pieces.Pieces;
import io.skerry.server.raft.Leadership;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.raft.Session;
import io.skerry.server.store.Bucket;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.LocalBackups;
import io.skerry.server.store.LocalFileHost;
import io.skerry.server.store.LocalKeyring;
import io.skerry.server.store.LocalLeases;
import io.skerry.server.upkeep.Steward;
import io.skerry.server.upkeep.Upkeep;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running storage node: everything behind {@link Store}, with no listener but the one for its peers. */
public final class Node implements Host, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);
    private static final AtomicBoolean WARMED_UP = new AtomicBoolean();

    private final Parts parts;
    private final Identity identity;
    private final ClusterSecret secret;
    private final Fabric fabric;
    private final RaftHost raft;
    private final Cluster cluster;
    private final Membership membership;
    private final Catalog catalog;
    private final LocalKeyring keyring;
    private final FileHost fileHost;
    private final LocalLeases leases;
    private final LocalBackups backups;
    private final AccessKeyRecord rootKey;
    private final Optional<Path> clusterSecretFile;
    private volatile boolean stopping;

    private Node(NodeConfig config, Parts parts) throws IOException, StartException {
        this.parts = parts;
        DataFolder folder = parts.closeLater(DataFolder.hold(config.disk(), config.data()));
        Arrival arrival = Arrival.of(config, folder);
        identity = arrival.identity();
        if (identity.established() && identity.founder() && arrival.isAlone()) {
            folder.checkHasMetadata();
        }
        Devices devices = parts.closeLater(new Devices());
        // Upkeep is stopped first and waited for here, as its steps end sooner once the groups and the fabric are shut.
        AtomicReference<Upkeep> working = new AtomicReference<>();
        parts.closeLater(() -> Optional.ofNullable(working.get()).ifPresent(Upkeep::close));

        fabric = parts.closeLater(listen(config));
        Welcome welcome = arrival.welcome();
        Mirror mirror = parts.closeLater(
                new Mirror(welcome == null ? ControlState.EMPTY : welcome.state(), fabric::contacts));
        raft = parts.closeLater(RaftHost.start(config.disk(), folder.metadata(),
                new Session(identity.node(), identity.boot()),
                group -> group == GroupRecord.CONTROL ? new ControlMachine() : new ShardMachine(), fabric, mirror,
                config.metrics()));
        Founding founding = new Founding(config, folder, identity);
        boolean soleVoter = welcome == null || isSoleVoter(mirror);
        ControlState state = soleVoter ? founding.ownState(raft) : mirror.lastKnown();
        ClusterRecord record = requireNonNull(state.view().cluster());
        secret = founding.unlock(record);
        founding.checkSoleReplicas(state, raft);
        new DeviceOpener(config, folder, arrival, state).openInto(devices);
        raft.avoidLeadingWhile(devices::holdUpReaders);

        cluster = new Cluster(fabric, raft.group(GroupRecord.CONTROL), mirror,
                new Heartbeats(fabric, identity.boot(), devices::usage));
        membership = new Membership(config, folder, fabric, cluster, devices, secret);
        catalog = new Catalog(cluster, secret.keys(), raft::group, config.clock());
        Pieces pieces = Pieces.serve(cluster, devices, config.metrics());
        DataPlane data = new DataPlane(cluster, pieces, config.metrics());
        leases = new LocalLeases(catalog, identity.boot());
        Upkeep upkeep = new Upkeep(catalog, pieces, data, leases, raft, membership::register, config.pace(),
                config.metrics());
        Reports reports = new Reports(cluster, raft, devices, data, upkeep);
        Volumes volumes = new Volumes(catalog, data, leases, config.metrics());
        parts.closeLater(volumes);
        backups = new LocalBackups(catalog, pieces, data.pins());
        fileHost = new LocalFileHost(catalog, leases, volumes::of);
        Supplier<ClusterStatus> status = () -> new Survey(catalog, reports.gather()).status();
        keyring = new LocalKeyring(catalog, data, volumes::of, status);
        rootKey = state.view().rootKey();
        clusterSecretFile = config.clusterSecret() == null ? Optional.of(folder.secretFile()) : Optional.empty();

        membership.remember(state);
        if (welcome != null) {
            welcome.contacts().forEach(fabric::learn);
        }
        secret.serve(cluster);
        fabric.certify(identity.cluster(), secret.keys().authority(record),
                new Era(record.era(), membership::leftBehind));
        mirror.start(raft.group(GroupRecord.CONTROL), membership::accept);
        if (soleVoter) {
            takeUpAlone();
        } else if (!identity.established()) {
            membership.join();
        }
        if (!identity.established()) {
            folder.save(identity.asEstablished());
        }
        working.set(upkeep);
        parts.closeLater(upkeep::stop);
        upkeep.start();
        parts.closeLater(new ClusterMetrics(config.metrics(), status));
    }

    /**
     * Opens a data folder, or in a new one founds or joins a cluster. It returns once the store answers, except that a
     * node which needs others for a quorum does not wait for them at a restart.
     */
    public static Node start(NodeConfig config) throws StartException {
        Parts parts = new Parts();
        boolean started = false;
        try {
            Node node = new Node(config, parts);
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
                parts.close();
            }
        }
    }

    public String id() {
        return identity.node().toString();
    }

    public String clusterId() {
        return identity.cluster().toString();
    }

    @Override
    public Keyring keyring() {
        return keyring;
    }

    public FileHost fileHost() {
        return fileHost;
    }

    @Override
    public Leases leasesOf(String tenant) {
        return leases.of(tenant);
    }

    @Override
    public long millis() {
        return catalog.now().toEpochMilli();
    }

    @Override
    public ClusterMap map() {
        return new ClusterMap(clusterId(), id(), millis(), cluster.topology().nodes().stream()
                .map(node -> new Member(node.id().toString(), node.address())).toList());
    }

    @Override
    public Bucket bucket(String name) {
        return catalog.bucket(name);
    }

    @Override
    public Bucket bucket(long id) {
        return catalog.existing(id);
    }

    @Override
    public void checkMayChange(String accessKey, Facts facts, Bucket bucket) {
        keyring.checkMayChange(accessKey, facts, bucket);
    }

    @Override
    public Backups backups(String accessKey) {
        return backups.forKey(accessKey);
    }

    /** Tells the cluster that this node serves NFS on a port of its advertised host. */
    public void announceNfs(int port) {
        cluster.heartbeats().announceNfs(port);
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
        return identity.isFounding();
    }

    /** Whether this start joined the cluster. */
    public boolean joined() {
        return !identity.founder() && !identity.established();
    }

    /** Where the node keeps the cluster secret, unless it was given one. */
    public Optional<Path> clusterSecretFile() {
        return clusterSecretFile;
    }

    /** How many nodes the cluster has, as far as this one knows. */
    public int members() {
        return cluster.topology().nodes().size();
    }

    /** Whether requests should be sent here. A node without room still reads and deletes, so it is ready. */
    public boolean ready() {
        return !stopping && cluster.mirror().isConfirmed() && !membership.ended().isDone()
                && (members() > 1 || raft.running());
    }

    /** Completed with one line if the node can take no further part in its cluster, and should be closed. */
    public CompletableFuture<String> ended() {
        return membership.ended().copy();
    }

    @Override
    public String clusterSecret() {
        return secret.current();
    }

    @Override
    public byte[] welcome() {
        return new Welcome(cluster.mirror().lastKnown(), fabric.contacts()).encode();
    }

    /** Fails readiness, has the others place nothing more here, and hands over its leaderships. It still serves. */
    public void prepareToStop() {
        stopping = true;
        cluster.heartbeats().announceStop();
        raft.handOver();
    }

    @Override
    public void close() {
        stopping = true;
        cluster.heartbeats().announceStop();
        parts.close();
    }

    /** The replica knows better than the file does, if there is a replica. */
    private boolean isSoleVoter(Mirror remembered) {
        List<Id> voters = raft.replicas().contains(GroupRecord.CONTROL)
                ? raft.leadership(GroupRecord.CONTROL).map(Leadership::voters).orElse(List.of())
                : remembered.votersOf(GroupRecord.CONTROL);
        return voters.equals(List.of(identity.node()));
    }

    private Fabric listen(NodeConfig config) throws StartException {
        InetSocketAddress bind = config.network().bind();
        try {
            return Fabric.listen(bind, config.network().advertisedHost(), identity.node(), identity.boot(),
                    config.metrics());
        } catch (IOException e) {
            throw new StartException("Cannot listen on " + new Network.Seed(bind.getHostString(), bind.getPort()) + ": "
                    + e.getMessage(), e);
        }
    }

    /** A full disk puts off only what is invisible: reads and the freeing of space must work all the same. */
    private void takeUpAlone() throws StartException {
        try {
            membership.register();
            if (identity.isFounding()) {
                new Steward(catalog, raft).step();
            }
            if (members() == 1) {
                catalog.state().buckets().forEach(catalog::settle);
            }
        } catch (StoreException e) {
            if (e.refusal() != Refusal.OUT_OF_SPACE || !identity.established()) {
                throw new StartException(membership.ended().getNow(String.valueOf(e.getMessage())), e);
            }
            LOG.warn("Some changes stay unfinished for now: {}", e.getMessage());
        }
    }

    private Caller rootCaller() {
        return keyring.find(rootKey.accessKey()).orElseThrow();
    }
}
