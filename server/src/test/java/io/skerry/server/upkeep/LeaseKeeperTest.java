package io.skerry.server.upkeep;

import static io.skerry.server.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.Lease;
import io.skerry.server.control.LeaseRecord;
import io.skerry.server.upkeep.MemoryCluster.Member;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The life of leases on two nodes. A short one runs out during a test, and a long one never does. */
class LeaseKeeperTest {
    private static final Duration SHORT = Duration.ofMillis(100);
    private static final Duration LONG = Duration.ofHours(1);

    private final MemoryCluster cluster = new MemoryCluster();
    private Member leader;
    private Member other;

    @BeforeEach
    void start() throws Exception {
        leader = cluster.start();
        other = cluster.start();
        cluster.await(() -> leader.cluster.heartbeats().answers(other.cluster.self()));
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aLeaseCountsOnEveryNodeFromItsBeginningToItsEnd() {
        Lease lease = begin(other, 1, "client", LONG);
        assertThat(lease.isHeld()).isTrue();
        assertThat(lease.isReclaiming()).isFalse();
        assertThat(leader.leases.isLive(1)).isTrue();
        assertThat(leader.leases.awaitsReclaims()).isFalse();

        lease.end();
        lease.end();
        assertThat(lease.isHeld()).isFalse();
        assertThat(leader.leases.isLive(1)).isFalse();
    }

    @Test
    void aRestartExpiresOnlyTheLeasesThatHaveOutlastedTheirGrace() throws Exception {
        Lease attended = begin(leader, 1, "attended", SHORT);
        begin(other, 2, "hasty", SHORT);
        begin(other, 3, "patient", LONG);

        other = other.restart();
        assertThat(other.leases.awaitsReclaims()).isTrue();
        cluster.await(() -> !leader.leases.isLive(2));
        assertThat(attended.isHeld()).isTrue();
        assertThat(leader.leases.awaitsReclaims()).isTrue();

        Lease heir = begin(other, 4, "patient", LONG);
        assertThat(heir.isReclaiming()).isTrue();
        assertThat(other.leases.inheritedBy(4)).containsExactly(3L);
        assertThat(leader.leases.isLive(3)).isTrue();
        assertThat(leader.leases.awaitsReclaims()).isTrue();

        heir.endReclaim();
        assertThat(heir.isReclaiming()).isFalse();
        assertThat(heir.isHeld()).isTrue();
        assertThat(leader.leases.isLive(3)).isFalse();
        cluster.await(() -> !leader.leases.awaitsReclaims());
    }

    @Test
    void aNewLeaderExpiresTheLeasesOfTheOldOne() throws Exception {
        begin(leader, 1, "client", SHORT);

        leader.kill();

        cluster.await(() -> !other.leases.isLive(1));
        assertThat(other.leases.awaitsReclaims()).isFalse();
    }

    @Test
    void aClientMayUseTwoNodesUntilItTakesOneLeaseToTheOther() {
        Lease first = begin(other, 1, "client", LONG);
        assertThat(begin(leader, 2, "client", LONG).isReclaiming()).isFalse();
        assertThat(first.isHeld()).isTrue();

        Lease heir = leader.leases.begin(3, "client".getBytes(UTF_8), 1, LONG, id -> id == 1);
        assertThat(first.isHeld()).isFalse();
        first.end();

        assertThat(heir.isHeld()).isTrue();
        assertThat(leader.leases.inheritedBy(3)).containsExactlyInAnyOrder(1L, 2L);
        assertThat(other.leases.isLive(1)).isTrue();
    }

    @Test
    void aReclaimThatItsClientNeverFinishesIsEnded() throws Exception {
        begin(leader, 1, "client", LONG);
        Lease heir = begin(leader, 2, "client", SHORT);
        assertThat(other.leases.isLive(1)).isTrue();

        cluster.await(() -> !heir.isReclaiming());

        assertThat(heir.isHeld()).isTrue();
        assertThat(other.leases.isLive(1)).isFalse();
    }

    @Test
    void aNodeThatIsCutOffDoesNotVouchForALeaseThatIsGone() throws Exception {
        Lease lease = begin(other, 1, "client", SHORT);
        other.deafen();
        other.cutOff = true;

        cluster.await(() -> !leader.leases.isLive(1));
        assertRefused(Refusal.UNAVAILABLE, lease::isHeld);

        other.cutOff = false;
        assertThat(lease.isHeld()).isFalse();
    }

    @Test
    void aNodeThatCannotBeCalledGivesALeaseUpBeforeItsLocksAreFreed() throws Exception {
        Lease lease = begin(other, 1, "client", SHORT);
        other.deafen();

        cluster.await(() -> leader.catalog.state().leases().all().stream().anyMatch(LeaseRecord::lapsed));
        other.cluster.mirror().latest();

        assertThat(lease.isHeld()).isFalse();
        assertThat(leader.leases.isLive(1)).isTrue();
    }

    @Test
    void aLeaseThatACopyHasNotHeardOfIsLive() {
        other.deafen();
        begin(leader, 1, "client", LONG);

        assertThat(other.leases.isLive(1)).isTrue();
    }

    @Test
    void aBeginningWhoseReplyWasLostCanBeRepeatedOrElseExpires() throws Exception {
        leader.losesReplies = true;
        assertRefused(Refusal.UNAVAILABLE, () -> begin(leader, 1, "gone", SHORT));
        assertRefused(Refusal.UNAVAILABLE, () -> begin(leader, 2, "insistent", SHORT));
        leader.losesReplies = false;
        Lease repeated = begin(leader, 2, "insistent", SHORT);
        assertThat(leader.leases.isLive(1)).isTrue();

        cluster.await(() -> !leader.leases.isLive(1));
        assertThat(repeated.isHeld()).isTrue();
    }

    @Test
    void anEndThatFailedIsFinishedLater() throws Exception {
        Lease lease = begin(other, 1, "client", LONG);
        other.cutOff = true;
        assertRefused(Refusal.UNAVAILABLE, lease::end);
        assertThat(lease.isHeld()).isFalse();
        assertThat(leader.leases.isLive(1)).isTrue();

        other.cutOff = false;
        cluster.await(() -> !leader.leases.isLive(1));
    }

    @Test
    void badArgumentsAreRefused() {
        begin(leader, 1, "client", LONG);

        assertRefused(Refusal.INVALID_ARGUMENT, () -> begin(other, 1, "another", LONG));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> begin(other, 0, "client", LONG));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> begin(other, 2, "client", Duration.ZERO));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> begin(other, 2, "c".repeat(FileLimits.OWNER_BYTES + 1), LONG));
    }

    private static Lease begin(Member node, long id, String client, Duration term) {
        return node.leases.begin(id, client.getBytes(UTF_8), 1, term, _ -> false);
    }
}
