package io.skerry.server.erasure;

/** The inner loop of coding. Every kernel gives the same bytes. */
interface Kernel {
    /**
     * For each output o, and each position in [from, to), stores the sum over the inputs i of
     * {@code factors[wanted[o]][have[i]] * inputs[i][position]}. An input either reaches {@code to}, or ends by
     * {@code from} and is left out.
     */
    void combine(int[][] factors, int[] have, byte[][] inputs, int[] inputLengths, int[] wanted, byte[][] outputs,
            int from, int to);
}
