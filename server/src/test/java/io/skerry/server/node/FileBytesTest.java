package io.skerry.server.node;

import static io.skerry.server.node.TestNode.BUCKET;
import static io.skerry.server.node.TestNode.MIB;
import static io.skerry.server.node.TestNode.await;
import static io.skerry.server.node.TestNode.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Precondition;
import io.skerry.api.UploadRef;
import io.skerry.api.file.Contents;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Lease;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.OpenFile;
import io.skerry.api.file.Share;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.server.Seeds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** File writes through a real node: against arrays of bytes, under pressure, and down to the space that they take. */
class FileBytesTest {
    private static final int NEARLY_NOTHING = 64 * 1024;
    private static final User ROOT = User.ROOT;

    @TempDir
    private Path data;
    private TestNode node;
    private Volume volume;

    @BeforeEach
    void start() throws StartException {
        node = new TestNode(TestNode.config(data));
        volume = node.store.files(BUCKET);
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {3000, 9000, 400_000})
    void randomCallsAgreeWithArraysAndLeaveNoGarbage(int span) throws Exception {
        Random random = new Random(Seeds.next("File bytes"));
        long[] files = {create("0"), create("1")};
        byte[][] model = {new byte[0], new byte[0]};
        for (int step = 0; step < 700; step++) {
            int which = random.nextInt(2);
            long file = files[which];
            int offset = random.nextInt(span);
            byte[] bytes = noise(step, 1 + random.nextInt(span / (random.nextBoolean() ? 3 : 100)));
            switch (random.nextInt(14)) {
                case 0, 1, 2, 3, 4 -> {
                    write(file, offset, bytes);
                    model[which] = patched(model[which], offset, bytes);
                }
                case 5 -> {
                    int size = random.nextInt(4) == 0 ? 0 : offset;
                    volume.inodes().set(ROOT, file, NewAttributes.NONE.withSize((long) size), null);
                    model[which] = Arrays.copyOf(model[which], size);
                }
                case 6 -> {
                    volume.contents().deallocate(ROOT, file, offset, bytes.length);
                    model[which] = patched(model[which], offset,
                            new byte[range(model[which], offset, bytes.length).length]);
                }
                case 7 -> {
                    volume.contents().append(ROOT, file, ByteBuffer.wrap(bytes));
                    model[which] = patched(model[which], model[which].length, bytes);
                }
                case 8 -> {
                    int from = random.nextInt(span);
                    byte[] copied = range(model[1 - which], from, bytes.length);
                    assertThat(volume.contents().copy(ROOT, files[1 - which], from, file, offset, bytes.length))
                            .isEqualTo(copied.length);
                    model[which] = patched(model[which], offset, copied);
                }
                case 9 -> {
                    volume.contents().commit(file);
                    node.copy(Integer.toString(which), "copy");
                    assertThat(node.get("copy")).isEqualTo(model[which]);
                }
                default -> assertThat(read(file, offset, bytes.length))
                        .isEqualTo(range(model[which], offset, bytes.length));
            }
            assertThat(volume.inodes().get(file).size()).isEqualTo(model[which].length);
        }
        node.store.objects().deleteAll(BUCKET, List.of("0", "1", "copy"));
        await("the space", () -> node.usedBytes() < NEARLY_NOTHING && buffered() == 0);
    }

    @Test
    void aFileInManyExtentsIsOverwrittenCutAndGrownInSteps() {
        long file = create("file");
        byte[] model = new byte[20_000];
        for (int round = 0; round < 2; round++) {
            for (int at = 0; at < model.length; at += 4) {
                write(file, at, new byte[]{1});
                model[at] = 1;
            }
            volume.contents().commit(file);
            assertThat(read(file, 0, MIB)).isEqualTo(Arrays.copyOf(model, model.length - 3));
            if (round == 0) {
                write(file, 1, new byte[19_000]);
                assertThat(volume.contents().commit(file).file().after().storedBytes()).isEqualTo(19_250);
            }
        }

        volume.inodes().set(ROOT, file, NewAttributes.NONE.withSize(2L), null);
        volume.inodes().set(ROOT, file, NewAttributes.NONE.withSize(20_000L), null);

        assertThat(read(file, 0, MIB)).isEqualTo(patched(new byte[20_000], 0, new byte[]{1}));
    }

    @Test
    void aReadThatATruncationOvertakesInventsNoZeros() throws Exception {
        long source = create("source");
        long file = create("file");
        byte[] piece = new byte[16];
        Arrays.fill(piece, (byte) 1);
        // More extents than one look-up gives.
        for (int half = 0; half < 2; half++) {
            for (int at = half; at < 1000; at += 2) {
                write(source, (long) at * piece.length, piece);
            }
            volume.contents().commit(source);
        }

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<?> cutting = threads.submit(() -> {
                for (int round = 0; round < 30; round++) {
                    volume.contents().copy(ROOT, source, 0, file, 0, Long.MAX_VALUE);
                    volume.inodes().set(ROOT, file, NewAttributes.NONE.withSize(0L), null);
                }
            });
            while (!cutting.isDone()) {
                byte[] found = read(file, 0, 1000 * piece.length);
                assertThat(IntStream.range(0, found.length).filter(at -> found[at] != 1).count()).isZero();
            }
            cutting.get();
        }
    }

    @Test
    void aMultipartObjectIsChangedWithoutMovingItsData() throws IOException {
        UploadRef upload = node.createUpload("parts");
        node.store.uploads().complete(upload,
                List.of(node.putPart(upload, 1, noise(1, 5 * MIB)), node.putPart(upload, 2, noise(2, MIB))),
                Precondition.NONE, null, -1);
        byte[] before = node.get("parts");
        long file = volume.directories().lookup(ROOT, Volume.ROOT, "parts").inode();
        long used = node.usedBytes();

        write(file, 5 * MIB - 1, noise(3, 2));
        volume.contents().commit(file);
        volume.contents().copy(ROOT, file, 0, create("clone"), 0, Long.MAX_VALUE);

        assertThat(node.get("parts")).isEqualTo(node.get("clone")).isEqualTo(patched(before, 5 * MIB - 1, noise(3, 2)));
        assertThat(node.usedBytes()).isLessThan(used + NEARLY_NOTHING);
    }

    @Test
    void moreWritesThanTheBufferHoldsAllArrive() throws Exception {
        List<Callable<Long>> writers = IntStream.range(0, 20).<Callable<Long>>mapToObj(seed -> () -> {
            long file = create("f" + seed);
            byte[] body = noise(seed, 3 * MIB);
            for (int at = 0; at < body.length; at += MIB / 4) {
                write(file, at, range(body, at, MIB / 4));
                assertThat(buffered()).isLessThanOrEqualTo(48 * MIB);
            }
            return file;
        }).toList();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Long>> files = threads.invokeAll(writers);
            for (int seed = 0; seed < files.size(); seed++) {
                assertThat(read(files.get(seed).get(), 0, 4 * MIB)).isEqualTo(noise(seed, 3 * MIB));
            }
        }
    }

    @Test
    void bytesThatWereWrittenOverComeBackThoughTheirChunksAreStillInUse() throws Exception {
        long file = create("file");
        byte[] model = new byte[0];
        // Each round leaves a few bytes of the last one's chunk in use.
        for (int round = 0; round < 40; round++) {
            byte[] bytes = noise(round, MIB - 100 * round);
            write(file, 0, bytes);
            volume.contents().commit(file);
            model = patched(model, 0, bytes);
        }
        FileInfo written = volume.inodes().get(file);

        await("the space", () -> node.usedBytes() < 10 * MIB);

        assertThat(node.get("file")).isEqualTo(model);
        assertThat(volume.inodes().get(file)).isEqualTo(written);
    }

    @Test
    void aScanIsServedFromBytesThatWereFetchedAhead() {
        byte[] body = noise(1, 8 * MIB);
        node.put("key", body);
        long file = volume.directories().lookup(ROOT, Volume.ROOT, "key").inode();

        for (int at = 0; at < body.length; at += MIB / 16) {
            assertThat(read(file, at, MIB / 16)).isEqualTo(range(body, at, MIB / 16));
        }

        assertThat(node.metrics.counter("skerry.read.cache.lookups", "result", "miss").count()).isLessThan(16);
    }

    @Test
    void anOpenFileOutlivesItsNameAndARestart() throws Exception {
        node.put("key", noise(1, MIB));
        long file = volume.directories().lookup(ROOT, Volume.ROOT, "key").inode();
        volume.locks().open(lease(1), ROOT, file, Share.READ, false);
        node.delete("key");
        node.awaitUpkeep();
        write(file, 0, noise(2, 100));

        stop();
        start();
        Lease heir = lease(2);
        OpenFile reclaimed = volume.locks().open(heir, ROOT, file, Share.READ, true);
        heir.endReclaim();
        node.awaitUpkeep();

        assertThat(read(file, 0, MIB)).isEqualTo(patched(noise(1, MIB), 0, noise(2, 100)));
        reclaimed.close();
        await("the space", () -> node.usedBytes() < NEARLY_NOTHING);
    }

    private Lease lease(long id) {
        return node.node.fileHost().leases().begin(id, new byte[1], 1, Duration.ofSeconds(90), _ -> false);
    }

    private double buffered() {
        return node.metrics.get("skerry.files.buffered.bytes").gauge().value();
    }

    private long create(String name) {
        return volume.directories().create(ROOT, Volume.ROOT, name, NewFile.of(FileType.REGULAR, NewAttributes.NONE))
                .file().inode();
    }

    private void write(long file, long offset, byte[] bytes) {
        volume.contents().write(ROOT, file, offset, ByteBuffer.wrap(bytes), Contents.UNFENCED);
    }

    private byte[] read(long file, long offset, int length) {
        ByteBuffer into = ByteBuffer.wrap(noise(0, length));
        volume.contents().read(ROOT, file, offset, into);
        return Arrays.copyOf(into.array(), into.position());
    }

    private static byte[] range(byte[] all, int offset, int length) {
        return Arrays.copyOfRange(all, Math.min(offset, all.length), Math.min(offset + length, all.length));
    }

    private static byte[] patched(byte[] old, int offset, byte[] bytes) {
        if (bytes.length == 0) {
            return old;
        }
        byte[] result = Arrays.copyOf(old, Math.max(old.length, offset + bytes.length));
        System.arraycopy(bytes, 0, result, offset, bytes.length);
        return result;
    }
}
