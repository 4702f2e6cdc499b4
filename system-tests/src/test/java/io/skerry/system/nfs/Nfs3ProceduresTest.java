package io.skerry.system.nfs;

import static io.skerry.api.file.NewAttributes.NONE;
import static io.skerry.system.Randoms.noise;
import static io.skerry.system.nfs.Nfs3Client.ACCES;
import static io.skerry.system.nfs.Nfs3Client.BADTYPE;
import static io.skerry.system.nfs.Nfs3Client.EXIST;
import static io.skerry.system.nfs.Nfs3Client.FILE_SYNC;
import static io.skerry.system.nfs.Nfs3Client.INVAL;
import static io.skerry.system.nfs.Nfs3Client.ISDIR;
import static io.skerry.system.nfs.Nfs3Client.NFS;
import static io.skerry.system.nfs.Nfs3Client.NOENT;
import static io.skerry.system.nfs.Nfs3Client.NOTDIR;
import static io.skerry.system.nfs.Nfs3Client.NOTEMPTY;
import static io.skerry.system.nfs.Nfs3Client.NOT_SYNC;
import static io.skerry.system.nfs.Nfs3Client.PERM;
import static io.skerry.system.nfs.Nfs3Client.STALE;
import static io.skerry.system.nfs.Nfs3Client.TOOSMALL;
import static io.skerry.system.nfs.Nfs3Client.UNSTABLE;
import static io.skerry.system.nfs.Nfs3Client.XDEV;
import static io.skerry.system.nfs.Nfs3Client.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BodyOptions;
import io.skerry.api.Expected;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Store;
import io.skerry.api.WriteOptions;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.setting.Encryption;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.system.nfs.Nfs3Client.Attributes;
import io.skerry.system.nfs.Nfs3Client.Created;
import io.skerry.system.nfs.Nfs3Client.Entry;
import io.skerry.system.nfs.Nfs3Client.Page;
import io.skerry.system.nfs.Nfs3Client.Read;
import io.skerry.system.nfs.Nfs3Client.Wcc;
import io.skerry.system.nfs.Nfs3Client.Written;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Nfs3ProceduresTest extends Nfs3Fixture {
    private static final int MIB = 1 << 20;
    private static final User ALICE = User.of(1000, 1000);

    @Test
    void writesAreReadBackBeforeAndAfterTheirCommit() {
        byte[] file = nfs.create(root, "file", 0644).handle();
        Written first = nfs.write(file, 0, UNSTABLE, noise(MIB));
        Written second = nfs.write(file, MIB + 2, UNSTABLE, noise(3));
        assertThat(List.of(first.count(), first.stability())).containsExactly(MIB, UNSTABLE);
        assertThat(second.file().before()).isEqualTo(first.file().after().asBefore());
        assertThat(second.file().after().size()).isEqualTo(MIB + 5);

        for (int round = 0; round < 2; round++) {
            Read head = nfs.read(file, 0, -1);
            assertThat(head.bytes()).isEqualTo(noise(MIB));
            assertThat(head.count()).isEqualTo(MIB);
            assertThat(head.isEnd()).isFalse();
            Read tail = nfs.read(file, MIB, 100);
            assertThat(tail.bytes()).hasSize(5).startsWith(0, 0).endsWith(noise(3));
            assertThat(tail.isEnd()).isTrue();
            assertThat(nfs.commit(file)).isEqualTo(first.verifier()).isEqualTo(second.verifier());
        }
        for (long offset : new long[]{MIB + 5, 1L << 60, Long.MAX_VALUE, -1}) {
            assertThat(nfs.read(file, offset, 100)).matches(read -> read.count() == 0 && read.isEnd());
        }
        assertRefused(ISDIR, () -> nfs.read(root, 0, 1));
        assertThat(server.metrics.get("skerry.nfs.received").tag("version", "3").counter().count())
                .isGreaterThan(MIB);
        assertThat(server.metrics.get("skerry.nfs.errors").tags("version", "3", "code", "ISDIR").counter().count())
                .isPositive();
    }

    @Test
    void aStableWriteAndItsHandleOutliveARestartWhichChangesTheVerifier() throws Exception {
        Created file = nfs.create(root, "file", 0644);
        Written written = nfs.write(file.handle(), 0, 1, noise(10_000));
        assertThat(written.stability()).isEqualTo(FILE_SYNC);
        assertThat(written.file()).isEqualTo(new Wcc(file.file().asBefore(), nfs.getAttributes(file.handle())));
        restart();
        assertThat(nfs.read(file.handle(), 0, MIB).bytes()).isEqualTo(noise(10_000));
        assertThat(nfs.commit(file.handle())).isNotEqualTo(written.verifier());
    }

    @Test
    void attributesAreSetUnlessTheGuardIsOutOfDate() {
        Created file = nfs.create(root, "file", 0644);
        long late = 4_000_000_000_123_456_789L;
        Wcc change = nfs.setIfChanged(file.handle(), new NewAttributes(0100640, -3, 8, 5000L, 7L, late),
                file.file().changed());
        assertThat(change.before()).isEqualTo(file.file().asBefore());
        assertThat(change.after()).isEqualTo(nfs.getAttributes(file.handle()))
                .extracting("type", "mode", "links", "uid", "gid", "size", "accessed", "modified")
                .containsExactly(1, 0640, 1, -3, 8, 5000L, 7L, late);
        assertRefused(NOT_SYNC, () -> nfs.setIfChanged(file.handle(), NONE.withMode(0), file.file().changed()));

        Attributes touched = nfs.set(file.handle(), NONE.withTimes(null, NewAttributes.NOW)).after();
        assertThat(touched.modified()).isBetween(file.file().modified(), late - 1);
        assertThat(touched.accessed()).isEqualTo(7);
        nfs.rpc().actAs(ALICE);
        assertRefused(PERM, () -> nfs.set(file.handle(), NONE.withMode(0777)));
    }

    @Test
    void eachWayOfCreatingTreatsATakenNameInItsOwnWay() {
        Attributes before = nfs.getAttributes(root);
        Created file = nfs.createExclusive(root, "file", 42);
        assertThat(file.directory()).isEqualTo(new Wcc(before.asBefore(), nfs.getAttributes(root)));
        assertThat(nfs.createExclusive(root, "file", 42).handle()).isEqualTo(file.handle());
        assertRefused(EXIST, () -> nfs.createExclusive(root, "file", 43));
        assertRefused(EXIST, () -> nfs.create(root, "file", 0644));

        nfs.write(file.handle(), 0, UNSTABLE, noise(10));
        assertThat(nfs.createUnchecked(root, "file", NONE).file().size()).isEqualTo(10);
        Created emptied = nfs.createUnchecked(root, "file", NONE.withMode(0777).withSize(0L));
        assertThat(emptied.handle()).isEqualTo(file.handle());
        assertThat(emptied.file()).extracting("size", "mode").containsExactly(0L, file.file().mode());

        nfs.mkdir(root, "directory", 0755);
        assertRefused(EXIST, () -> nfs.createUnchecked(root, "directory", NONE));
        assertRefused(EXIST, () -> nfs.mkdir(root, "..", 0755));
    }

    @Test
    void symlinksAndSpecialFilesKeepWhatTheyWereGiven() {
        Created link = nfs.symlink(root, "link", "../ö//x");
        assertThat(link.file().type()).isEqualTo(5);
        assertThat(nfs.readLink(link.handle())).isEqualTo("../ö//x");
        assertRefused(INVAL, () -> nfs.readLink(root));
        for (int type : new int[]{3, 4, 6, 7}) {
            Long device = type < 5 ? 8L << 32 | 17 : null;
            assertThat(nfs.mknod(root, "node" + type, type, device).file()).extracting("type", "device")
                    .containsExactly(type, device == null ? 0 : device);
        }
        assertRefused(BADTYPE, () -> nfs.mknod(root, "regular", 1, null));
        assertRefused(BADTYPE, () -> nfs.mknod(root, "unknown", 8, null));
    }

    @Test
    void aHandleFollowsItsFileAndGoesStaleWithItsLastName() {
        Created directory = nfs.mkdir(root, "directory", 0755);
        byte[] file = nfs.create(root, "first", 0644).handle();
        assertThat(nfs.link(file, root, "second").file().links()).isEqualTo(2);
        List<Wcc> changes = nfs.rename(root, "first", directory.handle(), "moved");
        assertThat(changes.get(0).after()).isEqualTo(nfs.getAttributes(root));
        assertThat(changes.get(1).before()).isEqualTo(directory.file().asBefore());
        assertThat(nfs.lookup(directory.handle(), "moved")).isEqualTo(file);
        assertThat(nfs.lookup(directory.handle(), "..")).isEqualTo(root).isEqualTo(nfs.lookup(root, ".."));
        assertRefused(NOENT, () -> nfs.lookup(root, "first"));
        assertRefused(NOTDIR, () -> nfs.lookup(file, "name"));
        assertRefused(NOTEMPTY, () -> nfs.rmdir(root, "directory"));
        assertRefused(ISDIR, () -> nfs.remove(root, "directory"));
        assertRefused(NOTDIR, () -> nfs.rmdir(root, "second"));

        nfs.remove(root, "second");
        assertThat(nfs.getAttributes(file).links()).isEqualTo(1);
        nfs.remove(directory.handle(), "moved");
        nfs.rmdir(root, "directory");
        assertRefused(STALE, () -> nfs.getAttributes(file));
        assertRefused(STALE, () -> nfs.read(file, 0, 1));
        assertRefused(STALE, () -> nfs.write(file, 0, UNSTABLE, noise(1)));
        assertRefused(STALE, () -> nfs.commit(file));
        assertRefused(STALE, () -> nfs.link(file, root, "again"));
        assertRefused(STALE, () -> nfs.create(directory.handle(), "orphan", 0644));
        assertRefused(STALE, () -> nfs.list(directory.handle(), false, 0, 4096));
    }

    @Test
    void namesDoNotCrossBuckets() {
        byte[] other = nfs.mount("/" + server.newExport());
        byte[] file = nfs.create(root, "file", 0644).handle();
        assertRefused(XDEV, () -> nfs.rename(root, "file", other, "file"));
        assertRefused(XDEV, () -> nfs.link(file, other, "file"));
        assertThat(nfs.getAttributes(other).fileSystem()).isNotEqualTo(nfs.getAttributes(file).fileSystem());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListingGoesOnFromCookiesWhoseEntriesAreGone(boolean plus) {
        byte[] directory = nfs.mkdir(root, "directory", 0755).handle();
        List<String> names = IntStream.range(0, 40).mapToObj(number -> "é".repeat(number * 3) + number).toList();
        names.forEach(name -> nfs.create(directory, name, 0644));
        assertRefused(TOOSMALL, () -> nfs.list(directory, plus, 0, 110));
        Page dot = nfs.list(directory, plus, 0, plus ? 300 : 140);
        assertThat(dot.entries()).extracting(Entry::name).containsExactly(".");

        List<Entry> seen = new ArrayList<>(dot.entries());
        for (Page page = dot; !page.isLast(); seen.addAll(page.entries())) {
            page = nfs.list(directory, plus, seen.getLast().cookie(), 1000);
            for (Entry entry : page.entries().stream().filter(each -> !each.name().equals("..")).toList()) {
                if (plus) {
                    assertThat(nfs.getAttributes(entry.handle())).isEqualTo(entry.file());
                }
                nfs.remove(directory, entry.name());
            }
        }
        assertThat(seen.get(1)).extracting("name", "inode").containsExactly("..", Volume.ROOT);
        assertThat(seen.subList(2, seen.size())).extracting(Entry::name).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void modesBindOthersButNotAnOwnersWritesOrTheRunningOfAProgram() {
        byte[] secret = nfs.create(root, "secret", 0600).handle();
        byte[] program = nfs.create(root, "program", 0711).handle();
        byte[] closed = nfs.mkdir(root, "closed", 0744).handle();
        nfs.create(closed, "inner", 0666);
        nfs.write(program, 0, FILE_SYNC, noise(9));
        assertThat(List.of(nfs.access(root), nfs.access(secret), nfs.access(program))).containsExactly(0x1F, 0xD, 0x2D);

        nfs.rpc().actAs(ALICE);
        assertThat(List.of(nfs.access(closed), nfs.access(secret), nfs.access(program))).containsExactly(1, 0, 0x20);
        assertRefused(ACCES, () -> nfs.read(secret, 0, 1));
        assertRefused(ACCES, () -> nfs.write(program, 0, UNSTABLE, noise(1)));
        assertThat(nfs.read(program, 0, 100).bytes()).isEqualTo(noise(9));
        assertThat(nfs.list(closed, true, 2, 4096).entries().getFirst()).extracting("name", "file", "handle")
                .containsExactly("inner", null, null);
        assertThat(nfs.write(nfs.create(root, "own", 0444).handle(), 0, FILE_SYNC, noise(4)).count()).isEqualTo(4);
    }

    @Test
    void theFileSystemDescribesItself() {
        assertThat(nfs.rpc().call(NFS, 3, 0, _ -> {}).remaining()).isZero();
        long[] status = nfs.describe(18, root, _ -> {}, in -> {
            long[] numbers = LongStream.generate(in::readLong).limit(6).toArray();
            in.readInt();
            return numbers;
        });
        assertThat(status[1]).as("free bytes").isPositive().isLessThanOrEqualTo(status[0]);
        assertThat(status[4]).as("free files").isPositive().isLessThanOrEqualTo(status[3]);
        assertThat(nfs.describe(19, root, _ -> {}, Nfs3ProceduresTest::words))
                .containsExactly(MIB, MIB, 4096, MIB, MIB, 4096, 60 << 10, 1 << 28, 0, 0, 1, 0x1B);
        assertThat(nfs.describe(20, root, _ -> {}, Nfs3ProceduresTest::words)).containsExactly(65_000, 255, 1, 1, 0, 1);
    }

    @Test
    void aCallSentAgainGetsItsFirstAnswerOnAnyConnectionOfItsHost() throws IOException {
        nfs.create(root, "a", 0644);
        byte[] remove = nfs.rpc().encode(NFS, 3, 12, out -> out.writeOpaque(root).writeString("a"));
        IntStream.range(0, 10).forEach(_ -> nfs.rpc().send(remove));
        int[] first = words(nfs.rpc().receive().results());
        assertThat(first).startsWith(0);
        IntStream.range(1, 10).forEach(_ -> assertThat(words(nfs.rpc().receive().results())).isEqualTo(first));

        byte[] newer = nfs.create(root, "a", 0644).handle();
        assertThat(words(connect("127.0.0.1", 0).rpc().exchange(remove).results())).isEqualTo(first);
        assertThat(nfs.lookup(root, "a")).isEqualTo(newer);

        byte[] sameXid = Arrays.copyOf(remove, remove.length);
        sameXid[sameXid.length - 4] = 'b';
        assertThat(nfs.rpc().exchange(sameXid).results().readInt()).isEqualTo(NOENT);
        assertThat(connect("127.0.0.2", 0).rpc().exchange(remove).results().readInt()).isZero();
        assertRefused(NOENT, () -> nfs.lookup(root, "a"));
    }

    @Test
    void aLateCopyOfAWriteDoesNotLandOnNewerBytes() throws IOException {
        byte[] file = nfs.create(root, "file", 0644).handle();
        byte[] write = nfs.rpc().encode(NFS, 3, 7,
                out -> out.writeOpaque(file).writeLong(0).writeInt(4).writeInt(UNSTABLE).writeOpaque(noise(4)));
        int[] first = words(nfs.rpc().exchange(write).results());
        nfs.write(file, 0, FILE_SYNC, noise(8));

        assertThat(words(connect("127.0.0.1", 0).rpc().exchange(write).results())).startsWith(0).isEqualTo(first);
        assertThat(nfs.read(file, 0, 8).bytes()).isEqualTo(noise(8));
    }

    @Test
    void aWriteOfOtherBytesIsNoCopyWhateverItsXid() throws IOException {
        byte[] file = nfs.create(root, "file", 0644).handle();
        byte[] bytes = noise(16 << 10);
        byte[] write = nfs.rpc().encode(NFS, 3, 7,
                out -> out.writeOpaque(file).writeLong(0).writeInt(bytes.length).writeInt(UNSTABLE).writeOpaque(bytes));
        assertThat(words(nfs.rpc().exchange(write).results())).startsWith(0);
        write[write.length - 1]++;
        bytes[bytes.length - 1]++;

        assertThat(words(nfs.rpc().exchange(write).results())).startsWith(0);
        assertThat(nfs.read(file, 0, bytes.length).bytes()).isEqualTo(bytes);
    }

    @Test
    void aLayoutsHandleMovesDataWhateverTheModeAndDoesNothingElse() {
        Created created = nfs.create(root, "file", 0600);
        long inode = created.file().inode();
        Volume volume = server.node.fileHost().find(bucket).orElseThrow().volume();
        long fence = volume.inodes().get(inode).fence();
        Handles handles = new Handles(server.node.fileHost().handleKey());
        byte[] reader = handles.encode(Handle.forDataServer(volume.id(), inode, false, fence));
        byte[] writer = handles.encode(Handle.forDataServer(volume.id(), inode, true, fence));

        nfs.rpc().actAs(ALICE);
        assertThat(nfs.write(writer, 0, UNSTABLE, noise(50)).verifier()).isEqualTo(nfs.commit(writer));
        assertRefused(ACCES, () -> nfs.write(reader, 0, UNSTABLE, noise(1)));
        assertRefused(ACCES, () -> nfs.set(writer, NONE.withSize(0L)));
        assertRefused(ACCES, () -> nfs.link(writer, root, "link"));
        volume.contents().fence(inode, fence);
        assertRefused(ACCES, () -> nfs.write(writer, 0, FILE_SYNC, noise(1)));

        nfs.remove(root, "file");
        assertThat(nfs.read(reader, 0, 100).bytes()).isEqualTo(noise(50));
        server.node.root().admin().removeExports(bucket, null);
        assertRefused(STALE, () -> nfs.read(reader, 0, 100));
    }

    @Test
    void aDataServerNeverSaysPermWhichLinuxWouldRetryForEver() {
        Store store = server.node.root();
        store.admin().createNamedKey(Admin.DEFAULT_TENANT, bucket);
        store.objects().put(bucket, "sealed", ObjectMetadata.EMPTY,
                WriteOptions.NONE.withEncryption(Encryption.named(bucket)), Precondition.NONE,
                new BodyOptions(0, true, null)).commit(Expected.NOTHING);
        byte[] file = nfs.lookup(root, "sealed");
        byte[] writer = new Handles(server.node.fileHost().handleKey())
                .encode(Handle.forDataServer(store.files(bucket).id(), nfs.getAttributes(file).inode(), true, 0));

        assertRefused(Nfs3Client.PERM, () -> nfs.write(file, 0, UNSTABLE, noise(1)));
        assertRefused(ACCES, () -> nfs.write(writer, 0, UNSTABLE, noise(1)));
    }

    @Test
    void theChangeTimeMovesWithEveryWriteThoughTheClockIsBehind() {
        byte[] file = nfs.create(root, "file", 0644).handle();
        long first = nfs.write(file, 0, FILE_SYNC, noise(10)).file().after().changed();
        server.lag = Duration.ofHours(1);
        try {
            long buffered = nfs.write(file, 0, UNSTABLE, noise(5)).file().after().changed();
            assertThat(buffered).isGreaterThan(first);
            nfs.commit(file);
            assertThat(nfs.getAttributes(file).changed()).isEqualTo(buffered);
            assertRefused(NOT_SYNC, () -> nfs.setIfChanged(file, NONE.withMode(0600), first));
            assertThat(nfs.setIfChanged(file, NONE.withMode(0600), buffered).after().changed()).isGreaterThan(buffered);
        } finally {
            server.lag = Duration.ZERO;
        }
    }

    private static int[] words(XdrReader in) {
        return IntStream.generate(in::readInt).limit(in.remaining() / Integer.BYTES).toArray();
    }
}
