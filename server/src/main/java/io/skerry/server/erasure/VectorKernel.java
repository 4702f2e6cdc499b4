package io.skerry.server.erasure;

import static jdk.incubator.vector.VectorOperators.XOR;

import java.util.Arrays;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Multiplies 16 bytes at a time, by looking up the products of their low and high halves in two tables of 16.
 *
 * <p>The vectors have 128 bits because only then is a look-up one instruction on AVX2 and NEON alike. The loops are
 * written out because a vector that crosses a call which the compiler does not inline is boxed.
 */
final class VectorKernel implements Kernel {
    private static final VectorSpecies<Byte> LANES = ByteVector.SPECIES_128;
    private static final int WIDTH = 16;
    /** Small enough for sums to stay in the first-level cache, and for calls to be frequent enough to get compiled. */
    private static final int BLOCK_BYTES = 4096;
    /** For each factor, its products with 0x00 to 0x0F, and then with 0x00 to 0xF0. */
    private static final byte[][] TABLES = new byte[Field.SIZE][2 * WIDTH];

    static {
        for (int factor = 0; factor < Field.SIZE; factor++) {
            for (int half = 0; half < WIDTH; half++) {
                TABLES[factor][half] = (byte) Field.times(factor, half);
                TABLES[factor][WIDTH + half] = (byte) Field.times(factor, half << 4);
            }
        }
    }

    @Override
    public void combine(int[][] factors, int[] have, byte[][] inputs, int[] inputLengths, int[] wanted,
            byte[][] outputs, int from, int to) {
        int end = to - (to - from) % WIDTH;
        for (int start = from; start < end; start += BLOCK_BYTES) {
            combineBlock(factors, have, inputs, inputLengths, wanted, outputs, start,
                    Math.min(end, start + BLOCK_BYTES));
        }
        if (end < to) {
            ScalarKernel.INSTANCE.combine(factors, have, inputs, inputLengths, wanted, outputs, end, to);
        }
    }

    /** Takes inputs and outputs in pairs, whose eight tables stay in registers. A lone input is paired with zero. */
    private static void combineBlock(int[][] factors, int[] have, byte[][] inputs, int[] inputLengths, int[] wanted,
            byte[][] outputs, int from, int to) {
        for (int o = 0; o < wanted.length; o++) {
            Arrays.fill(outputs[o], from, to, (byte) 0);
        }
        int count = have.length;
        for (int a = next(inputLengths, 0, count, from); a < count;) {
            int b = next(inputLengths, a + 1, count, from);
            boolean paired = b < count;
            byte[] second = inputs[paired ? b : a];
            for (int o = 0; o < wanted.length; o += 2) {
                int[] p = factors[wanted[o]];
                byte[] pa = TABLES[p[have[a]]];
                byte[] pb = TABLES[paired ? p[have[b]] : 0];
                if (o + 1 < wanted.length) {
                    int[] q = factors[wanted[o + 1]];
                    addToTwo(inputs[a], second, pa, pb, outputs[o], TABLES[q[have[a]]],
                            TABLES[paired ? q[have[b]] : 0], outputs[o + 1], from, to);
                } else {
                    addToOne(inputs[a], second, pa, pb, outputs[o], from, to);
                }
            }
            a = next(inputLengths, b + 1, count, from);
        }
    }

    /** The first input from {@code first} on that has bytes at the position, or else at least {@code count}. */
    private static int next(int[] inputLengths, int first, int count, int position) {
        int input = first;
        while (input < count && inputLengths[input] <= position) {
            input++;
        }
        return input;
    }

    // selectFrom uses only the low four bits of each index. Bytes are shifted as ints, for x86 has no byte shift.
    private static void addToTwo(byte[] a, byte[] b, byte[] pa, byte[] pb, byte[] p, byte[] qa, byte[] qb, byte[] q,
            int from, int to) {
        ByteVector paLow = ByteVector.fromArray(LANES, pa, 0);
        ByteVector paHigh = ByteVector.fromArray(LANES, pa, WIDTH);
        ByteVector pbLow = ByteVector.fromArray(LANES, pb, 0);
        ByteVector pbHigh = ByteVector.fromArray(LANES, pb, WIDTH);
        ByteVector qaLow = ByteVector.fromArray(LANES, qa, 0);
        ByteVector qaHigh = ByteVector.fromArray(LANES, qa, WIDTH);
        ByteVector qbLow = ByteVector.fromArray(LANES, qb, 0);
        ByteVector qbHigh = ByteVector.fromArray(LANES, qb, WIDTH);
        for (int at = from; at < to; at += WIDTH) {
            ByteVector aLow = ByteVector.fromArray(LANES, a, at);
            ByteVector aHigh = aLow.reinterpretAsInts().lanewise(VectorOperators.LSHR, 4).reinterpretAsBytes();
            ByteVector bLow = ByteVector.fromArray(LANES, b, at);
            ByteVector bHigh = bLow.reinterpretAsInts().lanewise(VectorOperators.LSHR, 4).reinterpretAsBytes();
            aLow.selectFrom(paLow).lanewise(XOR, aHigh.selectFrom(paHigh)).lanewise(XOR, bLow.selectFrom(pbLow))
                    .lanewise(XOR, bHigh.selectFrom(pbHigh)).lanewise(XOR, ByteVector.fromArray(LANES, p, at))
                    .intoArray(p, at);
            aLow.selectFrom(qaLow).lanewise(XOR, aHigh.selectFrom(qaHigh)).lanewise(XOR, bLow.selectFrom(qbLow))
                    .lanewise(XOR, bHigh.selectFrom(qbHigh)).lanewise(XOR, ByteVector.fromArray(LANES, q, at))
                    .intoArray(q, at);
        }
    }

    private static void addToOne(byte[] a, byte[] b, byte[] pa, byte[] pb, byte[] p, int from, int to) {
        ByteVector paLow = ByteVector.fromArray(LANES, pa, 0);
        ByteVector paHigh = ByteVector.fromArray(LANES, pa, WIDTH);
        ByteVector pbLow = ByteVector.fromArray(LANES, pb, 0);
        ByteVector pbHigh = ByteVector.fromArray(LANES, pb, WIDTH);
        for (int at = from; at < to; at += WIDTH) {
            ByteVector aLow = ByteVector.fromArray(LANES, a, at);
            ByteVector aHigh = aLow.reinterpretAsInts().lanewise(VectorOperators.LSHR, 4).reinterpretAsBytes();
            ByteVector bLow = ByteVector.fromArray(LANES, b, at);
            ByteVector bHigh = bLow.reinterpretAsInts().lanewise(VectorOperators.LSHR, 4).reinterpretAsBytes();
            aLow.selectFrom(paLow).lanewise(XOR, aHigh.selectFrom(paHigh)).lanewise(XOR, bLow.selectFrom(pbLow))
                    .lanewise(XOR, bHigh.selectFrom(pbHigh)).lanewise(XOR, ByteVector.fromArray(LANES, p, at))
                    .intoArray(p, at);
        }
    }
}
