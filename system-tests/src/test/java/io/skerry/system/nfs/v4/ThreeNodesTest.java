package io.skerry.system.nfs.v4;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.v4.state.SessionId;
import io.skerry.nfs.v4.state.Stateid;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Version 4 on the wire, against a cluster. */
class ThreeNodesTest {
    private static final int NODES = 3;
    private static final Duration SHORT_LEASE = Duration.ofSeconds(5);
    private static final String BACK_CHANNEL_DOWN = "00000200";

    private static Site site;

    private Mount mount;
    private Mount rival;
    private byte[] root;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        site = new Site(folder, NODES);
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @BeforeEach
    void mount() {
        mount = site.mount(0);
        rival = site.mount(1);
        root = mount.rootOf(Site.BUCKET);
    }

    @Nested
    class Locks {
        @Test
        void aLockHoldsOnAnotherNodeUntilItIsFreedOrItsFileClosed() {
            Mount.Opened file = mount.open(root, "locked");
            Mount.Opened rivals = rival.open(root, "locked");
            Stateid locks = mount.run(file.handle(), Op.lock(file.id(), 10, 20, false));
            assertThat(rival.tryLock(rivals, 29, 1)).isEqualTo(NfsStatus.DENIED);
            assertThat(rival.tryLock(rivals, 30, Op.ALL)).isEqualTo(NfsStatus.OK);

            locks = mount.run(file.handle(), Op.unlock(locks, 20, 10));
            assertThat(rival.tryLock(rivals, 20, 10)).isEqualTo(NfsStatus.OK);
            assertThat(rival.tryLock(rivals, 19, 1)).isEqualTo(NfsStatus.DENIED);
            assertThat(mount.attempt(file.handle(), Op.free(locks))).isEqualTo(NfsStatus.LOCKS_HELD);

            mount.run(file.handle(), Op.close(file.id()));
            assertThat(rival.tryLock(rivals, 0, Op.ALL)).isEqualTo(NfsStatus.OK);
        }

        @Test
        void aShareReservationHoldsOnAnotherNode() {
            Mount.Opened file = mount.open(root, Op.open("reserved", Op.BOTH, Op.WRITE, 0666));
            assertThat(rival.attempt(root, Op.open("reserved", Op.WRITE, 0, 0))).isEqualTo(NfsStatus.SHARE_DENIED);
            assertThat(rival.attempt(root, Op.open("reserved", Op.READ, Op.READ, 0))).isEqualTo(NfsStatus.SHARE_DENIED);
            assertThat(rival.attempt(file.handle(), Op.write(Stateid.ANONYMOUS, 0, "x"))).isEqualTo(NfsStatus.LOCKED);

            mount.run(file.handle(), Op.downgrade(file.id(), Op.BOTH, 0));
            assertThat(rival.attempt(root, Op.open("reserved", Op.WRITE, 0, 0))).isEqualTo(NfsStatus.OK);
        }

        @Test
        void aClientReclaimsOnAnotherNodeAndLosesWhatItLeaves() throws Exception {
            Mount.Opened file = mount.open(root, "moved");
            assertThat(mount.tryLock(file, 0, 20)).isEqualTo(NfsStatus.OK);
            Mount.Opened rivals = rival.open(root, "moved");
            Op.Exchanged before = mount.record();
            SessionId oldSession = mount.session();

            mount.moveTo(site.address(2));
            assertThat(mount.record().scope()).isEqualTo(before.scope());
            assertThat(mount.record().owner()).isNotEqualTo(before.owner());
            assertThat(mount.attempt(root, Op.open("too-early", Op.BOTH, 0, 0666))).isEqualTo(NfsStatus.GRACE);
            assertThat(rival.tryLock(rivals, 15, 1)).isEqualTo(NfsStatus.DENIED);
            mount.run(file.handle(), Op.lock(mount.run(file.handle(), Op.reclaim(Op.BOTH, 0)), 0, 10, true));
            mount.completeReclaim();

            assertThat(mount.attempt(file.handle(), Op.reclaim(Op.BOTH, 0))).isEqualTo(NfsStatus.NO_GRACE);
            assertThat(rival.tryLock(rivals, 5, 1)).isEqualTo(NfsStatus.DENIED);
            Site.eventually(() -> rival.tryLock(rivals, 15, 1) == NfsStatus.OK);
            try (Wire old = new Wire(site.address(0))) {
                Site.eventually(() -> old.send(2, 0, List.of(Op.sequence(oldSession, 1, 1, true)))
                        .status() == NfsStatus.BADSESSION);
            }
        }

        @Test
        void aClientThatMountsTwoNodesKeepsBothLeases() {
            try (Mount here = new Mount("twice", new Wire(site.address(0)))) {
                Mount.Opened file = here.open(root, "twice");
                assertThat(here.tryLock(file, 0, 1)).isEqualTo(NfsStatus.OK);
                try (Mount there = new Mount("twice", new Wire(site.address(2)))) {
                    assertThat(there.tryLock(there.open(root, "twice"), 0, 1)).isEqualTo(NfsStatus.DENIED);
                }
                assertThat(here.tryLock(file, 1, 1)).isEqualTo(NfsStatus.OK);
            }
        }
    }

    @Nested
    class Layouts {
        @Test
        void filesSpreadOverTheNodesAndEveryGatewayAgrees() {
            assertThat(mount.run(root, Op.getAttribute(62)).readFixed(8)).containsExactly(0, 0, 0, 1, 0, 0, 0,
                    Op.FLEX_FILES);
            Set<InetSocketAddress> servers = new HashSet<>();
            for (int number = 0; servers.size() < NODES; number++) {
                assertThat(number).as("files before every node had one").isLessThan(100);
                Mount.Opened file = mount.open(root, "spread-" + number);
                Op.Granted layout = layoutOf(mount, file);
                assertThat(layout.flags()).isZero();
                assertThat(layoutOf(rival, rival.open(root, "spread-" + number)).device()).isEqualTo(layout.device());
                assertThat(writeUnder(layout, "direct")).isEqualTo(NfsStatus.OK);
                assertThat(mount.read(file)).isEqualTo("direct");
                servers.add(serverOf(layout));
            }
            assertThat(servers).containsExactlyInAnyOrder(site.address(0), site.address(1), site.address(2));
        }

        @Test
        void aLayoutAllowsNoMoreThanTheOpen() {
            Mount.Opened file = mount.open(root, Op.open("for-reading", Op.READ, 0, 0666));
            assertThat(mount.attempt(file.handle(), Op.getLayout(file.id(), Op.WRITE))).isEqualTo(NfsStatus.BADIOMODE);
            Op.Granted layout = mount.run(file.handle(), Op.getLayout(file.id(), Op.READ));
            assertThat(writeUnder(layout, "x")).isEqualTo(NfsStatus.ACCESS);
            assertThat(mount.attempt(layout.handle(), Op.getHandle())).isEqualTo(NfsStatus.BADHANDLE);
        }

        @ParameterizedTest
        @CsvSource({"Linux 6.1.0-40-amd64 #1 SMP PREEMPT_DYNAMIC Debian 6.1.153-1 x86_64, LAYOUTUNAVAILABLE",
                "Linux 6.5.13, LAYOUTUNAVAILABLE", "Linux 5.14.0-570.el9.x86_64, LAYOUTUNAVAILABLE",
                "Linux custom, LAYOUTUNAVAILABLE", "Linux 6.99999999999, LAYOUTUNAVAILABLE", "Linux 6.6.0, OK",
                "Linux 6.12.43+deb12-amd64 #1 SMP x86_64, OK", "Linux 7.0-rc1, OK", "FreeBSD 5.1, OK", "'', OK"})
        void linuxBefore66GetsOnlyLayoutsForReading(String implementation, NfsStatus forWriting) {
            try (Mount client = new Mount("is " + implementation, implementation, new Wire(site.address(0)))) {
                Mount.Opened file = client.open(root, "by-implementation");
                assertThat(client.attempt(file.handle(), Op.getLayout(file.id(), Op.WRITE))).isEqualTo(forWriting);
                assertThat(client.attempt(file.handle(), Op.getLayout(file.id(), Op.READ))).isEqualTo(NfsStatus.OK);
                client.run(file.handle(), Op.close(file.id()));
            }
        }

        @Test
        void aWriteThroughTheGatewayFencesLateOnesAtTheDataServer() {
            Mount.Opened file = mount.open(root, "overtaken");
            Op.Granted layout = layoutOf(mount, file);
            assertThat(writeUnder(layout, "old")).isEqualTo(NfsStatus.OK);
            mount.run(file.handle(), Op.write(file.id(), 0, "new"));
            assertThat(writeUnder(layout, "old")).isEqualTo(NfsStatus.ACCESS);
            assertThat(mount.read(file)).isEqualTo("new");
        }

        @Test
        void aClientIsSentPastEachServerThatFailsItAndThenToTheGateway() {
            Mount.Opened file = mount.open(root, "failing");
            Set<InetSocketAddress> tried = new HashSet<>();
            for (int attempt = 0; attempt < NODES; attempt++) {
                Op.Granted layout = layoutOf(mount, file);
                assertThat(tried.add(serverOf(layout))).as("a server that has not failed yet").isTrue();
                assertThat(writeUnder(layout, "in time")).isEqualTo(NfsStatus.OK);
                assertThat(mount.run(file.handle(), Op.returnLayout(layout, NfsStatus.NXIO))).isFalse();
                assertThat(writeUnder(layout, "too late")).isEqualTo(NfsStatus.ACCESS);
            }
            assertThat(mount.attempt(file.handle(), Op.getLayout(file.id(), Op.WRITE)))
                    .isEqualTo(NfsStatus.LAYOUTUNAVAILABLE);
            assertThat(writeUnder(layoutOf(rival, rival.open(root, "failing")), "another")).isEqualTo(NfsStatus.OK);
        }

        @Test
        void aClientThatWasFencedForAnothersSakeKeepsItsServerAndFencesNobody() {
            Mount.Opened file = mount.open(root, "bystander");
            Mount.Opened rivals = rival.open(root, "bystander");
            Op.Granted bystanders = layoutOf(rival, rivals);
            mount.run(file.handle(), Op.reportError(layoutOf(mount, file), NfsStatus.NXIO));
            Op.Granted next = layoutOf(mount, file);
            assertThat(writeUnder(bystanders, "x")).isEqualTo(NfsStatus.ACCESS);

            rival.run(file.handle(), Op.returnLayout(bystanders, NfsStatus.ACCESS));
            Op.Granted renewed = layoutOf(rival, rivals);
            assertThat(renewed.device()).isEqualTo(bystanders.device());
            assertThat(writeUnder(renewed, "x")).isEqualTo(NfsStatus.OK);
            assertThat(writeUnder(next, "y")).isEqualTo(NfsStatus.OK);
        }

        @Test
        void onlyALayoutThatWasNotReturnedIsFencedAtClose() {
            Mount.Opened file = mount.open(root, "closed");
            Mount.Opened rivals = rival.open(root, "closed");
            Op.Granted kept = layoutOf(rival, rivals);
            mount.run(file.handle(), Op.returnLayout(layoutOf(mount, file), NfsStatus.OK));
            mount.run(file.handle(), Op.close(file.id()));
            assertThat(writeUnder(kept, "x")).isEqualTo(NfsStatus.OK);
            rival.run(file.handle(), Op.close(rivals.id()));
            assertThat(writeUnder(kept, "x")).isEqualTo(NfsStatus.ACCESS);
        }

        @Test
        void aReclaimFencesTheLayoutsAndWritesOfTheNodeThatWasLeft() {
            Mount.Opened file = mount.open(root, "left");
            Op.Granted layout = layoutOf(mount, file);
            SessionId oldSession = mount.session();
            mount.moveTo(site.address(2));
            Mount.Opened reclaimed = new Mount.Opened(file.handle(), mount.run(file.handle(), Op.reclaim(Op.BOTH, 0)));
            mount.completeReclaim();
            mount.run(file.handle(), Op.write(reclaimed.id(), 0, "new"));

            assertThat(writeUnder(layout, "old")).isEqualTo(NfsStatus.ACCESS);
            try (Wire old = new Wire(site.address(0))) {
                assertThat(old.send(2, 0, List.of(Op.sequence(oldSession, 1, 1, false), Op.put(file.handle()),
                        Op.write(file.id(), 0, "old"))).status()).isIn(NfsStatus.BADSESSION, NfsStatus.EXPIRED);
            }
            assertThat(mount.read(reclaimed)).isEqualTo("new");
        }

        @Test
        void aSilentClientIsFencedBeforeItsLockGoesToAnother() throws Exception {
            Mount.Opened rivals = rival.open(root, "silent");
            Mount silent = site.mount(new Wire(site.addGateway(2, SHORT_LEASE).address()));
            Mount.Opened file = silent.open(root, "silent");
            Op.Granted layout = layoutOf(silent, file);
            assertThat(silent.tryLock(file, 0, Op.ALL)).isEqualTo(NfsStatus.OK);

            Site.eventually(() -> rival.tryLock(rivals, 0, Op.ALL) == NfsStatus.OK);
            assertThat(writeUnder(layout, "late")).isEqualTo(NfsStatus.ACCESS);
            silent.moveTo(site.address(2));
            assertThat(silent.attempt(file.handle(), Op.reclaim(Op.BOTH, 0))).isEqualTo(NfsStatus.NO_GRACE);
        }

        @Test
        void theLayoutOfADataServerThatHasGoneIsFencedAndRecalled() throws Exception {
            Mount.Opened file = mount.open(root, "recalled");
            Op.Granted layout = layoutOf(mount, file);
            InetSocketAddress server = serverOf(layout);
            int node = List.of(site.address(0), site.address(1), site.address(2)).indexOf(server);
            site.announce(node, false);
            try (Wire back = new Wire(site.address(0)); Wire stalled = new Wire(server)) {
                assertThat(back.send(2, 0, List.of(Op.bindBackChannel(mount.session()))).status())
                        .isEqualTo(NfsStatus.OK);
                Stateid recalled = back.answerRecall(mount.session(), 1, file.handle(), NfsStatus.DELAY);
                assertThat(recalled).isEqualTo(layout.id().withVersion(2));
                assertThat(stalled.writeStably(layout.handle(), "late")).isEqualTo(NfsStatus.ACCESS);
                assertThat(back.answerRecall(mount.session(), 2, file.handle(), NfsStatus.OK)).isEqualTo(recalled);

                Op.Granted next = mount.run(file.handle(), Op.getLayout(recalled, Op.WRITE));
                assertThat(serverOf(next)).isNotEqualTo(server);
                assertThat(mount.run(file.handle(), Op.returnLayout(layout, NfsStatus.OK))).as("the newer one is left")
                        .isTrue();
                assertThat(writeUnder(next, "in time")).isEqualTo(NfsStatus.OK);
            } finally {
                site.announce(node, true);
            }
            Site.eventually(() -> mount.send().<String>result(0).endsWith(BACK_CHANNEL_DOWN));
        }

        @Test
        void aTruncationLeavesALayoutGoodAndALateCommitIsNoBadStateid() {
            Mount.Opened file = mount.open(root, "truncated");
            Op.Granted layout = layoutOf(mount, file);
            mount.run(file.handle(), Op.setAttribute(4, out -> out.writeLong(1)));
            assertThat(writeUnder(layout, "more")).isEqualTo(NfsStatus.OK);
            assertThat(mount.attempt(file.handle(), Op.commitLayout(layout))).isEqualTo(NfsStatus.OK);
            mount.run(file.handle(), Op.returnLayout(layout, NfsStatus.OK));
            assertThat(mount.attempt(file.handle(), Op.commitLayout(layout))).isEqualTo(NfsStatus.BADLAYOUT);
        }

        private Op.Granted layoutOf(Mount client, Mount.Opened file) {
            return client.run(file.handle(), Op.getLayout(file.id(), Op.WRITE));
        }

        private InetSocketAddress serverOf(Op.Granted layout) {
            return mount.run(root, Op.getDevice(layout.device()));
        }

        private NfsStatus writeUnder(Op.Granted layout, String text) {
            try (Wire server = new Wire(serverOf(layout))) {
                return server.writeStably(layout.handle(), text);
            }
        }
    }
}
