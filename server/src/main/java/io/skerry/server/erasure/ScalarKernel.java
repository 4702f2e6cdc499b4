package io.skerry.server.erasure;

import java.util.Arrays;

/** One look-up in a table of products for each byte and factor. */
final class ScalarKernel implements Kernel {
    static final ScalarKernel INSTANCE = new ScalarKernel();

    private final byte[][] products = new byte[Field.SIZE][Field.SIZE];

    private ScalarKernel() {
        for (int factor = 0; factor < Field.SIZE; factor++) {
            for (int value = 0; value < Field.SIZE; value++) {
                products[factor][value] = (byte) Field.times(factor, value);
            }
        }
    }

    @Override
    public void combine(int[][] factors, int[] have, byte[][] inputs, int[] inputLengths, int[] wanted,
            byte[][] outputs, int from, int to) {
        for (int o = 0; o < wanted.length; o++) {
            Arrays.fill(outputs[o], from, to, (byte) 0);
            for (int i = 0; i < have.length; i++) {
                if (inputLengths[i] > from) {
                    add(products[factors[wanted[o]][have[i]]], inputs[i], outputs[o], from, to);
                }
            }
        }
    }

    private static void add(byte[] product, byte[] input, byte[] output, int from, int to) {
        for (int at = from; at < to; at++) {
            output[at] ^= product[input[at] & 0xFF];
        }
    }
}
