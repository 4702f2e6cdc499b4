package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.file.Directories;
import io.skerry.api.file.HeldLock;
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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client whose nodes go away. */
class ClientFailoverIT extends RelayedTest {
    private static final Duration TERM = Duration.ofSeconds(60);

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

    private Lease lease(Leases leases, Duration term) {
        return leases.begin(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE), text(uniqueName()), 1, term,
                _ -> false);
    }

    private RangeLock range(long first, long last) {
        return new RangeLock(text("owner"), first, last, true);
    }
}
