package io.skerry.client.cache;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ContentVersion;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTierTest {
    private static final int MIB = Sample.MIB;

    @TempDir
    Path folder;

    @Test
    void blocksSurviveARestartAndOpenOnlyAsThemselvesUnderTheirKey() throws IOException {
        Sample sample = new Sample(1, MIB + 17);
        assertThat(read(sample, 8 * MIB)).isEqualTo(sample.bytes.length);
        assertThat(read(sample, 8 * MIB)).isZero();

        String file = HexFormat.of().formatHex(Files.readAllBytes(file()));
        assertThat(file.contains(HexFormat.of().formatHex(sample.bytes, 100, 116))).isFalse();
        assertThat(Files.getPosixFilePermissions(file())).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        try (DiskTier other = new DiskTier(folder, OptionalLong.empty(), "another secret"); DiskTier own = open()) {
            assertThat(other.get(sample.content.block(0))).isNull();
            ContentVersion version = sample.content.version();
            assertThat(own.get(new Content("another", version, MIB + 17).block(0))).isNull();
            assertThat(own.get(new Content("cluster", new ContentVersion(1, 1, 2, 1), MIB + 17).block(0))).isNull();
            assertThat(own.get(new Content("cluster", version, MIB + 17).block(0))).isNotNull();
        }
    }

    @Test
    void aBlockIsNeverSealedTheSameWayTwice() {
        Sample sample = new Sample(1, 100);
        assertThat(Stream.generate(() -> new Sealer(Sample.SECRET)).limit(10)
                .map(sealer -> sealer.seal(sealer.secretOf(sample.content.block(0)), sample.bytes))
                .map(sealed -> HexFormat.of().formatHex(sealed, 0, 12))).doesNotHaveDuplicates();
    }

    @Test
    void oneFlippedBitCostsOneBlockOnce() throws IOException {
        Sample sample = new Sample(1, MIB);
        read(sample, 4 * MIB);
        byte[] file = Files.readAllBytes(file());
        file[file.length / 2] ^= 1;
        Files.write(file(), file);
        assertThat(read(sample, 4 * MIB)).isEqualTo(Block.BYTES);
        assertThat(read(sample, 4 * MIB)).isZero();
    }

    @Test
    void anyDamageIsAMissAndHeals() throws IOException {
        Random random = Sample.seeded();
        Sample sample = new Sample(1, 300_000);
        long refetched = 0;
        for (int round = 0; round < 60; round++) {
            Files.deleteIfExists(file());
            read(sample, MIB);
            try (RandomAccessFile file = new RandomAccessFile(file().toFile(), "rw")) {
                int reach = List.of(RingHeader.BYTES, 12_288, (int) file.length()).get(round % 3);
                byte[] junk = new byte[random.nextInt(1, reach)];
                random.nextBytes(junk);
                file.seek(random.nextInt(reach));
                if (round % 4 == 0) {
                    file.setLength(file.getFilePointer());
                } else {
                    file.write(junk);
                }
            }
            refetched += read(sample, MIB);
            assertThat(read(sample, MIB)).isZero();
        }
        assertThat(refetched).isPositive();
    }

    @Test
    void theOldestGoFirstAndTheFileKeepsItsSize() throws IOException {
        Random random = Sample.seeded();
        int size = 2 * MIB + 1234;
        List<Sample> samples = IntStream.range(0, 2000)
                .mapToObj(i -> new Sample(i, 1 + random.nextInt(i < 1000 ? Block.BYTES : 100))).toList();
        try (DiskTier disk = new DiskTier(folder, OptionalLong.of(size), Sample.SECRET)) {
            for (Sample sample : samples) {
                disk.put(sample.content.block(0), sample.bytes);
                assertThat(Files.size(file())).isLessThanOrEqualTo(size);
            }
            assertThat(samples.subList(0, 1480)).noneMatch(sample -> disk.mayHave(sample.content.block(0)));
            assertThat(samples.subList(1500, 2000)).allMatch(sample -> disk.get(sample.content.block(0)) != null);
        }
        assertThat(folder.toFile().list()).containsExactly(Ring.FILE_NAME);
    }

    @Test
    void aStatedSizeResizesTheFolderForAllAndNoSizeAdoptsIt() throws IOException {
        Sample sample = new Sample(1, 3 * MIB);
        read(sample, 8 * MIB);
        try (DiskTier running = open()) {
            assertThat(running.get(sample.content.block(0))).isNotNull();
            read(new Sample(2, 10), MIB);
            for (int index = 0; index < sample.content.blocks(); index++) {
                running.put(sample.content.block(index), sample.block(index));
            }
        }
        assertThat(Files.size(file())).isLessThanOrEqualTo(MIB);
    }

    @Test
    void aHeadThatNoRingCanHaveStartsTheFileAnew() throws IOException {
        Sample sample = new Sample(1, 1000);
        for (long head : new long[]{0, Long.MAX_VALUE}) {
            Files.write(file(), new RingHeader(MIB, head).toBytes().array());
            read(sample, MIB);
            assertThat(read(sample, MIB)).isZero();
        }
    }

    @Test
    void aNewerFormatIsNamedAndLeftAlone() throws IOException {
        ByteBuffer header = ByteBuffer.allocate(16).put("SKRYCACH".getBytes(US_ASCII)).putInt(2);
        CRC32C crc = new CRC32C();
        crc.update(header.array(), 0, 12);
        Files.write(file(), header.putInt((int) crc.getValue()).array());
        try (DiskTier disk = new DiskTier(folder, OptionalLong.of(MIB), Sample.SECRET)) {
            new Sample(1, 1000).readThrough(alone(disk));
            assertThat(disk.problem().orElseThrow()).contains("format 2");
        }
        assertThat(file()).hasBinaryContent(header.array());
    }

    @Test
    void aFolderThatCannotBeMadeFailsNoRead() throws IOException {
        Path blocked = Files.createFile(folder.resolve("file")).resolve("cache");
        try (DiskTier disk = new DiskTier(blocked, OptionalLong.empty(), Sample.SECRET)) {
            assertThat(new Sample(1, 1000).readThrough(alone(disk))).isEqualTo(1000);
            assertThat(disk.problem().orElseThrow()).contains(blocked.toString());
        }
    }

    @Test
    void anInterruptedReaderDoesNotCloseTheDiskForOthers() throws IOException {
        Sample sample = new Sample(1, 1000);
        read(sample, MIB);
        try (DiskTier disk = open()) {
            Thread.currentThread().interrupt();
            assertThat(disk.get(sample.content.block(0))).isNull();
            assertThat(Thread.interrupted()).isTrue();
            assertThat(sample.readThrough(alone(disk))).isZero();
        }
    }

    /** A limit on the size of files makes writes fail as a full disk does. */
    @Test
    void aDiskThatFillsFailsNoReadAndKeepsWhatItHad() throws Exception {
        Process child = Neighbour.start("ulimit -f 1024; ", folder, 8 * MIB, 60);
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        assertThat(child.waitFor()).as(output).isZero();
        assertThat(output).contains("cannot be used");
        assertThat(read(Neighbour.sample(0), 8 * MIB)).isZero();
    }

    @Test
    void processesShareAFolderAndOneThatIsKilledSpoilsNothing() throws Exception {
        Process child = Neighbour.start("", folder, 256 * MIB, 5000);
        try (DiskTier disk = new DiskTier(folder, OptionalLong.of(256 * MIB), Sample.SECRET)) {
            try {
                assertThat(child.getInputStream().read()).isEqualTo('>');
                for (int i = 1; i <= 300; i++) {
                    Sample sample = Neighbour.sample(-i);
                    disk.put(sample.content.block(0), sample.bytes);
                }
            } finally {
                child.destroyForcibly().waitFor();
            }
            Sample last = Neighbour.sample(-301);
            disk.put(last.content.block(0), last.bytes);
            for (int i = -301; i <= 0; i++) {
                assertThat(Neighbour.sample(i).readThrough(alone(disk))).isZero();
            }
        }
    }

    /** Another process, which reads a series of samples through the same folder. */
    static final class Neighbour {
        private Neighbour() {}

        static Sample sample(int number) {
            return new Sample(number, 40_000);
        }

        static Process start(String prelude, Path folder, long size, int limit) throws IOException {
            return new ProcessBuilder("sh", "-c", prelude + "exec \"$@\"", "sh",
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:-UsePerfData", "-cp",
                    System.getProperty("java.class.path"), Neighbour.class.getName(), folder.toString(), "" + size,
                    "" + limit).redirectErrorStream(true).start();
        }

        public static void main(String[] arguments) throws IOException {
            DiskTier disk = new DiskTier(Path.of(arguments[0]), OptionalLong.of(Long.parseLong(arguments[1])),
                    Sample.SECRET);
            try (disk) {
                disk.put(sample(0).content.block(0), sample(0).bytes);
                System.out.println(">");
                for (int i = 1; i < Integer.parseInt(arguments[2]); i++) {
                    sample(i).readThrough(alone(disk));
                    LockSupport.parkNanos(1_000_000);
                }
            }
            disk.problem().ifPresent(System.out::println);
        }
    }

    private long read(Sample sample, long diskBytes) throws IOException {
        try (DiskTier disk = new DiskTier(folder, OptionalLong.of(diskBytes), Sample.SECRET)) {
            return sample.readThrough(alone(disk));
        }
    }

    private DiskTier open() {
        return new DiskTier(folder, OptionalLong.empty(), Sample.SECRET);
    }

    private Path file() {
        return folder.resolve(Ring.FILE_NAME);
    }

    private static Tiers alone(DiskTier disk) {
        return new Tiers(new MemoryTier(0), disk);
    }
}
