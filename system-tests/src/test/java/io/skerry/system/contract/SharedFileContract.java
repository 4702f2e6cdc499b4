package io.skerry.system.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.api.file.HeldLock;
import io.skerry.api.file.Lease;
import io.skerry.api.file.Leases;
import io.skerry.api.file.Locks;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.OpenFile;
import io.skerry.api.file.RangeLock;
import io.skerry.api.file.Share;
import io.skerry.api.file.Volume;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes on one file. */
interface SharedFileContract extends VolumeContract {
    Share DENY_WRITES = new Share(true, false, false, true);

    Volume volumeOn(int node);

    Leases leasesOn(int node);

    @Test
    default void twoNodesWriteDifferentPartsOfOneFile() {
        long file = file(ROOT, "file");
        long first = buffer(volumeOn(0), file, 0, text("left ")).verifier();
        long second = buffer(volumeOn(1), file, 5, text("right")).verifier();

        assertThat(volumeOn(1).contents().commit(file).verifier()).isEqualTo(second);
        assertThat(volumeOn(0).contents().commit(file).verifier()).isEqualTo(first);
        assertThat(textOf(file)).isEqualTo("left right");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 100_000})
    default void aStalledNodeNeverBringsOldBytesBack(int size) {
        put("file", new byte[size]);
        long file = find(ROOT, "file");
        long stalled = buffer(volumeOn(0), file, 0, text("old")).verifier();
        buffer(volumeOn(1), file, 0, text("new"));
        volumeOn(1).contents().commit(file);

        assertThat(bytesOf(volumeOn(0), file, 0, 3)).isEqualTo(text("new"));
        assertThat(volumeOn(0).contents().commit(file).verifier()).isNotEqualTo(stalled);
        assertThat(textOf(file)).startsWith("new");
    }

    @Test
    default void aStalledNodeNeverUndoesATruncation() {
        long file = file(ROOT, "file");
        long stalled = buffer(volumeOn(0), file, 0, text("old")).verifier();
        long other = file(ROOT, "other");
        long unharmed = buffer(volumeOn(0), other, 0, text("kept")).verifier();
        volumeOn(1).inodes().set(ALICE, file, NewAttributes.NONE.withSize(0L), null);

        assertThat(volumeOn(0).contents().commit(file).verifier()).isNotEqualTo(stalled);
        assertThat(volumeOn(0).contents().commit(other).verifier()).as("only what was lost is sent again")
                .isEqualTo(unharmed);
        assertThat(textOf(file)).isEmpty();
    }

    @Test
    default void locksHoldAcrossNodesAndEndWithTheirLease() {
        long file = file(ROOT, "file");
        Lease holder = lease(0, "holder");
        Lease other = lease(1, "other");
        Locks there = volumeOn(1).locks();
        assertThat(volumeOn(0).locks().lock(holder, file, range(0, -1), false)).isEmpty();
        buffer(volumeOn(0), file, 0, text("under the lock"));

        assertThat(there.lock(other, file, range(15, 15), false)).map(HeldLock::lease).contains(holder.id());
        assertThat(volumeOn(0).locks().unlock(holder, file, text("owner"), 10, 19)).isTrue();
        assertThat(there.lock(other, file, range(10, 19), false)).isEmpty();
        assertThat(textOf(file)).isEqualTo("under the lock");
        assertThat(there.test(other, file, range(19, 20))).map(held -> held.lock().first()).contains(20L);

        holder.end();
        assertThat(there.lock(other, file, range(0, -1), false)).isEmpty();
        assertRefused(Refusal.LEASE_LOST, () -> volumeOn(0).locks().lock(holder, file, range(0, 0), false));
        other.end();
    }

    @Test
    default void aLockIsReclaimedThroughAnotherNode() {
        long file = file(ROOT, "file");
        Lease first = lease(0, "mover");
        Lease rival = lease(2, "rival");
        volumeOn(0).locks().lock(first, file, range(0, 9), false);
        volumeOn(0).locks().lock(first, file, range(20, 29), false);

        Lease second = lease(1, "mover");
        assertThat(volumeOn(2).locks().test(rival, file, range(20, 20))).isPresent();
        assertRefused(Refusal.NO_GRACE, () -> volumeOn(2).locks().lock(rival, file, range(0, 9), true));
        assertThat(volumeOn(1).locks().lock(second, file, range(0, 9), true)).isEmpty();
        second.endReclaim();

        assertThat(volumeOn(2).locks().test(rival, file, range(0, -1))).map(HeldLock::lease).contains(second.id());
        assertThat(volumeOn(2).locks().test(rival, file, range(10, -1))).isEmpty();
        second.end();
        rival.end();
    }

    @Test
    default void shareReservationsHoldAcrossNodesInBothOrders() {
        long file = file(ROOT, "file");
        Lease denier = lease(0, "denier");
        Lease writer = lease(1, "writer");

        try (OpenFile _ = volumeOn(1).locks().open(writer, ALICE, file, Share.WRITE, false)) {
            assertRefused(Refusal.SHARE_DENIED,
                    () -> volumeOn(0).locks().open(denier, ALICE, file, DENY_WRITES, false));
        }
        try (OpenFile denying = volumeOn(0).locks().open(denier, ALICE, file, DENY_WRITES, false);
                OpenFile reading = volumeOn(1).locks().open(writer, ALICE, file, Share.READ, false)) {
            assertRefused(Refusal.SHARE_DENIED, () -> reading.change(ALICE, Share.WRITE));
            denying.change(ALICE, Share.READ);
            reading.change(ALICE, Share.WRITE);
        }
        assertRefused(Refusal.DENIED, () -> volumeOn(1).locks().open(writer, BOB, file, Share.WRITE, false));
        denier.end();
        writer.end();
    }

    private Lease lease(int node, String client) {
        return leasesOn(node).begin(ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE), text(bucket() + client), 1,
                Duration.ofSeconds(90), _ -> true);
    }

    private RangeLock range(long first, long last) {
        return new RangeLock(text("owner"), first, last, true);
    }
}
