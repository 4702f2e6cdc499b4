package io.skerry.server.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.internal.Digests;
import io.skerry.server.platform.VectorModule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Md5Test {
    private final long seed = Long.getLong("seed", System.nanoTime());
    private final Random random = new Random(seed);

    @BeforeAll
    static void loadVectors() {
        assertThat(VectorModule.PRESENT).isTrue();
    }

    @Test
    void everyShortLengthGivesTheJdksDigest() {
        Md5Pool pool = new Md5Pool();
        for (int length = 0; length < 300; length++) {
            assertAgrees(pool, length, random);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, true", "3, true", "1, false"})
    void bodiesThatAreHashedTogetherDoNotMix(int hashers, boolean vectorized) throws Exception {
        Md5Pool pool = new Md5Pool(hashers, vectorized);
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Future<?>> bodies = new ArrayList<>();
            for (int body = 0; body < 40; body++) {
                Random own = new Random(random.nextLong());
                bodies.add(threads
                        .submit(() -> assertAgrees(pool, own.nextInt(own.nextInt(4) == 0 ? 3_000_000 : 150_000), own)));
            }
            for (Future<?> body : bodies) {
                body.get();
            }
        }
    }

    @Test
    void whoeverSettlesFirstHashesTheBodiesThatWereOffered() {
        Md5Pool pool = new Md5Pool(1, true);
        List<byte[]> bodies = Stream.generate(() -> bytes(16_384, random)).limit(4).toList();
        List<byte[]> expected = bodies.stream().map(body -> Digests.md5().digest(body)).toList();
        List<Md5> digests = bodies.stream().map(body -> {
            Md5 md5 = pool.newDigest();
            md5.lend(body, 0, body.length);
            md5.offer();
            return md5;
        }).toList();
        digests.getLast().settle();
        bodies.forEach(body -> Arrays.fill(body, (byte) 0));
        assertThat(digests.stream().map(Md5::digest)).as("seed %d", seed).containsExactlyElementsOf(expected);
    }

    @Test
    void aLongBodyTakesAlongWhatOthersHaveLentMeanwhile() {
        Md5Pool pool = new Md5Pool(1, true);
        List<byte[]> bodies = Stream.generate(() -> bytes(256 << 10, random)).limit(2).toList();
        List<byte[]> expected = bodies.stream().map(body -> Digests.md5().digest(body)).toList();
        List<Md5> digests = Stream.generate(pool::newDigest).limit(2).toList();
        digests.getFirst().lend(bodies.getFirst(), 0, 256 << 10);
        digests.getLast().lend(bodies.getLast(), 0, 256 << 10);
        pool.newDigest().lend(new byte[1280 << 10], 0, 1280 << 10);
        bodies.forEach(body -> Arrays.fill(body, (byte) 0));
        assertThat(digests.stream().map(Md5::digest)).as("seed %d", seed).containsExactlyElementsOf(expected);
    }

    private void assertAgrees(Md5Pool pool, int length, Random choices) {
        byte[] body = bytes(length, choices);
        Md5 md5 = pool.newDigest();
        for (int at = 0, count; at < length; at += count) {
            count = Math.min(length - at, choices.nextInt(choices.nextBoolean() ? 100 : 70_000));
            md5.lend(body, at, count);
            if (choices.nextInt(3) == 0) {
                md5.offer();
            }
        }
        assertThat(md5.digest()).as("%d bytes, seed %d", length, seed).isEqualTo(Digests.md5().digest(body));
    }

    private static byte[] bytes(int length, Random source) {
        byte[] bytes = new byte[length];
        source.nextBytes(bytes);
        return bytes;
    }
}
