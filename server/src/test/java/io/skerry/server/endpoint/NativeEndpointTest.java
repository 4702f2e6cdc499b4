package io.skerry.server.endpoint;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.endpoint.FakeStore.ROOT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.DeviceClass;
import io.skerry.api.KeyInfo;
import io.skerry.api.Limits;
import io.skerry.api.Protection;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.access.Acl;
import io.skerry.api.access.Grant;
import io.skerry.api.access.Grantee;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.access.Ownership;
import io.skerry.api.access.Permission;
import io.skerry.api.access.PublicAccessBlock;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.Subnet;
import io.skerry.api.setting.CorsRule;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Quota;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.Versioning;
import io.skerry.client.ClientOptions;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.client.wire.Protocol;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NativeEndpointTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final byte[] NOTHING = {};

    private final FakeStore store = new FakeStore();
    private final EndpointLoop loop = new EndpointLoop();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Semaphore entered = new Semaphore(0);
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private NativeEndpoint endpoint;
    private SkerryClient client;

    @BeforeEach
    void start() throws IOException {
        endpoint = NativeEndpoint.start(loop, new InetSocketAddress(LOOPBACK, 0), null, () -> store);
        client = connect(endpoint.address().getPort(), ROOT);
    }

    @AfterEach
    void stop() {
        release.complete(null);
        client.close();
        endpoint.close();
        loop.close();
        threads.close();
    }

    @Test
    void everyCallCarriesItsValues() {
        assertThat(client.admin().status()).isEqualTo(FakeStore.STATUS);
        assertThat(client.admin().createKey("é")).isEqualTo(store.keys.get("key of é"));
        assertThat(client.admin().listKeys()).hasSize(2).isEqualTo(store.listKeys());
        client.admin().deleteKey("key of é");
        assertThat(store.keys).containsOnlyKeys("root");

        BucketInfo created = client.buckets().create("b", BucketSettings.DEFAULT.withDedup(true));
        assertThat(created.settings().dedup()).isTrue();
        assertThat(client.buckets().get("b")).isEqualTo(created).isEqualTo(store.get("b"));
        assertThat(client.buckets().change("b", Protection.coded(4, 2), null).settings())
                .isEqualTo(created.settings().withProtection(Protection.coded(4, 2)));
        assertThat(client.buckets().change("b", null, DeviceClass.BULK)).isEqualTo(store.get("b"));
        assertThat(store.get("b").settings())
                .isEqualTo(new BucketSettings(true, Protection.coded(4, 2), DeviceClass.BULK));
        FileDefaults defaults = new FileDefaults(-2, 7, 0640, 0751);
        client.buckets().setFileDefaults("b", defaults);
        assertThat(client.buckets().fileDefaults("b")).isEqualTo(defaults);
        client.buckets().delete("b");
        assertThat(client.buckets().list()).isEmpty();
    }

    @Test
    void tenantsAndTheTermsOfKeysCrossWhole() {
        client.admin().createTenant("é");
        client.admin().createNamedKey("é", "ledger");
        assertThat(client.admin().listTenants()).containsExactly("é");
        assertThat(client.admin().listNamedKeys("é")).containsExactly("ledger");

        KeyTerms terms = new KeyTerms(false, Instant.parse("9999-12-31T23:59:59.5Z"), "{}");
        String key = client.admin().createKey("é", terms).accessKey();
        assertThat(store.terms).containsEntry(key, terms);
        client.admin().changeKey(key, terms.withDisabled(true));
        assertThat(client.admin().listKeys()).extracting(KeyInfo::terms).containsExactly(terms.withDisabled(true),
                KeyTerms.NONE);
    }

    @Test
    void everyOptionOfABucketCrossesWhole() {
        roundTrip(BucketOption.POLICY, "{}");
        roundTrip(BucketOption.ACL, new Acl("o", List.of(new Grant(Grantee.tenant("t"), Permission.READ_ACP),
                new Grant(Grantee.BUCKET_OWNER, Permission.FULL_CONTROL))));
        roundTrip(BucketOption.OWNERSHIP, Ownership.BUCKET_OWNER_PREFERRED);
        roundTrip(BucketOption.PUBLIC_ACCESS_BLOCK, new PublicAccessBlock(true, false, false, true));
        roundTrip(BucketOption.CORS,
                List.of(new CorsRule("id", List.of("*"), List.of("GET"), List.of("a"), List.of("b", "c"), 5)));
        roundTrip(BucketOption.TAGS, Map.of("a", "é"));
        roundTrip(BucketOption.ENCRYPTION, Encryption.named("ledger"));
        roundTrip(BucketOption.LIFECYCLE, List.of(LifecycleRule.of("all",
                new LifecycleFilter("p", Map.of("a", "b"), 1L, 2L), new LifecycleAction.Expire(Due.after(3)),
                new LifecycleAction.Transition(Due.on(FakeStore.NOW)), new LifecycleAction.ExpireNoncurrent(4, 5),
                new LifecycleAction.TransitionNoncurrent(6, 7), new LifecycleAction.RemoveLoneMarkers(),
                new LifecycleAction.AbortUploads(8))));
        roundTrip(BucketOption.VERSIONING, Versioning.SUSPENDED);
        roundTrip(BucketOption.OBJECT_LOCK, new ObjectLock(Retention.Mode.COMPLIANCE, 1, 2));
        roundTrip(BucketOption.QUOTA, new Quota(1, Quota.UNLIMITED));
        assertThat(store.options).containsOnlyKeys(BucketOption.ALL);
        assertThat(client.buckets().hasPublicPolicy("b")).isTrue();

        client.buckets().setOption("b", BucketOption.POLICY, null);
        assertThat(client.buckets().option("b", BucketOption.POLICY)).isEmpty();
        assertRefused(() -> client.buckets().setOption("b", BucketOption.POLICY, "x".repeat(2 << 20)),
                Refusal.INVALID_ARGUMENT, "at most");
    }

    private <T> void roundTrip(BucketOption<T> option, T value) {
        client.buckets().setOption("b", option, value);
        assertThat(store.options).containsEntry(option, value);
        assertThat(client.buckets().option("b", option)).contains(value);
    }

    @Test
    void theStoreIsToldWhereACallComesFrom() {
        client.buckets().list();
        assertThat(store.lastFacts.get("aws:sourceip")).isEqualTo(LOOPBACK.getHostAddress());
        assertThat(store.lastFacts.get("aws:securetransport")).isEqualTo("true");
        assertThat(store.lastFacts.get("aws:referer")).isNull();
    }

    @Test
    void everyOrderToTheClusterCarriesItsValues() {
        assertThat(client.admin().drainNode("n")).isEqualTo("drained n");
        assertThat(client.admin().resumeNode("n")).isEqualTo("resumed n");
        assertThat(client.admin().removeNode("n", false)).isEqualTo("removed n");
        assertThat(client.admin().removeNode("n", true)).isEqualTo("forced out n");
        assertThat(client.admin().startScrub()).isEqualTo(1L << 40);
        client.admin().moveBucket("b", 5);
        assertThat(store.moves).isEqualTo(Map.of("b", 5));
    }

    @Test
    void exportsCarryTheirValues() {
        Export first = new Export("b", Subnet.parse("10.0.0.0/8"), true, false, false);
        Export second = new Export("b", Subnet.parse("fd00::1"), false, true, false);
        Export third = new Export("c", Subnet.parse("::/0"), false, false, true);
        List.of(first, second, third).forEach(client.admin()::addExport);
        assertThat(client.admin().listExports()).containsExactly(first, second, third);

        client.admin().removeExports("b", second.network());
        client.admin().removeExports("c", null);
        assertThat(store.exports).containsExactly(first);
        assertThat(client.admin().nfsServers()).isEqualTo(store.nfsServers());
    }

    @Test
    void theLongestListingFitsOneReply() {
        IntStream.range(0, Limits.BUCKETS).forEach(i -> store.create("%063d".formatted(i), BucketSettings.DEFAULT));
        assertThat(client.buckets().list()).isEqualTo(store.list());
    }

    @Test
    void everyRefusalArrivesWithItsMessage() {
        for (Refusal refusal : Refusal.values()) {
            store.duringStatus = () -> {
                throw new StoreException(refusal, "because ü");
            };
            assertRefused(() -> client.admin().status(), refusal, "because ü");
        }
    }

    @Test
    void aCallThatDiesOfAnErrorIsNotWaitedFor() {
        store.duringStatus = () -> {
            throw new OutOfMemoryError("on purpose");
        };
        assertThat(threads.submit(() -> client.admin().status())).failsWithin(Duration.ofSeconds(10))
                .withThrowableThat().withMessageContaining("Cannot talk to");
        assertThat(client.buckets().list()).isEmpty();
    }

    @Test
    void aWrongSecretAndAnUnknownKeyLookTheSame() {
        for (Credentials key : List.of(new Credentials("root", "wrong"), new Credentials("nobody", ""))) {
            try (SkerryClient stranger = connect(endpoint.address().getPort(), key)) {
                assertRefused(() -> stranger.admin().status(), Refusal.DENIED, "or the secret key is wrong");
            }
        }
    }

    @Test
    void aRevokedKeyStopsWorkingOnAnOpenConnection() {
        try (SkerryClient user = connect(endpoint.address().getPort(), store.createKey("t"))) {
            assertThat(user.buckets().list()).isEmpty();
            store.deleteKey("key of t");
            assertRefused(() -> user.buckets().list(), Refusal.DENIED, "revoked");
            store.createKey("t"); // the same name with another secret
            assertRefused(() -> user.buckets().list(), Refusal.DENIED, "revoked");
        }
    }

    @Test
    void aSlowCallDoesNotHoldUpOthers() throws Exception {
        blockStatus();
        Future<ClusterStatus> slow = threads.submit(() -> client.admin().status());
        entered.acquire();
        assertThat(client.buckets().list()).isEmpty();
        assertThat(slow).isNotDone();
        release.complete(null);
        assertThat(slow.get()).isEqualTo(FakeStore.STATUS);
    }

    @Test
    void oneKeyLeavesAQuarterOfTheCallsToOthers() throws Exception {
        assertThat(client.buckets().list()).isEmpty();
        blockStatus();
        try (PlainClient first = loggedIn(); PlainClient second = loggedIn()) {
            for (int id = 0; id < 192; id++) {
                first.send(first.sealCall(id, 1, NOTHING));
                second.send(second.sealCall(id, 1, NOTHING));
            }
            entered.acquire(384);
            assertRefused(() -> client.buckets().list(), Refusal.BUSY, "share");
            try (SkerryClient other = connect(endpoint.address().getPort(), store.createKey("t"))) {
                assertThat(other.buckets().list()).isEmpty();
            }
        }
    }

    @Test
    void listingsTakeTurns() throws Exception {
        store.duringListing = () -> {
            entered.release();
            release.join();
        };
        List<Future<List<BucketInfo>>> listings = IntStream.range(0, 100)
                .mapToObj(_ -> threads.submit(() -> client.buckets().list())).toList();
        entered.acquire(16);
        assertThat(client.admin().status()).isEqualTo(FakeStore.STATUS);
        assertThat(entered.availablePermits()).isZero();
        release.complete(null);
        for (Future<List<BucketInfo>> listing : listings) {
            assertThat(listing.get()).isEmpty();
        }
    }

    @Test
    void moreCallersThanTheWindowEachGetTheirOwnReply() throws Exception {
        List<Future<BucketInfo>> replies = IntStream.range(0, 2000)
                .mapToObj(i -> threads.submit(() -> client.buckets().create("b" + i, BucketSettings.DEFAULT))).toList();
        for (int i = 0; i < replies.size(); i++) {
            assertThat(replies.get(i).get().name()).isEqualTo("b" + i);
        }
    }

    @Test
    void closingLetsRunningCallsFinishAndRefusesNewOnes() throws Exception {
        blockStatus();
        Future<ClusterStatus> running = threads.submit(() -> client.admin().status());
        entered.acquire();
        Future<?> closed = threads.submit(endpoint::close);
        assertRefused(() -> {
            while (!closed.isDone()) {
                client.buckets().list();
            }
        }, Refusal.BUSY, "stopping");
        release.complete(null);
        assertThat(running.get()).isEqualTo(FakeStore.STATUS);
        closed.get();
        assertRefused(() -> client.buckets().list(), Refusal.UNAVAILABLE, "Cannot talk to");
    }

    @Test
    void aLongArgumentCrossesInSeveralFrames() {
        String name = "é".repeat(1 << 20);
        assertThat(client.admin().drainNode(name)).isEqualTo("drained " + name);
    }

    @Test
    void anUnreachableEndpointGivesOneLineWithTheCure() {
        int port = endpoint.address().getPort();
        endpoint.close();
        try (SkerryClient patient = new SkerryClient(List.of(new Endpoint(LOOPBACK.getHostAddress(), port)), ROOT)) {
            assertThatThrownBy(patient::clusterId).hasMessageMatching(
                    "Cannot talk to [^\\n]*: Connection refused: check that a node runs there[^\\n]*");
        }
    }

    @Test
    void anOversizedCallIsRefusedBeforeItIsSent() {
        assertRefused(() -> client.buckets().get("x".repeat(Protocol.MESSAGE_BYTES)), Refusal.TOO_LARGE,
                "at most");
        assertThat(client.buckets().list()).isEmpty();
    }

    @Test
    void aCreatedSecretIsSealedAndItsCallCannotBeReplayed() throws Exception {
        try (PlainClient plain = loggedIn()) {
            byte[] call = plain.sealCall(7, 2, PlainClient.join(PlainClient.text("t"), new byte[3]));
            plain.send(call);
            byte[] reply = plain.receive();
            assertThat(new String(reply, ISO_8859_1)).doesNotContain("secret 1");
            assertThat(plain.open(reply))
                    .isEqualTo(PlainClient.join(new byte[]{PlainClient.RESULT, 0, 0, 0, 0, 0, 0, 0, 7},
                            PlainClient.text("key of t"), PlainClient.text("secret 1")));
            plain.send(call);
            plain.assertClosedByNode();
        }
        assertThat(store.creations).hasValue(1);
    }

    @Test
    void aChangedFrameEndsOnlyItsConnection() throws Exception {
        assertThat(client.buckets().list()).isEmpty();
        try (PlainClient plain = loggedIn()) {
            byte[] call = plain.sealCall(1, 2, PlainClient.text("t"));
            call[14] ^= 1;
            plain.send(call);
            plain.assertClosedByNode();
        }
        assertThat(client.admin().listKeys()).hasSize(1);
    }

    @Test
    void aProofIsGoodForOneConnection() throws Exception {
        try (PlainClient first = new PlainClient(endpoint.address());
                PlainClient second = new PlainClient(endpoint.address())) {
            byte[] proof = first.logIn(ROOT);
            second.send(PlainClient.hello(1, "root"));
            second.receive();
            second.send(proof);
            assertThat(new String(second.receive(), ISO_8859_1)).contains("secret key is wrong");
            second.assertClosedByNode();
        }
    }

    @Test
    void aNewerClientIsRefusedByVersion() throws Exception {
        try (PlainClient plain = new PlainClient(endpoint.address())) {
            plain.send("SKRY\2whatever follows".getBytes(UTF_8));
            assertThat(new String(plain.receive(), ISO_8859_1)).contains("version 2 and the node version 1");
            plain.assertClosedByNode();
        }
    }

    @Test
    void anUnknownOperationIsRefusedAndAMalformedOneEndsTheConnection() throws Exception {
        try (PlainClient plain = loggedIn()) {
            plain.send(plain.sealCall(1, 999, NOTHING));
            assertThat(new String(plain.open(plain.receive()), ISO_8859_1)).contains("does not know operation 999");
            plain.send(plain.sealCall(2, 17, new byte[]{127, -1, -1, -1}));
            plain.assertClosedByNode();
        }
    }

    @Test
    void aFrameOverTheLimitIsNotWaitedFor() throws Exception {
        try (PlainClient stranger = new PlainClient(endpoint.address()); PlainClient known = loggedIn()) {
            stranger.write(ByteBuffer.allocate(4).putInt(Protocol.HANDSHAKE_FRAME_BYTES + 1).array());
            stranger.assertClosedByNode();
            known.write(ByteBuffer.allocate(4).putInt(Protocol.FRAME_BYTES + 1).array());
            known.assertClosedByNode();
        }
    }

    @Test
    void oneCallTooManyEndsTheConnection() throws Exception {
        blockStatus();
        try (PlainClient plain = loggedIn()) {
            for (int id = 0; id < Protocol.CALLS_IN_FLIGHT; id++) {
                plain.send(plain.sealCall(id, 1, NOTHING));
            }
            entered.acquire(Protocol.CALLS_IN_FLIGHT);
            plain.send(plain.sealCall(-1, 1, NOTHING));
            plain.assertClosedByNode();
        }
    }

    @Test
    void theClientRefusesANodeThatCannotProveTheSecret() throws Exception {
        byte[] answer = PlainClient.counted(PlainClient.join("SKRY\1\0".getBytes(UTF_8), new byte[32]));
        assertClientRefuses(Refusal.DENIED, "could not prove", answer, answer);
    }

    @Test
    void theClientNamesANewerNodeAndAnotherProtocol() throws Exception {
        assertClientRefuses(Refusal.INVALID_REQUEST, "node version 9: upgrade the client", PlainClient.text("SKRY\11"));
        assertClientRefuses(Refusal.UNAVAILABLE, "native protocol", "HTTP/1.1 400 Bad Request\r\n".getBytes(UTF_8));
    }

    private void assertClientRefuses(Refusal refusal, String message, byte[]... answers) throws Exception {
        try (ServerSocket other = new ServerSocket(0, 1, LOOPBACK);
                SkerryClient misled = connect(other.getLocalPort(), ROOT)) {
            Future<String> heard = threads.submit(() -> {
                try (Socket socket = other.accept()) {
                    DataInputStream in = new DataInputStream(socket.getInputStream());
                    StringBuilder frames = new StringBuilder();
                    for (byte[] answer : answers) {
                        frames.append(new String(in.readNBytes(in.readInt()), ISO_8859_1));
                        socket.getOutputStream().write(answer);
                    }
                    assertThat(in.read()).as("no call is sent").isEqualTo(-1);
                    return frames.toString();
                }
            });
            assertRefused(() -> misled.admin().status(), refusal, message);
            assertThat(heard.get()).contains(ROOT.accessKey()).doesNotContain(ROOT.secretKey());
        }
    }

    private void blockStatus() {
        store.duringStatus = () -> {
            entered.release();
            release.join();
        };
    }

    private PlainClient loggedIn() throws Exception {
        PlainClient plain = new PlainClient(endpoint.address());
        plain.logIn(ROOT);
        return plain;
    }

    private static SkerryClient connect(int port, Credentials key) {
        return new SkerryClient(List.of(new Endpoint(LOOPBACK.getHostAddress(), port)), key,
                ClientOptions.DEFAULT.withPatience(Duration.ZERO));
    }
}
