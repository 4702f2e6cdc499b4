package io.skerry.system.load;

import static io.skerry.system.Randoms.seeded;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BodyOptions;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.ClientOptions;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.client.wire.Handshake;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.sdk.Skerry;
import io.skerry.system.cluster.ClusterTest;
import io.skerry.system.cluster.Journal;
import io.skerry.system.cluster.Member;
import io.skerry.system.nfs.Nfs3Client;
import io.skerry.system.nfs.RpcClient;
import io.skerry.system.nfs.v4.Mount;
import io.skerry.system.nfs.v4.Op;
import io.skerry.system.nfs.v4.Wire;
import io.skerry.system.s3.RawClient;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * One of {@code -Dnodes=3} gets far more than it can serve: first from one greedy client, and then from a crowd, which makes
 * {@code -Dtimes=10} times as many connections as each port takes. The figures are those of the docs.
 */
class OverloadIT extends ClusterTest {
    private static final int TIMES = Integer.getInteger("times", 10);
    private static final int S3_CONNECTIONS = 2048;
    private static final int S3_REFUSALS = 256;
    private static final int NFS_CONNECTIONS = 1024;
    private static final int NATIVE_CONNECTIONS = 1024;
    private static final int ADMIN_CONNECTIONS = 256;
    private static final int CONNECTIONS = S3_CONNECTIONS + S3_REFUSALS + NFS_CONNECTIONS + NATIVE_CONNECTIONS
            + ADMIN_CONNECTIONS;
    private static final int TRANSFERS = 1024;
    private static final int NATIVE_CALLS = 512;
    private static final int NFS_CLIENTS = 4096;
    private static final int IDLE_MOUNTS = 1000;
    private static final int SLOW_READERS = 16;
    private static final int OWN_FRAME_BYTES = 128 << 10;
    private static final int MIB = 1 << 20;
    /** The budgets that this load fills, and a node's needs at rest. The launcher's limits are far higher. */
    private static final long HEAP_BYTES = 352L * MIB;
    private static final long DIRECT_BYTES = 256L * MIB;
    private static final String GREEDY = "greedy";
    private static final String MODEST = "modest";
    private static final String MODEST_HOST = "127.0.0.2";

    private final Random random = seeded();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Queue<AutoCloseable> held = new ConcurrentLinkedQueue<>();
    /** By bucket and key. */
    private final Map<List<String>, String> acknowledged = new ConcurrentHashMap<>();
    private final AtomicInteger names = new AtomicInteger();
    private List<Member> nodes;
    private Member node;
    private Credentials greedy;
    private Credentials modest;

    @AfterEach
    void letGo() throws Exception {
        while (!held.isEmpty()) {
            held.remove().close();
        }
    }

    @Test
    void aNodePushesBackAndRecovers() throws Exception {
        prepare();
        long descriptors = Footprint.descriptorsOf(node);
        double terms = cluster.metric("skerry_raft_term");
        Cpu cpu = Cpu.now();

        Instant stallsEnd = Instant.now().plusSeconds(60);
        readSlowly();
        Journal.note("the slow readers have asked");
        holdLargeBodies();
        int busy = takeNativeCalls();
        Journal.note("the native calls are taken");
        Future<?> waitingUpload = uploadSlowly(stallsEnd);
        List<Mount> mounts = mountIdly();
        Journal.note("the idle clients have mounted");
        int clientIds = takeClientIds();
        assertModestClientIsServed();

        Journal.note("the modest client was served");
        Crowd crowd = hold(new Crowd());
        long mostDescriptors = flood(crowd);

        assertThat(mostDescriptors - descriptors).isBetween((long) S3_CONNECTIONS, CONNECTIONS + 200L);
        waitingUpload.get();

        double elections = cluster.metric("skerry_raft_term") - terms;
        double foreignShare = Cpu.now().foreignShareSince(cpu);
        Footprint loaded = Footprint.of(node, user);
        assertThat(loaded.heapBytes()).as("the heap in use").isLessThan(HEAP_BYTES);
        assertThat(loaded.directBytes()).as("the direct memory in use").isLessThan(DIRECT_BYTES);
        cluster.await("the crowd is told to slow down", () -> crowd.open() <= CONNECTIONS && crowd.slowDowns() > 0);
        // Other programs can keep any leader from its heartbeats.
        if (foreignShare < 0.25) {
            assertThat(elections).as("new terms, over all groups and nodes").isZero();
        }
        for (Mount mount : mounts.subList(0, 20)) {
            mount.reconnect(new Wire(nfs(), MODEST_HOST));
            assertThat(mount.rootOf(GREEDY)).isNotEmpty();
        }

        letGo();
        assertRecovered(descriptors);
        Journal.note(
                "overload: %d connections, %d SlowDown, %d BUSY, DELAY after %d client ids, %d idle mounts; at most "
                        + "%d descriptors; under load %s; %.0f new terms while others took %.0f%% of the machine; %d writes read "
                        + "back",
                crowd.opened(), crowd.slowDowns(), busy, clientIds, mounts.size(), mostDescriptors, loaded,
                elections, 100 * foreignShare, acknowledged.size());
    }

    private void prepare() throws Exception {
        nodes = cluster.newNodes(Integer.getInteger("nodes", 3), "--nfs-lease=1h");
        nodes.forEach(each -> each.withJavaOptions(Footprint.MEASURED));
        cluster.form(nodes);
        try (Skerry root = SdkChurner.connect(nodes.getFirst(), ROOT)) {
            greedy = newTenantWithBucket(root, GREEDY);
            modest = newTenantWithBucket(root, MODEST);
            root.bucket(GREEDY).put("large", new byte[8 * MIB]);
        }
        // The cluster moves leaders and buckets of its own accord until it is balanced.
        ClusterStatus status = cluster.awaitStatus("the leaders are spread", OverloadIT::isBalanced);
        node = nodes.stream().filter(each -> each.in(status).id().equals(leaderOf(status, GREEDY))).findAny()
                .orElseThrow();
    }

    private static boolean isBalanced(ClusterStatus status) {
        Map<String, Long> shardsByLeader = status.groups().stream().filter(group -> group.number() > 0)
                .collect(Collectors.groupingBy(group -> String.valueOf(group.leader()), Collectors.counting()));
        return status.healthy() && status.buckets().stream().allMatch(bucket -> bucket.movingTo() == 0)
                && (status.nodes().size() < 3 || List.copyOf(shardsByLeader.values())
                        .equals(Collections.nCopies(status.nodes().size(), 2L)));
    }

    private Credentials newTenantWithBucket(Skerry root, String name) {
        Admin admin = root.store().admin();
        admin.createTenant(name);
        Credentials key = admin.createKey(name);
        try (Skerry tenant = SdkChurner.connect(nodes.getFirst(), key)) {
            tenant.createBucket(name);
        }
        admin.addExport(ChurnIT.exportOf(name));
        return key;
    }

    /** They ask for more than their sockets hold, and take none of it. */
    private void readSlowly() throws Exception {
        SkerryClient client = hold(nativeClient(greedy));
        CompletableFuture<Void> end = new CompletableFuture<>();
        held.add(() -> end.complete(null));
        for (int reader = 0; reader < SLOW_READERS; reader++) {
            hold(S3Churner.connect(node, greedy)).sendHead("GET /" + GREEDY + "/large", 0);
        }
        for (int reader = 0; reader < SLOW_READERS / 4; reader++) {
            RpcClient rpc = hold(new RpcClient(nfs()));
            Nfs3Churner.Folder root = Nfs3Churner.Folder.mount(rpc, GREEDY);
            byte[] file = patiently(() -> root.nfs().lookup(root.handle(), "large"));
            for (int call = 0; call < 64; call++) {
                long offset = call % 8 * (long) MIB;
                rpc.send(
                        rpc.encode(Nfs3Client.NFS, 3, 6, out -> out.writeOpaque(file).writeLong(offset).writeInt(MIB)));
            }
            var _ = threads.submit(() -> {
                try (ObjectReader large = client.objects().open(GREEDY, "large")) {
                    large.transferTo(0, 8 * MIB, new OutputStream() {
                        @Override
                        public void write(int value) {
                            end.join();
                        }
                    });
                }
                return null;
            });
        }
    }

    /** As many documents as are taken at once, and uploads that fill what writers share, each one byte short. */
    private void holdLargeBodies() throws IOException {
        String body = Text.of(MIB - 1, random);
        for (int upload = 0; upload < 64; upload++) {
            RawClient s3 = hold(S3Churner.connect(node, greedy));
            s3.sendHead("PUT /" + GREEDY + "/unfinished", MIB);
            s3.send(body);
        }
        for (int document = 0; document < 16; document++) {
            RawClient s3 = hold(S3Churner.connect(node, greedy));
            s3.sendHead("POST /" + GREEDY + "?delete", 4 * MIB, "x-amz-checksum-crc32: AAAAAA==");
            s3.send(body.repeat(4));
        }
    }

    /** Begins more puts than a node runs calls, and finishes none. Returns how many were refused as BUSY. */
    private int takeNativeCalls() throws Exception {
        List<Future<Boolean>> puts = new ArrayList<>();
        List<SkerryClient> clients = Stream.generate(() -> hold(nativeClient(greedy))).limit(5).toList();
        for (SkerryClient client : clients) {
            patiently(() -> client.buckets().get(GREEDY));
        }
        for (SkerryClient client : clients) {
            for (int put = 0; put < NATIVE_CALLS / 4; put++) {
                puts.add(threads.submit(() -> {
                    try {
                        client.objects().put(GREEDY, "unfinished", ObjectMetadata.EMPTY, Precondition.NONE,
                                new BodyOptions(64 * MIB, false, null)).write(ByteBuffer.allocate(OWN_FRAME_BYTES + 1));
                        return false;
                    } catch (StoreException e) {
                        assertThat(e.refusal()).isIn(Refusal.BUSY, Refusal.UNAVAILABLE);
                        return e.refusal() == Refusal.BUSY;
                    }
                }));
            }
        }
        int busy = 0;
        for (Future<Boolean> put : puts) {
            busy += put.get() ? 1 : 0;
        }
        assertThat(busy).isPositive();
        return busy;
    }

    /** More uploads than there are transfers stop one byte short. The next gets no turn while the node bears them. */
    private Future<?> uploadSlowly(Instant stallsEnd) throws Exception {
        String body = Text.of(OWN_FRAME_BYTES - 1, random);
        for (int upload = 0; upload < TRANSFERS; upload++) {
            RawClient s3 = hold(S3Churner.connect(node, greedy));
            s3.sendHead("PUT /" + GREEDY + "/unfinished", OWN_FRAME_BYTES);
            s3.send(body);
        }
        cluster.await("the uploads have arrived", () -> node.metric("skerry_s3_connections") >= TRANSFERS);
        RawClient last = hold(S3Churner.connect(node, greedy));
        return threads.submit(() -> {
            String outcome = last.call("PUT /" + GREEDY + "/last", body).outcome();
            return assertThat(outcome).isIn("503 SlowDown", Instant.now().isAfter(stallsEnd) ? "200" : "503 SlowDown");
        });
    }

    /** As many of each version, which is more than there are connections for. */
    private List<Mount> mountIdly() throws Exception {
        List<Mount> mounts = new ArrayList<>();
        Callable<Mount> mounting = () -> patiently(
                () -> hold(new Mount("idle-" + names.incrementAndGet(), hold(new Wire(nfs())))));
        while (mounts.size() < IDLE_MOUNTS) {
            for (Future<Mount> mount : threads.invokeAll(Collections.nCopies(50, mounting))) {
                mounts.add(mount.get());
            }
        }
        for (int mount = 0; mount < IDLE_MOUNTS; mount++) {
            patiently(() -> Nfs3Churner.Folder.mount(hold(new RpcClient(nfs())), GREEDY));
        }
        assertThat(node.metric("skerry_nfs_sessions")).isGreaterThanOrEqualTo(IDLE_MOUNTS);
        return mounts;
    }

    private int takeClientIds() {
        Wire wire = hold(new Wire(nfs()));
        for (int taken = IDLE_MOUNTS; taken <= NFS_CLIENTS; taken++) {
            NfsStatus status = wire.send(2, 0, List.of(Op.exchangeId("unconfirmed-" + taken, 1))).status();
            if (status != NfsStatus.OK) {
                assertThat(status).isEqualTo(NfsStatus.DELAY);
                return taken;
            }
        }
        throw new AssertionError("The node took more than " + NFS_CLIENTS + " clients");
    }

    /** It has another tenant and host. Only a missing leader excuses a refusal, and what holds the node stays meanwhile. */
    private void assertModestClientIsServed() throws Exception {
        try (RawClient s3 = modestS3();
                SkerryClient client = nativeClient(modest);
                RpcClient rpc = new RpcClient(nfs(), new InetSocketAddress(MODEST_HOST, 0));
                Wire wire = new Wire(nfs(), MODEST_HOST)) {
            assertThat(patiently(() -> client.buckets().list())).hasSize(1);
            assertThat(wire.send(2, 0, List.of(Op.exchangeId("modest", 1))).status()).isEqualTo(NfsStatus.OK);
            Mount mount = patiently(() -> new Mount("modest", wire));
            for (Churner.Client each : List.of(new S3Churner.Bucket(s3, MODEST),
                    patiently(() -> Nfs3Churner.Folder.mount(rpc, MODEST)),
                    new Nfs4Churner.Folder(mount, patiently(() -> mount.rootOf(MODEST))))) {
                patiently(() -> write(each));
            }
        }
    }

    /** Returns the most descriptors that the node was seen to have. Clients that came before the crowd work on. */
    private long flood(Crowd crowd) throws Exception {
        AtomicBoolean flooding = new AtomicBoolean(true);
        held.add(() -> flooding.set(false));
        List<Future<Integer>> workers = new ArrayList<>();
        for (int worker = 0; worker < 4; worker++) {
            Churner.Client client = worker > 0
                    ? new S3Churner.Bucket(hold(modestS3()), MODEST)
                    : Nfs3Churner.Folder.mount(hold(new RpcClient(nfs(), new InetSocketAddress(MODEST_HOST, 0))),
                            MODEST);
            workers.add(threads.submit(() -> {
                int writes = 0;
                for (; flooding.get(); writes++) {
                    patiently(() -> write(client));
                    Thread.sleep(50);
                }
                return writes;
            }));
        }
        byte[] nothing = new byte[0];
        byte[] endlessHead = ("GET / HTTP/1.1\r\n" + "a:b\r\n".repeat(5000)).getBytes(US_ASCII);
        byte[] endlessBody = ("GET /modest/key?" + "a&".repeat(8000) + " HTTP/1.1\r\ncontent-length: 1\r\n\r\n")
                .getBytes(US_ASCII);
        byte[] gets = "GET /modest/key HTTP/1.1\r\n\r\n".repeat(2).getBytes(US_ASCII);
        byte[] nullCall = ByteBuffer.allocate(44).putInt(0x8000_0028).putInt(1).putInt(0).putInt(2)
                .putInt(Nfs3Client.NFS).putInt(3).array();
        byte[] halfCall = ByteBuffer.allocate(12_000).putInt(0x8010_0000).array();
        byte[] hello = Handshake.hello(greedy.accessKey());
        long most = 0;
        for (int wave = 0; wave < TIMES; wave++) {
            crowd.add(node.address(node.s3Address().port()), S3_CONNECTIONS,
                    List.of(endlessHead, nothing, endlessBody, endlessHead, gets));
            crowd.add(nfs(), NFS_CONNECTIONS, List.of(nothing, nullCall, halfCall));
            crowd.add(node.address(node.endpoint().port()), NATIVE_CONNECTIONS,
                    List.of(nothing, ByteBuffer.allocate(4 + hello.length).putInt(hello.length).put(hello).array()));
            crowd.add(node.address(node.adminPort()), ADMIN_CONNECTIONS,
                    List.of(nothing, endlessHead, endlessHead, "GET /metrics HTTP/1.1\r\n\r\n".getBytes(US_ASCII)));
            most = Math.max(most, Footprint.descriptorsOf(node));
            cluster.await("the surplus of wave " + wave + " is closed", () -> crowd.open() <= CONNECTIONS);
        }
        flooding.set(false);
        for (Future<Integer> worker : workers) {
            assertThat(worker.get()).isPositive();
        }
        return most;
    }

    private void assertRecovered(long descriptors) throws Exception {
        cluster.await("the connections are gone", () -> Footprint.descriptorsOf(node) < descriptors + 50);
        cluster.await("the buffers are given back", () -> node.metric("skerry_s3_connections")
                + node.metric("skerry_s3_buffered_bytes") + node.metric("skerry_nfs_buffered_bytes") == 0);
        cluster.awaitHealthy();
        try (Skerry skerry = SdkChurner.connect(node, greedy)) {
            String content = Text.of(MIB, random);
            SdkChurner.Stored bucket = new SdkChurner.Stored(skerry.bucket(GREEDY));
            bucket.write("afterwards", content);
            acknowledged.put(List.of(GREEDY, "afterwards"), content);
            assertThat(bucket.bucket().find("unfinished")).isEmpty();
        }
        try (RawClient s3 = S3Churner.connect(node, ROOT)) {
            for (var written : acknowledged.entrySet()) {
                String key = written.getKey().getLast();
                Text.assertSame(key, patiently(() -> new S3Churner.Bucket(s3, written.getKey().getFirst()).read(key)),
                        written.getValue());
            }
        }
        for (Member each : nodes) {
            Footprint.assertLogIsClean(each);
        }
    }

    private String write(Churner.Client client) throws Exception {
        String key = "object-" + names.incrementAndGet();
        String content = Text.of(random.nextInt(1, 30_000), random);
        client.write(key, content);
        acknowledged.put(List.of(MODEST, key), content);
        return key;
    }

    /** Repeats what is refused for want of a leader. */
    private <T> T patiently(Callable<T> request) throws Exception {
        for (int attempt = 1;; attempt++) {
            try {
                return request.call();
            } catch (RuntimeException | AssertionError e) {
                boolean isBusy = e.toString().contains("SlowDown")
                        || (e instanceof StoreException refused && refused.refusal() == Refusal.BUSY);
                if (isBusy || attempt == 10 || !Churner.saysTryAgain(e)) {
                    throw e;
                }
                Thread.sleep(500);
            }
        }
    }

    private RawClient modestS3() throws IOException {
        Endpoint s3 = node.s3Address();
        return new RawClient(new Socket(s3.host(), s3.port(), InetAddress.ofLiteral(MODEST_HOST), 0), modest);
    }

    private SkerryClient nativeClient(Credentials key) {
        return new SkerryClient(List.of(node.endpoint()), key, ClientOptions.DEFAULT.withPatience(Duration.ZERO));
    }

    private InetSocketAddress nfs() {
        return node.address(node.nfsPort());
    }

    private <T extends AutoCloseable> T hold(T resource) {
        held.add(resource);
        return resource;
    }
}
