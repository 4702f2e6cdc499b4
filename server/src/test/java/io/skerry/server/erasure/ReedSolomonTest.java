package io.skerry.server.erasure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.server.Seeds;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReedSolomonTest {
    private static final HexFormat HEX = HexFormat.of();

    private final Random random = new Random(Seeds.next("ReedSolomonTest"));

    /** Stored pieces depend on these bytes. They were worked out from docs/fabric.md by a separate program. */
    @Test
    void parityIsWhatTheFormatSays() {
        byte[][] data = Stream
                .of("Skerry keeps bytes ", "on rocks in the sea", "and loses none when", "two of them go down")
                .map(text -> text.getBytes(US_ASCII)).toArray(byte[][]::new);
        for (ReedSolomon code : variants(4)) {
            assertThat(Stream.of(derive(code, range(0, 4), data, new int[]{4, 5, 11})).map(HEX::formatHex))
                    .containsExactly("dcd65da6b49a03a33e4a2f0091e88afde4c9a2", "da0ec346c24410c8a51fde37d4b769fdffc9d9",
                            "2fbfd57b0b3da0218c3ac6797f572a792a6a7e");
        }
    }

    @Test
    void everyLossThatASmallCodeAllowsIsMadeGood() {
        for (int k = 1; k <= 6; k++) {
            byte[][] pieces = encode(k, 4, 19);
            for (int present = 0; present < 1 << pieces.length; present++) {
                if (Integer.bitCount(present) == k) {
                    assertAllFollowFrom(BitSet.valueOf(new long[]{present}).stream().toArray(), pieces);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"8,3", "16,8"})
    void anyPiecesInAnyOrderWillDo(int k, int m) {
        byte[][] pieces = encode(k, m, 17);
        for (int round = 0; round < 300; round++) {
            assertAllFollowFrom(pick(k, k + m), pieces);
        }
    }

    @Test
    void allKernelsTreatShortInputsAsZerosAndWriteOnlyTheLength() {
        assertThat(ReedSolomon.vectorized()).isTrue();
        for (int round = 0; round < 200; round++) {
            int k = 1 + random.nextInt(round == 0 ? 4 : 16);
            int length = round == 0 ? 65_552 : random.nextInt(round % 20 == 0 ? 9000 : 100);
            int[] have = pick(k, k + 8);
            int[] wanted = pick(random.nextInt(5), k + 8);
            int[] lengths = IntStream.range(0, k)
                    .map(_ -> random.nextBoolean() ? length : random.nextInt(2) * random.nextInt(length + 1)).toArray();
            byte[][] inputs = IntStream.of(lengths).mapToObj(n -> noise(n + random.nextInt(2) * 20))
                    .toArray(byte[][]::new);
            byte[][] padded = IntStream.range(0, k)
                    .mapToObj(i -> Arrays.copyOf(Arrays.copyOf(inputs[i], lengths[i]), length)).toArray(byte[][]::new);
            byte[][] expected = derive(ReedSolomon.scalar(k), have, padded, wanted);

            for (ReedSolomon code : variants(k)) {
                byte[] before = noise(length + 20);
                byte[][] outputs = Stream.generate(before::clone).limit(wanted.length).toArray(byte[][]::new);
                code.derive(have, inputs, lengths, wanted, outputs, length);
                for (int o = 0; o < wanted.length; o++) {
                    assertThat(outputs[o]).isEqualTo(ByteBuffer.wrap(before.clone()).put(expected[o]).array());
                }
            }
        }
    }

    @Test
    void repeatedOrTooFewPiecesAreRefused() {
        for (int[] have : List.of(new int[]{1, 1}, new int[]{2})) {
            assertThatThrownBy(() -> derive(ReedSolomon.of(2), have, new byte[2][1], new int[]{0}))
                    .hasMessageContaining("2 distinct pieces");
        }
        assertThatThrownBy(() -> ReedSolomon.of(17)).hasMessageContaining("1 to 16");
    }

    private static List<ReedSolomon> variants(int k) {
        return List.of(ReedSolomon.of(k), new ReedSolomon(k, new VectorKernel()), ReedSolomon.scalar(k));
    }

    private byte[][] encode(int k, int m, int length) {
        byte[][] data = Stream.generate(() -> noise(length)).limit(k).toArray(byte[][]::new);
        byte[][] pieces = derive(ReedSolomon.of(k), range(0, k), data, range(0, k + m));
        assertThat(Arrays.copyOf(pieces, k)).isDeepEqualTo(data);
        return pieces;
    }

    private static void assertAllFollowFrom(int[] have, byte[][] pieces) {
        byte[][] inputs = IntStream.of(have).mapToObj(piece -> pieces[piece]).toArray(byte[][]::new);
        assertThat(derive(ReedSolomon.of(have.length), have, inputs, range(0, pieces.length)))
                .as("from %s", Arrays.toString(have)).isDeepEqualTo(pieces);
    }

    private static byte[][] derive(ReedSolomon code, int[] have, byte[][] inputs, int[] wanted) {
        int length = inputs[0].length;
        byte[][] outputs = new byte[wanted.length][length];
        code.derive(have, inputs, Stream.of(inputs).mapToInt(input -> length).toArray(), wanted, outputs, length);
        return outputs;
    }

    private int[] pick(int count, int bound) {
        return random.ints(0, bound).distinct().limit(count).toArray();
    }

    private static int[] range(int from, int to) {
        return IntStream.range(from, to).toArray();
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
