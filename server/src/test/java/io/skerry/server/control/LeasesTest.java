package io.skerry.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.api.file.FileLimits;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand.BeginLease;
import io.skerry.server.control.ControlCommand.EndLeases;
import io.skerry.server.control.ControlCommand.EndReclaims;
import io.skerry.server.control.ControlCommand.LapseLeases;
import io.skerry.server.control.LeaseRecord.Holder;
import io.skerry.server.control.LeaseRecord.Name;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The control state machine's commands about leases. */
class LeasesTest extends ControlRig {
    private static final Id CLIENT = new Id(7, 7);
    private static final Holder HERE = new Holder(new Id(1, 1), 1);
    private static final Holder RESTARTED = new Holder(HERE.node(), 2);
    private static final Holder ELSEWHERE = new Holder(new Id(1, 2), 1);

    @Test
    void aLeaseIsKeptAsItWasSentHoweverOftenItIsSent() {
        BeginLease begin = begin(-5, Long.MIN_VALUE, HERE);
        apply(begin);
        apply(begin);

        assertThat(view.leases()).containsExactly(begin.lease());
        assertThat(view.tally(Tally.LEASES)).isOne();
    }

    @Test
    void onItsOwnNodeAClientInheritsFromItsIncarnationAndEndsItsOthers() {
        apply(begin(1, 10, HERE));
        apply(begin(2, 10, ELSEWHERE));
        apply(begin(3, 10, RESTARTED));
        assertThat(heirs()).isEqualTo(Map.of(2L, List.of(), 3L, List.of(1L)));

        apply(begin(4, 11, RESTARTED, 2L));
        assertThat(heirs()).isEqualTo(Map.of(2L, List.of(), 4L, List.of()));
    }

    @Test
    void elsewhereAClientInheritsOnlyWhatItPresentsAndOwns() {
        apply(begin(1, 10, HERE));
        apply(stranger(2));
        apply(begin(3, 10, ELSEWHERE, 1L, 2L));

        assertThat(heirs()).isEqualTo(Map.of(2L, List.of(), 3L, List.of(1L)));
    }

    @Test
    void aClientThatNeverHeardOfItsNewLeasePresentsTheOldOne() {
        apply(begin(1, 10, HERE));
        apply(begin(2, 10, RESTARTED));
        apply(begin(3, 10, ELSEWHERE, 1L));

        assertThat(heirs()).isEqualTo(Map.of(3L, List.of(2L, 1L)));
    }

    @Test
    void aChainKeepsItsLatestLeasesUntilTheReclaimEnds() {
        for (int id = 1; id <= 100; id++) {
            apply(begin(id, 10, HERE));
        }
        assertThat(heirs().get(100L)).hasSize(FileLimits.INHERITED_LEASES).startsWith(99L, 98L);

        apply(new EndReclaims(named(100)));
        assertThat(heirs()).isEqualTo(Map.of(100L, List.of()));
    }

    @Test
    void aVerdictThatATakeoverOvertookDoesNothing() {
        apply(begin(1, 10, HERE));
        apply(new LapseLeases(named(1)));
        assertThat(view.leases()).singleElement().matches(LeaseRecord::lapsed);
        apply(begin(2, 10, RESTARTED));
        List<LeaseRecord> before = view.leases();

        apply(new LapseLeases(named(1)));
        apply(new EndReclaims(named(1)));
        apply(new EndLeases(named(1)));

        assertThat(view.leases()).isEqualTo(before).noneMatch(LeaseRecord::lapsed);
        assertThat(heirs()).isEqualTo(Map.of(2L, List.of(1L)));
    }

    @Test
    void anEarlierLifeOfANodeTakesNothingFromALaterOne() {
        apply(begin(1, 10, RESTARTED));

        assertRefused(begin(2, 10, HERE), Refusal.UNAVAILABLE, "started again");
    }

    @Test
    void aFullTableRefusesNewClientsButNotTakeovers() {
        apply(begin(-1, 10, HERE));
        for (int id = 1; id < FileLimits.LEASES; id++) {
            apply(stranger(id));
        }
        assertRefused(stranger(-2), Refusal.BUSY, "limit");

        apply(begin(-3, 10, RESTARTED));
        apply(new EndLeases(named(-3)));
        apply(stranger(-2));
        assertThat(view.leases()).hasSize(FileLimits.LEASES);
    }

    @Test
    void oneTenantLeavesAQuarterToOthersAndCanStillTakeItsLeasesOver() {
        apply(begin(-1, 10, HERE));
        for (int id = 11; id < 10 + FileLimits.LEASES * 3 / 4; id++) {
            apply(ofOneTenant(id));
        }
        assertRefused(ofOneTenant(1), Refusal.BUSY, "share");
        apply(stranger(2));
        apply(begin(-3, 10, RESTARTED));
        assertThat(view.leases()).hasSize(FileLimits.LEASES * 3 / 4 + 1);
    }

    private Map<Long, List<Long>> heirs() {
        return view.leases().stream().collect(Collectors.toMap(LeaseRecord::id, LeaseRecord::inherited));
    }

    private static List<Name> named(long id) {
        return List.of(new Name(CLIENT, id));
    }

    private static BeginLease begin(long id, long incarnation, Holder holder, Long... presented) {
        return new BeginLease(lease(new Name(CLIENT, id), incarnation, holder), List.of(presented));
    }

    private static BeginLease stranger(long id) {
        return new BeginLease(lease(new Name(new Id(id << 32, id), id), 10, HERE), List.of());
    }

    private static BeginLease ofOneTenant(long id) {
        return new BeginLease(lease(new Name(new Id(id, id), id), 10, HERE), List.of());
    }

    private static LeaseRecord lease(Name name, long incarnation, Holder holder) {
        return new LeaseRecord(name, incarnation, holder, Duration.ofSeconds(90), List.of(), false);
    }
}
