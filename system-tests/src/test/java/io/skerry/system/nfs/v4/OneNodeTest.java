package io.skerry.system.nfs.v4;

import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.nfs.NfsGateway;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.v4.state.StateLimits;
import io.skerry.nfs.v4.state.Stateid;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Version 4 on the wire, against one node. */
class OneNodeTest {
    private static Site site;

    private Mount mount;
    private byte[] root;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        site = new Site(folder, 1);
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @BeforeEach
    void mount() {
        mount = site.mount(0);
        root = mount.rootOf(Site.BUCKET);
    }

    @Nested
    class Replay {
        @Test
        void aRequestThatIsRepeatedOnAnotherConnectionGetsItsFirstReply() {
            List<Op<?>> request = inSlot(1, true, Op.makeDirectory("once"));
            Answer first = mount.wire().send(2, 0, request);
            assertThat(first.status()).isEqualTo(NfsStatus.OK);
            mount.run(root, Op.remove("once"));

            try (Wire other = new Wire(site.address(0))) {
                assertThat(other.send(2, 0, request)).isEqualTo(first);
            }
            assertThat(mount.attempt(root, Op.lookup("once"))).isEqualTo(NfsStatus.NOENT);
        }

        @Test
        void copiesOfARequestThatArriveTogetherAreCarriedOutOnce() {
            for (int round = 1; round <= 20; round++) {
                List<Op<?>> request = inSlot(round, true, Op.makeDirectory("raced-" + round));
                List<CompletableFuture<NfsStatus>> copies = Stream.generate(() -> CompletableFuture.supplyAsync(() -> {
                    try (Wire wire = new Wire(site.address(0))) {
                        return wire.send(2, 0, request).status();
                    }
                }, Thread::startVirtualThread)).limit(4).toList();
                assertThat(copies.stream().map(CompletableFuture::join)).contains(NfsStatus.OK)
                        .isSubsetOf(NfsStatus.OK, NfsStatus.DELAY);
            }
        }

        @Test
        void aRepetitionWhoseReplyWasNotKeptIsNotCarriedOutAgain() {
            List<Op<?>> request = inSlot(1, false, Op.makeDirectory("unkept"));
            assertThat(mount.wire().send(2, 0, request).status()).isEqualTo(NfsStatus.OK);
            assertThat(mount.wire().send(2, 0, request).status()).isEqualTo(NfsStatus.RETRY_UNCACHED_REP);
        }

        @Test
        void anotherRequestOrCallerDoesNotGetAKeptReply() {
            List<Op<?>> request = inSlot(1, true, Op.makeDirectory("mine"));
            assertThat(mount.wire().send(2, 0, request).status()).isEqualTo(NfsStatus.OK);
            assertThat(mount.wire().send(2, 7, request).status()).isEqualTo(NfsStatus.SEQ_FALSE_RETRY);
            assertThat(mount.wire().send(2, 0, inSlot(1, true, Op.makeDirectory("ours"))).status())
                    .isEqualTo(NfsStatus.SEQ_FALSE_RETRY);
            assertThat(mount.wire().send(2, 0, inSlot(3, true, Op.getHandle())).status())
                    .isEqualTo(NfsStatus.SEQ_MISORDERED);
        }

        @Test
        void aChangeIsNotMadeIfItsReplyCouldNotBeKept() {
            Mount.Opened file = mount.open(root, "filler");
            mount.run(file.handle(), Op.write(file.id(), 0, "x".repeat(StateLimits.CACHED_REPLY_BYTES - 150)));
            Answer answer = mount.wire().send(2, 0,
                    List.of(Op.sequence(mount.session(), 1, 1, true), Op.put(file.handle()),
                            Op.read(file.id(), 0, 1 << 20), Op.put(root), Op.makeDirectory("unanswerable")));
            assertThat(answer.status()).isEqualTo(NfsStatus.REP_TOO_BIG_TO_CACHE);
            assertThat(answer.results()).hasSize(4);
            assertThat(mount.attempt(root, Op.lookup("unanswerable"))).isEqualTo(NfsStatus.NOENT);
        }

        private List<Op<?>> inSlot(int sequence, boolean keepReply, Op<?> operation) {
            return List.of(Op.sequence(mount.session(), 1, sequence, keepReply), Op.put(root), operation);
        }
    }

    @Nested
    class Opens {
        @Test
        void permissionBelongsToTheOpen() {
            mount.become(1000);
            Mount.Opened file = mount.open(root, Op.open("read-only", Op.WRITE, 0, 0444));
            mount.run(file.handle(), Op.write(file.id(), 0, "object"));
            mount.run(file.handle(), Op.close(file.id()));

            assertThat(mount.attempt(root, Op.open("read-only", Op.WRITE, 0, 0))).isEqualTo(NfsStatus.ACCESS);
            Mount.Opened reading = mount.open(root, Op.open("read-only", Op.READ, 0, 0));
            assertThat(mount.attempt(file.handle(), Op.write(reading.id(), 0, "x"))).isEqualTo(NfsStatus.OPENMODE);
            assertThat(mount.attempt(file.handle(), Op.write(Stateid.ANONYMOUS, 0, "x"))).isEqualTo(NfsStatus.ACCESS);
            assertThat(mount.read(reading)).isEqualTo("object");
        }

        @Test
        void aStateidIsGoodOnlyForItsClientFileAndVersion() {
            Mount.Opened file = mount.open(root, "versioned");
            Mount.Opened other = mount.open(root, "bystander");
            assertThat(mount.attempt(other.handle(), Op.read(file.id(), 0, 1))).isEqualTo(NfsStatus.BAD_STATEID);
            assertThat(site.mount(0).attempt(file.handle(), Op.read(file.id(), 0, 1))).isEqualTo(NfsStatus.BAD_STATEID);

            Stateid narrowed = mount.run(file.handle(), Op.downgrade(file.id(), Op.READ, 0));
            assertThat(mount.attempt(file.handle(), Op.read(file.id(), 0, 1))).isEqualTo(NfsStatus.OLD_STATEID);
            assertThat(mount.attempt(file.handle(), Op.downgrade(narrowed, Op.BOTH, 0))).isEqualTo(NfsStatus.INVAL);
            mount.run(file.handle(), Op.close(narrowed));
            assertThat(mount.attempt(file.handle(), Op.read(narrowed, 0, 1))).isEqualTo(NfsStatus.BAD_STATEID);
        }

        @Test
        void aRemovedFileCanBeUsedWhileItIsOpen() {
            Mount.Opened file = mount.open(root, "removed");
            mount.run(root, Op.remove("removed"));
            mount.run(file.handle(), Op.write(file.id(), 0, "still here"));
            assertThat(mount.read(file)).isEqualTo("still here");
            assertThat(mount.run(file.handle(), Op.getAttribute(35)).readInt()).as("links").isZero();
        }

        @Test
        void aRebootedClientLosesItsLocks() {
            assertThat(mount.tryLock(mount.open(root, "rebooted"), 0, Op.ALL)).isEqualTo(NfsStatus.OK);
            Mount rival = site.mount(0);
            Mount.Opened file = rival.open(root, "rebooted");
            assertThat(rival.tryLock(file, 0, 1)).isEqualTo(NfsStatus.DENIED);
            mount.reboot();
            assertThat(rival.tryLock(file, 0, 1)).isEqualTo(NfsStatus.OK);
        }

        @Test
        void aLockIsReclaimedFromANewGateway() throws Exception {
            NfsGateway old = site.addGateway(0, Site.LONG_LEASE);
            Mount holder = site.mount(new Wire(old.address()));
            Mount.Opened file = holder.open(root, "restarted");
            assertThat(holder.tryLock(file, 0, Op.ALL)).isEqualTo(NfsStatus.OK);
            old.close();
            Mount.Opened rivals = mount.open(root, "restarted");
            assertThat(mount.tryLock(rivals, 0, 1)).isEqualTo(NfsStatus.DENIED);

            holder.moveTo(site.address(0));
            holder.run(file.handle(), Op.lock(holder.run(file.handle(), Op.reclaim(Op.BOTH, 0)), 0, Op.ALL, true));
            holder.completeReclaim();
            assertThat(mount.tryLock(rivals, 0, 1)).isEqualTo(NfsStatus.DENIED);
        }
    }

    @Nested
    class Bytes {
        @Test
        void holesAreMadeFoundAndRead() {
            Mount.Opened file = mount.open(root, "sparse");
            mount.run(file.handle(), Op.write(file.id(), 0, "x".repeat(300_000)));
            mount.run(file.handle(), Op.deallocate(file.id(), 65_536, 131_072));
            Stateid open = Stateid.ANONYMOUS;

            assertThat(mount.run(file.handle(), Op.readPlus(open, 0, 1 << 20)))
                    .containsExactly("data 0+65536", "hole 65536+131072", "data 196608+103392", "end");
            assertThat(mount.run(file.handle(), Op.readPlus(open, 100_000, 10_000)))
                    .containsExactly("hole 100000+10000");
            assertThat(mount.run(file.handle(), Op.readPlus(open, 300_000, 10))).containsExactly("end");
            assertThat(mount.run(file.handle(), Op.seek(open, 5, true))).isEqualTo(65_536);
            assertThat(mount.run(file.handle(), Op.seek(open, 70_000, false))).isEqualTo(196_608);
            assertThat(mount.run(file.handle(), Op.seek(open, 200_000, true))).isEqualTo(300_000);
            assertThat(mount.attempt(file.handle(), Op.seek(open, 300_000, false))).isEqualTo(NfsStatus.NXIO);
        }

        @Test
        void aCloneStaysWithinItsSourceAndItsBucket() {
            Mount.Opened source = mount.open(root, "source");
            mount.run(source.handle(), Op.write(source.id(), 0, "0123456789"));
            Mount.Opened target = mount.open(root, "target");
            assertThat(cloneRange(source, target, 4, 7)).isEqualTo(NfsStatus.INVAL);
            assertThat(cloneRange(source, target, 4, 0)).isEqualTo(NfsStatus.OK);
            assertThat(mount.read(target)).isEqualTo("456789");

            site.export("elsewhere", "127.0.0.1", false);
            assertThat(cloneRange(source, mount.open(mount.rootOf("elsewhere"), "target"), 0, 0))
                    .isEqualTo(NfsStatus.XDEV);
        }

        @Test
        void aListingGoesOnAfterEntriesThatWereRemoved() {
            byte[] directory = mount.send(Op.put(root), Op.makeDirectory("listed"), Op.getHandle()).result(3);
            List<String> names = IntStream.range(0, 30).mapToObj(number -> "entry-" + number).toList();
            names.forEach(name -> mount.run(directory, Op.makeDirectory(name)));
            assertThat(mount.attempt(directory, Op.list(0, 20))).isEqualTo(NfsStatus.TOOSMALL);

            List<String> seen = new ArrayList<>();
            for (long cookie = 0; cookie >= 0;) {
                for (Map.Entry<Long, String> entry : mount.run(directory, Op.list(cookie, 200)).entrySet()) {
                    cookie = entry.getKey();
                    if (cookie > 0) {
                        seen.add(entry.getValue());
                        mount.run(directory, Op.remove(entry.getValue()));
                    }
                }
            }
            assertThat(seen).containsExactlyInAnyOrderElementsOf(names);
        }

        @Test
        void aSingleNodeOffersNoLayouts() {
            Mount.Opened file = mount.open(root, "alone");
            assertThat(mount.run(root, Op.getAttribute(62)).readInt()).as("types of layout").isZero();
            assertThat(mount.attempt(file.handle(), Op.getLayout(file.id(), Op.WRITE)))
                    .isEqualTo(NfsStatus.LAYOUTUNAVAILABLE);
        }

        private NfsStatus cloneRange(Mount.Opened source, Mount.Opened target, long offset, long count) {
            return mount.send(Op.put(source.handle()), Op.save(), Op.put(target.handle()),
                    Op.cloneRange(source.id(), target.id(), offset, count)).status();
        }
    }

    @Nested
    class Exports {
        @Test
        void aCallerSeesOnlyWhatIsExportedToIt() {
            site.export("private", "127.0.0.2", false);
            Mount insider = site.mount(new Wire(site.address(0), "127.0.0.2"));
            assertThat(insider.send(Op.putRoot(), Op.list(0, 4096)).<Map<Long, String>>result(2).values())
                    .containsExactly("private", "");
            assertThat(mount.send(Op.putRoot(), Op.list(0, 4096)).<Map<Long, String>>result(2).values())
                    .contains(Site.BUCKET).doesNotContain("private");
            assertThat(mount.send(Op.putRoot(), Op.lookup("private")).status()).isEqualTo(NfsStatus.NOENT);
            assertThat(mount.attempt(insider.rootOf("private"), Op.getHandle())).isEqualTo(NfsStatus.ACCESS);
            assertThat(mount.send(Op.putRoot(), Op.makeDirectory("new")).status()).isEqualTo(NfsStatus.ROFS);
        }

        @Test
        void aHostToWhichNothingIsExportedGetsNoClientId() {
            try (Wire stranger = new Wire(site.address(0), "127.0.0.3")) {
                assertThat(stranger.send(1, 0, List.of(Op.exchangeId("stranger", 1))).status())
                        .isEqualTo(NfsStatus.ACCESS);
            }
        }

        @Test
        void anUnprivilegedUserOfAnExportedHostGetsNoClientId() {
            site.store().admin().addExport(new Export(Site.BUCKET, Subnet.parse("127.0.0.4"), false, false, false));
            try (Wire user = new Wire(site.address(0), "127.0.0.4")) {
                assertThat(user.send(1, 0, List.of(Op.exchangeId("kernel", 2))).status()).isEqualTo(NfsStatus.ACCESS);
            }
        }

        @Test
        void aChangedExportHoldsForFilesThatAreOpen() {
            site.export("changing", "127.0.0.1", false);
            Mount.Opened file = mount.open(mount.rootOf("changing"), "file");
            site.export("changing", "127.0.0.1", true);
            assertThat(mount.attempt(file.handle(), Op.write(file.id(), 0, "x"))).isEqualTo(NfsStatus.ROFS);
            assertThat(mount.read(file)).isEmpty();
            site.store().admin().removeExports("changing", null);
            assertThat(mount.attempt(file.handle(), Op.read(file.id(), 0, 1))).isEqualTo(NfsStatus.STALE);
        }
    }

    @Nested
    class BadInput {
        @Test
        void whatIsNotImplementedIsRefusedByName() {
            assertThat(mount.wire().send(0, 0, List.of(Op.putRoot())).status())
                    .isEqualTo(NfsStatus.MINOR_VERS_MISMATCH);
            assertThat(mount.wire().send(3, 0, List.of(Op.putRoot())).status())
                    .isEqualTo(NfsStatus.MINOR_VERS_MISMATCH);
            assertThat(mount.attempt(root, Op.of(19, out -> out.writeInt(0)))).as("OPENATTR")
                    .isEqualTo(NfsStatus.NOTSUPP);
            assertThat(mount.attempt(root, Op.of(59, _ -> {}))).as("ALLOCATE").isEqualTo(NfsStatus.NOTSUPP);
            assertThat(mount.attempt(root, Op.of(76, _ -> {}))).isEqualTo(NfsStatus.OP_ILLEGAL);
            assertThat(mount.attempt(root, Op.setAttribute(12, out -> out.writeInt(0)))).as("an ACL")
                    .isEqualTo(NfsStatus.ATTRNOTSUPP);
        }

        @Test
        void valuesOutOfRangeAreRefused() {
            Mount.Opened file = mount.open(root, "ranges");
            byte[] handle = file.handle();
            assertThat(mount.attempt(root, Op.lookup("n".repeat(256)))).isEqualTo(NfsStatus.NAMETOOLONG);
            assertThat(mount.attempt(root, Op.lookup(".."))).isEqualTo(NfsStatus.BADNAME);
            assertThat(mount.attempt(root, Op.of(15, out -> out.writeOpaque(new byte[]{-1}))))
                    .isEqualTo(NfsStatus.INVAL);
            assertThat(mount.attempt(handle, Op.setAttribute(36, out -> out.writeString("me@home"))))
                    .isEqualTo(NfsStatus.BADOWNER);
            assertThat(mount.attempt(handle, Op.setAttribute(4, out -> out.writeLong(-1)))).isEqualTo(NfsStatus.FBIG);
            assertThat(mount.attempt(handle, Op.write(file.id(), Long.MAX_VALUE, "x"))).isEqualTo(NfsStatus.FBIG);
            assertThat(mount.run(handle, Op.read(file.id(), -1, -1))).isEmpty();
            assertThat(mount.tryLock(file, 5, 0)).isEqualTo(NfsStatus.INVAL);
            assertThat(mount.tryLock(file, -5, 10)).isEqualTo(NfsStatus.INVAL);

            byte[] forged = handle.clone();
            forged[19] ^= 1;
            assertThat(mount.attempt(forged, Op.getHandle())).isEqualTo(NfsStatus.STALE);
            assertThat(mount.attempt(new byte[3], Op.getHandle())).isEqualTo(NfsStatus.BADHANDLE);
        }

        @Test
        void claimedLengthsAndCountsAreHeldToTheirLimits() {
            assertThat(mount.attempt(root, Op.of(15, out -> out.writeInt(Integer.MAX_VALUE))))
                    .isEqualTo(NfsStatus.BADXDR);
            assertThat(mount.attempt(root, Op.of(55, out -> out.writeInt(-1)))).isEqualTo(NfsStatus.BADXDR);
            byte[] sequence = Op.encode(List.of(Op.sequence(mount.session(), 1, 1, false)));
            assertThat(mount.wire().compound(2, 0, -1, sequence).readInt()).isEqualTo(NfsStatus.TOO_MANY_OPS.code());
            assertThat(mount.wire().compound(2, 0, 2, sequence).readInt()).isEqualTo(NfsStatus.BADXDR.code());
            assertThat(mount.wire().send(2, 0, List.of(Op.sequence(mount.session(), StateLimits.SLOTS, 1, false)))
                    .status())
                    .isEqualTo(NfsStatus.BADSLOT);
        }

        @Test
        void aClientHasOnlySoManySessions() {
            List<NfsStatus> statuses = IntStream.rangeClosed(2, StateLimits.SESSIONS_PER_CLIENT + 1)
                    .mapToObj(next -> mount.send(Op.createSession(mount.record().client(), next)).status()).toList();
            assertThat(statuses).endsWith(NfsStatus.OK, NfsStatus.NOSPC).containsOnlyOnce(NfsStatus.NOSPC);
        }

        @Test
        void aHostThatHasItsShareOfClientsGetsNoMoreAndTheRestAreServed() throws Exception {
            InetSocketAddress gateway = site.addGateway(0, Site.LONG_LEASE).address();
            Mount early = site.mount(new Wire(gateway));
            List<NfsStatus> statuses = IntStream.range(0, StateLimits.CLIENTS * 3 / 4)
                    .mapToObj(number -> early.send(Op.exchangeId("crowd-" + number, 1)).status()).toList();
            assertThat(statuses).endsWith(NfsStatus.OK, NfsStatus.DELAY).containsOnlyOnce(NfsStatus.DELAY);
            assertThat(early.read(early.open(root, "crowded"))).isEmpty();
            site.export("elsewhere", "127.0.0.9", false);
            assertThat(site.mount(new Wire(gateway, "127.0.0.9")).rootOf("elsewhere")).isNotEmpty();
        }

        @Test
        void damagedOperationsNeverFaultTheServer() {
            Random random = seeded();
            byte[] directory = mount.send(Op.put(root), Op.makeDirectory("damaged"), Op.getHandle()).result(3);
            Mount.Opened file = mount.open(directory, "file");
            Stateid id = new Stateid(0, file.id().client(), file.id().number());
            List<Op<?>> samples = List.of(Op.open("new", Op.BOTH, 0, 0644), Op.makeDirectory("made"), Op.list(0, 500),
                    Op.write(id, 0, "bytes"), Op.readPlus(id, 0, 9000), Op.lock(id, 0, 9, false), Op.seek(id, 0, true),
                    Op.setAttribute(54, out -> out.writeInt(1).writeLong(5).writeInt(5)), Op.getAttribute(1),
                    Op.getLayout(id, Op.READ), Op.cloneRange(id, id, 1, 1), Op.deallocate(id, 1, 1),
                    Op.exchangeId("damaged", 1), Op.createSession(1, 1));
            Set<NfsStatus> statuses = EnumSet.noneOf(NfsStatus.class);
            for (int sequence = 1; sequence <= 3000; sequence++) {
                byte[] damaged = damage(Op.encode(List.of(samples.get(random.nextInt(samples.size())))), random);
                byte[] start = Op.encode(List.of(Op.sequence(mount.session(), 1, sequence, random.nextBoolean()),
                        Op.put(random.nextBoolean() ? directory : file.handle()), Op.save()));
                statuses.add(Answer.statusOf(mount.wire()
                        .compound(2, 0, 4, Wire.encode(out -> out.writeFixed(start).writeFixed(damaged))).readInt()));
            }
            assertThat(statuses).contains(NfsStatus.OK, NfsStatus.BADXDR, NfsStatus.INVAL)
                    .doesNotContain(NfsStatus.SERVERFAULT, NfsStatus.SEQ_MISORDERED);
            assertThat(mount.attempt(directory, Op.lookup("file"))).isEqualTo(NfsStatus.OK);
        }

        /** Replaces a word, which may be the operation's number, and perhaps cuts the end off. */
        private static byte[] damage(byte[] operation, Random random) {
            int[] extremes = {0, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, random.nextInt(), random.nextInt(80)};
            int words = operation.length / Integer.BYTES;
            ByteBuffer.wrap(operation).putInt(random.nextInt(words) * Integer.BYTES,
                    extremes[random.nextInt(extremes.length)]);
            return random.nextInt(4) == 0 ? Arrays.copyOf(operation, random.nextInt(words) * Integer.BYTES) : operation;
        }
    }
}
