package io.skerry.server.hash;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One body's state, and the whole blocks that are still to go into it. One thread may add while another hashes. */
final class Backlog {
    final int[] state = ScalarMd5.initialState();

    private final Queue<Run> runs = new ConcurrentLinkedQueue<>();

    private static final class Run {
        final byte[] bytes;
        int offset;
        int blocks;

        Run(byte[] bytes, int offset, int blocks) {
            this.bytes = bytes;
            this.offset = offset;
            this.blocks = blocks;
        }
    }

    void add(byte[] bytes, int offset, int count) {
        if (count > 0) {
            runs.add(new Run(bytes, offset, count));
        }
    }

    /** Hashes the next blocks. */
    void hashAlone(int count) {
        for (int left = count; left > 0;) {
            Run run = runs.element();
            int taken = Math.min(left, run.blocks);
            ScalarMd5.compress(state, run.bytes, run.offset, taken);
            pass(run, taken);
            left -= taken;
        }
    }

    /** Moves the words of the next blocks to every {@code stride}th place of an array. */
    void spread(int count, int[] words, int first, int stride) {
        for (int done = 0; done < count;) {
            Run run = runs.element();
            int taken = Math.min(count - done, run.blocks);
            for (int block = 0; block < taken; block++, done++) {
                spreadBlock(run.bytes, run.offset + block * ScalarMd5.BLOCK_BYTES, words,
                        first + done * ScalarMd5.BLOCK_WORDS * stride, stride);
            }
            pass(run, taken);
        }
    }

    private static void spreadBlock(byte[] bytes, int offset, int[] words, int first, int stride) {
        for (int word = 0; word < ScalarMd5.BLOCK_WORDS; word++) {
            words[first + word * stride] = ScalarMd5.wordAt(bytes, offset + word * Integer.BYTES);
        }
    }

    private void pass(Run run, int count) {
        run.offset += count * ScalarMd5.BLOCK_BYTES;
        run.blocks -= count;
        if (run.blocks == 0) {
            runs.remove();
        }
    }
}
