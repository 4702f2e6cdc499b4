package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.Deleted;
import io.skerry.api.Deletion;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Renaming;
import io.skerry.api.Store;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.UploadStore;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.file.Directories;
import io.skerry.api.file.HeldLock;
import io.skerry.api.file.Inodes;
import io.skerry.api.file.Lease;
import io.skerry.api.file.Leases;
import io.skerry.api.file.Locks;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.OpenFile;
import io.skerry.api.file.RangeLock;
import io.skerry.api.file.Share;
import io.skerry.api.file.Volume;
import io.skerry.api.file.Written;
import io.skerry.api.setting.CustomerKey;
import io.skerry.api.setting.Versioning;
import io.skerry.client.ClientOptions;
import io.skerry.client.RoutingCounts;
import io.skerry.client.SkerryClient;
import io.skerry.server.node.StartException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A client whose answers are lost, whose calls land late, and whose nodes go away. */
@Tag("slow")
class ClientFailoverIT implements VolumeContract {
    private static final Duration TERM = Duration.ofSeconds(60);

    private static RelayedCluster cluster;
    private static boolean formed;
    private SkerryClient client;
    private String bucket;
    private Volume volume;
    /** The store as a node sees it, past the relays. */
    private Store direct;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, StartException {
        cluster = new RelayedCluster(folder, 3);
        formed = false;
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
    }

    @BeforeEach
    void connect() {
        client = cluster.client();
        direct = cluster.nodes.root(0);
        if (!formed) {
            awaitHealthy();
            formed = true;
        }
        bucket = newBucket(BucketSettings.DEFAULT);
        volume = client.files(bucket);
    }

    @AfterEach
    void disconnect() {
        cluster.relays.forEach(Relay::mend);
        client.close();
    }

    @Override
    public Store store() {
        return client;
    }

    @Override
    public String bucket() {
        return bucket;
    }

    @Override
    public Volume volume() {
        return volume;
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 70_000, 17 * MIB})
    void aPutWhoseAnswerIsLostAppliesOnce(int size) throws IOException {
        AtomicReference<ObjectInfo> first = new AtomicReference<>();
        ObjectInfo put = losingTheAnswer(() -> put("key", noise(1, size), Precondition.ABSENT), () -> {
            first.set(direct.objects().head(bucket, "key"));
            direct.objects().delete(bucket, "key", Precondition.NONE);
        });
        assertThat(put).isEqualTo(first.get());
        assertRefused(Refusal.NO_SUCH_KEY, () -> get("key"));
    }

    @Test
    void deletesWhoseAnswersAreLostSpareWhatWasWrittenSince() {
        List<String> keys = IntStream.range(100, 220).mapToObj(String::valueOf).toList();
        put("100", text("old"));
        losingTheAnswer(() -> done(() -> objects().delete(bucket, "100", Precondition.NONE)), () -> putDirectly("100"));
        assertThat(keys()).containsExactly("100");
        losingTheAnswer(() -> done(() -> objects().deleteAll(bucket, keys)), () -> putDirectly("101"));
        assertThat(keys()).containsExactly("101");
    }

    @Test
    void aVersionedPutAndDeleteWhoseAnswersAreLostMakeOneVersionEach() {
        setOption(BucketOption.VERSIONING, Versioning.ENABLED);
        ObjectInfo put = losingTheAnswer(() -> put("key", text("kept")));
        Deleted marker = losingTheAnswer(() -> objects().delete(bucket, Deletion.of("key")));

        assertThat(marker.marker()).isTrue();
        assertThat(objects().listVersions(bucket, ListQuery.ALL, "").page().entries())
                .map(version -> version.object().status().version())
                .containsExactly(marker.version(), put.status().version());
    }

    @Test
    void changesToAnObjectWhoseAnswersAreLostApplyOnce() {
        put("from", text("one"));
        ObjectInfo appended = losingTheAnswer(() -> send(
                objects().append(bucket, "from", 3, new BodyOptions(3, false, null)), text("two"), Expected.NOTHING));
        assertThat(appended).isEqualTo(objects().head(bucket, "from"));

        losingTheAnswer(() -> done(() -> objects().rename(bucket, Renaming.of("from", "to"))));
        losingTheAnswer(() -> done(() -> client.traits().setTags(current("to"), Map.of("by", "client"))),
                () -> direct.traits().setTags(current("to"), Map.of("by", "another")));
        assertThat(client.traits().tags(current("to"))).isEqualTo(Map.of("by", "another"));
    }

    @Test
    void anUploadSurvivesTheLossOfEveryAnswer() {
        UploadStore uploads = client.uploads();
        UploadInfo created = losingTheAnswer(() -> uploads.create(bucket, "key", ObjectMetadata.EMPTY, null));
        assertThat(uploads.list(bucket, ListQuery.ALL, "").entries()).containsExactly(created);
        UploadRef upload = new UploadRef(bucket, "key", created.id());
        PartInfo part = losingTheAnswer(
                () -> send(uploads.putPart(upload, 1, new BodyOptions(9, true, null)), noise(1, 9), Expected.NOTHING));
        assertThat(uploads.listParts(upload, 0, 10).parts()).containsExactly(part);
        AtomicReference<ObjectInfo> first = new AtomicReference<>();
        ObjectInfo completed = losingTheAnswer(() -> uploads.complete(upload,
                List.of(new CompletedPart(1, part.etag(), null)), Precondition.ABSENT, null, 9), () -> {
                    first.set(direct.objects().head(bucket, "key"));
                    putDirectly("key");
                });
        assertThat(completed).isEqualTo(first.get());
        UploadRef other = new UploadRef(bucket, "key", uploads.create(bucket, "key", ObjectMetadata.EMPTY, null).id());
        losingTheAnswer(() -> done(() -> uploads.abort(other)));
        assertThat(uploads.list(bucket, ListQuery.ALL, "").entries()).isEmpty();
    }

    @Test
    void aCopyOntoItsSourceSurvivesTheLossOfItsAnswer() {
        put("key", noise(1, 70_000));
        ObjectMetadata metadata = new ObjectMetadata(Map.of(), Map.of("a", "b"));
        try (ObjectReader source = objects().open(bucket, "key")) {
            assertThat(losingTheAnswer(() -> objects().copy(source, bucket, "key", metadata, Precondition.NONE, null)))
                    .isEqualTo(objects().head(bucket, "key"));
        }
    }

    @Test
    void fileCallsWhoseAnswersAreLostApplyOnce() {
        long file = losingTheAnswer(() -> file(ROOT, "a"));
        assertThat(find(ROOT, "a")).isEqualTo(file);
        losingTheAnswer(() -> directories().link(ALICE, file, ROOT, "b"));
        losingTheAnswer(() -> directories().rename(ALICE, ROOT, "b", ROOT, "c", false));
        losingTheAnswer(() -> directories().remove(ALICE, ROOT, "a", Directories.Removal.ANY));
        assertThat(namesIn(ROOT)).containsExactly("c");
        losingTheAnswer(() -> inodes().setXattr(ALICE, file, "x", text("y"), Inodes.Presence.ABSENT));
        losingTheAnswer(() -> inodes().removeXattr(ALICE, file, "x"));
        long changed = inodes().get(file).changed();
        assertThat(losingTheAnswer(() -> inodes().set(ALICE, file, NewAttributes.NONE.withMode(0600), changed)).after())
                .isEqualTo(inodes().get(file));
    }

    @Test
    void anAppendWhoseAnswerIsLostAppliesOnceWhateverFormTheFileHas() {
        long file = file(ROOT, "log");
        long size = 0;
        for (int length : new int[]{5, 5000, 70_000}) {
            size += length;
            assertThat(losingTheAnswer(() -> volume.contents().append(ALICE, file, ByteBuffer.wrap(noise(1, length))))
                    .after().size()).isEqualTo(size);
            assertThat(inodes().get(file).size()).isEqualTo(size);
        }
    }

    @Test
    void aResultIsRememberedThroughAMoveOfItsBucket() {
        int shard = shardOfBucket();
        int other = shard == 1 ? 2 : 1;
        long file = losingTheAnswer(() -> file(ROOT, "a"), () -> {
            direct.admin().moveBucket(bucket, other);
            await(() -> shardOfBucket() == other);
        });
        assertThat(find(ROOT, "a")).isEqualTo(file);
    }

    @Test
    void aChangeToBucketsWhoseAnswerIsLostSaysThatItsOutcomeIsUnknown() {
        String name = uniqueName();
        assertRefused(Refusal.UNAVAILABLE,
                () -> losingTheAnswer(() -> client.buckets().create(name, BucketSettings.DEFAULT)));
        assertThat(client.buckets().get(name).name()).isEqualTo(name);
    }

    @Test
    void aPutThatLandsAfterItsRepeatIsRefused() throws Exception {
        Callable<Boolean> late = delaying(() -> put("key", text("first")));
        put("key", text("second"));
        assertThat(late.call()).as("refused").isTrue();
        assertThat(get("key")).isEqualTo(text("second"));
    }

    @Test
    void aCallThatWasRefusedOnItsRepeatCannotLandLater() throws Exception {
        Callable<Boolean> late = delaying(() -> assertRefused(Refusal.NO_SUCH_FILE,
                () -> directories().remove(ALICE, ROOT, "a", Directories.Removal.ANY)));
        file(ROOT, "a");
        assertThat(late.call()).as("refused").isTrue();
        assertThat(namesIn(ROOT)).containsExactly("a");
    }

    @Test
    void aWriteThatLandsAfterItsRepeatIsFenced() throws Exception {
        long file = file(ROOT, "a");
        Callable<Boolean> late = delaying(() -> write(file, 0, text("old")));
        write(file, 0, text("new"));
        assertThat(late.call()).as("refused").isTrue();
        assertThat(textOf(file)).isEqualTo("new");
    }

    @Test
    void uncommittedWritesFollowTheClientToAnotherNode() {
        long file = file(ROOT, "a");
        int leader = cluster.leaderOf(bucket);
        long verifier = buffer(volume, file, 0, noise(1, 3 * MIB)).verifier();
        buffer(volume, file, 10, text("over"));
        cluster.relays.get(leader).cut();
        assertThat(directories().lookup(ALICE, ROOT, "a").size()).isEqualTo(3 * MIB);
        assertThat(volume.contents().commit(file).verifier()).isEqualTo(verifier);
        byte[] expected = noise(1, 3 * MIB);
        System.arraycopy(text("over"), 0, expected, 10, 4);
        assertThat(bytesOf(cluster.nodes.root((leader + 1) % 3).files(bucket), file, 0, 4 * MIB)).isEqualTo(expected);
    }

    @Test
    void aClientReadsItsOwnWritesThoughTheNodeThatItLeftStoresOlderOnes() {
        long file = file(ROOT, "a");
        int leader = cluster.leaderOf(bucket);
        settle();
        buffer(volume, file, 0, text("old"));
        cluster.relays.get(leader).cut();
        buffer(volume, file, 0, text("newer"));
        cluster.nodes.root(leader).files(bucket).contents().commit(file);
        assertThat(textOf(file)).isEqualTo("newer");
    }

    @Test
    void writesThatANodeHasDroppedAreSentAgain() {
        long file = file(ROOT, "a");
        Volume elsewhere = cluster.nodes.root((cluster.leaderOf(bucket) + 1) % 3).files(bucket);
        buffer(volume, file, 0, text("ours, and longer"));
        buffer(elsewhere, file, 0, text("your"));
        elsewhere.contents().commit(file);
        volume.contents().commit(file);
        assertThat(textOf(file)).endsWith(", and longer");
    }

    @Test
    void aTruncationIsNotUndoneBySendingWritesAgain() {
        long file = file(ROOT, "a");
        buffer(volume, file, 0, text("old"));
        set(ALICE, file, NewAttributes.NONE.withSize(0L));
        cluster.relays.get(cluster.leaderOf(bucket)).cut();
        volume.contents().commit(file);
        assertThat(textOf(file)).isEmpty();
    }

    @Test
    void aBodyIsSentAgainIfItWasKeptAndOtherwiseFails() throws IOException {
        Function<String, Writer<ObjectInfo>> start = key -> objects().put(bucket, key, ObjectMetadata.EMPTY,
                Precondition.NONE, new BodyOptions(BodyOptions.UNKNOWN_SIZE, false, null));
        try (Writer<ObjectInfo> kept = start.apply("kept"); Writer<ObjectInfo> tooLong = start.apply("long")) {
            kept.write(ByteBuffer.wrap(noise(1, 5 * MIB)));
            tooLong.write(ByteBuffer.allocate(17 * MIB));
            cluster.relays.get(cluster.leaderOf(bucket)).cut();
            kept.commit(Expected.NOTHING);
            assertRefused(Refusal.UNAVAILABLE, () -> tooLong.commit(Expected.NOTHING));
        }
        assertThat(keys()).containsExactly("kept");
        assertThat(get("kept")).isEqualTo(noise(1, 5 * MIB));
    }

    @Test
    void aReaderGoesOnElsewhereOnlyWithTheSameState() throws IOException {
        put("same", noise(1, 9 * MIB));
        put("replaced", noise(2, MIB));
        Relay leader = cluster.relays.get(cluster.leaderOf(bucket));
        try (ObjectReader same = objects().open(bucket, "same");
                ObjectReader replaced = objects().open(bucket, "replaced")) {
            put("replaced", noise(2, MIB));
            ByteArrayOutputStream out = new ByteArrayOutputStream() {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) {
                    leader.cut();
                    super.write(bytes, offset, length);
                }
            };
            same.transferTo(0, 9 * MIB, out);
            assertThat(out.toByteArray()).isEqualTo(noise(1, 9 * MIB));
            assertRefused(Refusal.UNAVAILABLE, () -> read(replaced, 0, 1));
        }
    }

    @Test
    void aReaderGoesOnElsewhereWithItsVersionAndItsCustomerKey() throws IOException {
        setOption(BucketOption.VERSIONING, Versioning.ENABLED);
        CustomerKey key = new CustomerKey(noise(1, CustomerKey.BYTES));
        put("key", noise(2, MIB), WriteOptions.NONE.withCustomerKey(key));
        settle();
        try (ObjectReader reader = objects().open(current("key"), key)) {
            put("key", text("newer"));
            cluster.relays.get(cluster.leaderOf(bucket)).cut();
            assertThat(read(reader, 0, MIB)).isEqualTo(noise(2, MIB));
        }
    }

    @Test
    void aStreamThatFailsEndsItsTransferAndLeavesTheReaderUsable() throws IOException {
        put("key", noise(1, 9 * MIB));
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        try (ObjectReader reader = objects().open(bucket, "key")) {
            assertThatThrownBy(() -> reader.transferTo(0, 9 * MIB, closed)).isInstanceOf(IOException.class);
            assertThat(read(reader, 0, 9 * MIB)).isEqualTo(noise(1, 9 * MIB));
        }
    }

    @Test
    void aNodeThatFallsSilentIsLeft() throws IOException {
        put("key", text("before"));
        cluster.relays.get(cluster.leaderOf(bucket)).mute();
        put("key", text("after"));
        assertThat(get("key")).isEqualTo(text("after"));
    }

    @Test
    void smallCallsTakeOneRoundTripToTheLeader() throws IOException {
        put("key", noise(1, 100_000));
        RoutingCounts before = client.routing();
        int calls = cluster.faults.calls.get();
        put("key", noise(2, 100_000));
        assertThat(get("key")).isEqualTo(noise(2, 100_000));
        assertThat(cluster.faults.calls).hasValue(calls + 2);
        assertThat(client.routing()).isEqualTo(new RoutingCounts(before.calls() + 2, before.misses()));
    }

    @Test
    void aHintLeadsTheClientToTheBucketsNewLeader() {
        String leader = cluster.nodes.node(cluster.leaderOf(bucket)).id();
        int shard = direct.admin().status().groups().stream()
                .filter(group -> group.number() > 0 && !leader.equals(group.leader())).findFirst().orElseThrow()
                .number();
        direct.admin().moveBucket(bucket, shard);
        await(() -> shardOfBucket() == shard);
        await(() -> {
            keys();
            return client.routing().misses() > 0;
        });
        await(() -> {
            long misses = client.routing().misses();
            keys();
            return client.routing().misses() == misses;
        });
    }

    @Test
    void theGivenEndpointServesWhenNoAdvertisedAddressDoes() {
        cluster.relays.forEach(Relay::cut);
        try (SkerryClient outside = cluster.client(cluster.nodes.endpoint((cluster.leaderOf(bucket) + 1) % 3),
                ClientOptions.DEFAULT)) {
            assertThat(outside.objects().list(bucket, ListQuery.ALL).entries()).isEmpty();
            assertThat(outside.routing().rightFirstTime()).isZero();
        }
    }

    @Test
    void aBucketThatAnotherClientMadeAnewIsFoundAgain() throws IOException {
        direct.buckets().delete(bucket);
        direct.buckets().create(bucket, BucketSettings.DEFAULT);
        put("key", noise(1, MIB));
        assertThat(get("key")).isEqualTo(noise(1, MIB));
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> namesIn(ROOT));
    }

    @Test
    void opensAndLocksAreReclaimedThroughAnotherNode() {
        long file = file(ROOT, "a");
        Lease lease = lease(client.leases(), TERM);
        Lease rival = lease(cluster.nodes.node(0).fileHost().leases(), TERM);
        Locks theirs = direct.files(bucket).locks();
        OpenFile open = volume.locks().open(lease, ALICE, file, new Share(true, true, false, true), false);
        assertThat(volume.locks().lock(lease, file, range(0, 29), false)).isEmpty();
        volume.locks().unlock(lease, file, text("owner"), 10, 19);

        cluster.relays.get(cluster.leaderOf(bucket)).cut();
        assertThat(volume.locks().lock(lease, file, range(40, 49), false)).isEmpty();
        assertThat(lease.isHeld()).isTrue();
        await(() -> theirs.test(rival, file, range(0, 0)).filter(held -> held.lease() != lease.id()).isPresent());
        assertThat(
                LongStream.of(9, 10, 19, 20, 30, 40).filter(at -> theirs.test(rival, file, range(at, at)).isPresent()))
                .containsExactly(9L, 20L, 40L);
        assertRefused(Refusal.SHARE_DENIED, () -> theirs.open(rival, ALICE, file, Share.WRITE, false));

        open.close();
        theirs.open(rival, ALICE, file, Share.WRITE, false).close();
        lease.end();
        await(() -> theirs.test(rival, file, range(0, -1)).isEmpty());
        assertRefused(Refusal.LEASE_LOST, () -> volume.locks().lock(lease, file, range(0, 0), false));
        rival.end();
    }

    @Test
    void aSilentClientLosesItsLocksAndLearnsOfIt() {
        long file = file(ROOT, "a");
        Lease lease = lease(client.leases(), Duration.ofSeconds(2));
        Lease rival = lease(cluster.nodes.node(0).fileHost().leases(), TERM);
        Locks theirs = direct.files(bucket).locks();
        volume.locks().lock(lease, file, range(0, 9), false);
        cluster.relays.forEach(Relay::cut);
        await(() -> theirs.lock(rival, file, range(0, 9), false).isEmpty());
        cluster.relays.forEach(Relay::mend);
        assertThat(lease.isHeld()).isFalse();
        assertRefused(Refusal.LEASE_LOST, () -> volume.locks().unlock(lease, file, text("owner"), 0, 9));
        rival.end();
    }

    @Test
    void aLoneNodesRestartIsRiddenOut(@TempDir Path folder) throws Exception {
        try (RelayedCluster lone = new RelayedCluster(folder, 1);
                SkerryClient patient = lone.client();
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            patient.buckets().create(bucket, BucketSettings.DEFAULT);
            volume = patient.files(bucket);
            long file = file(ROOT, "a");
            Lease lease = lease(patient.leases(), TERM);
            try (OpenFile _ = volume.locks().open(lease, ALICE, file, Share.WRITE, false)) {
                volume.locks().lock(lease, file, range(0, 9), false);
                directories().remove(ALICE, ROOT, "a", Directories.Removal.ANY);
                buffer(volume, file, 0, text("kept"));
                lone.kill(0);
                Future<Written> commit = threads.submit(() -> volume.contents().commit(file));
                lone.restart(0);
                assertThat(commit.get().file().after().size()).isEqualTo(4);
                assertThat(volume.locks().test(lease, file, range(0, 9))).isEmpty();
                assertThat(volume.locks().test(lease(patient.leases(), TERM), file, range(0, 9))).map(HeldLock::lease)
                        .contains(lease.id());
                assertThat(textOf(file)).isEqualTo("kept");
            }
        }
    }

    private <T> T losingTheAnswer(Supplier<T> call) {
        return losingTheAnswer(call, () -> {});
    }

    /** {@code meanwhile} runs after the node has made the change, and before the client hears anything. */
    private <T> T losingTheAnswer(Supplier<T> call, Runnable meanwhile) {
        settle();
        CompletableFuture<Void> lost = new CompletableFuture<>();
        cluster.faults.atNextResult.set(_ -> lost.completeAsync(() -> done(meanwhile)).exceptionally(_ -> null).join());
        try {
            return call.get();
        } finally {
            assertThat(lost).isCompleted();
        }
    }

    /** Makes a call whose first attempt is held back, and returns the way to deliver that. */
    private Callable<Boolean> delaying(Runnable call) {
        settle();
        CompletableFuture<Callable<Boolean>> late = new CompletableFuture<>();
        cluster.faults.atNextCall.set(late);
        call.run();
        return late.resultNow();
    }

    /** Once the client is back with the leader it makes no call of its own, so the next one is the test's. */
    private void settle() {
        await(() -> {
            long misses = client.routing().misses();
            volume.space();
            return client.routing().misses() == misses;
        });
    }

    private void putDirectly(String key) {
        send(direct.objects().put(bucket, key, ObjectMetadata.EMPTY, Precondition.NONE, new BodyOptions(1, true, null)),
                new byte[1], Expected.NOTHING);
    }

    private int shardOfBucket() {
        return direct.admin().status().buckets().stream().filter(status -> status.name().equals(bucket)).findFirst()
                .orElseThrow().shard();
    }

    private Lease lease(Leases leases, Duration term) {
        return leases.begin(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE), text(uniqueName()), 1, term,
                _ -> false);
    }

    private RangeLock range(long first, long last) {
        return new RangeLock(text("owner"), first, last, true);
    }

    private static Void done(Runnable call) {
        call.run();
        return null;
    }
}
