package io.skerry.server.erasure;

/**
 * Until the optimizing compiler has seen it, vector code is hundreds of times slower than scalar code, and on a
 * busy node that can last. So each call times the vector kernel on a sample, which also warms it, and gives the rest to
 * the faster kernel.
 */
final class WarmingKernel implements Kernel {
    private static final int SAMPLE_BYTES = 512;
    /** For one byte and one factor: far more than compiled vector code takes, and far less than cold code does. */
    private static final int SLOW_NANOS = 2;

    private final Kernel vector = new VectorKernel();

    @Override
    public void combine(int[][] factors, int[] have, byte[][] inputs, int[] inputLengths, int[] wanted,
            byte[][] outputs, int from, int to) {
        int rest = Math.min(to, from + SAMPLE_BYTES);
        long start = System.nanoTime();
        vector.combine(factors, have, inputs, inputLengths, wanted, outputs, from, rest);
        boolean warm = System.nanoTime() - start < (long) SLOW_NANOS * SAMPLE_BYTES * have.length * wanted.length;
        (warm ? vector : ScalarKernel.INSTANCE).combine(factors, have, inputs, inputLengths, wanted, outputs, rest, to);
    }
}
