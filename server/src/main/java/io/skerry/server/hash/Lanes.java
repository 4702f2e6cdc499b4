package io.skerry.server.hash;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Hashes several bodies at once. For one thread at a time, and only where the Vector API is present. */
final class Lanes {
    /** On some processors a pass takes as long as two bodies do in turn. */
    static final int LEAST_BODIES = 3;

    /** Their words stay in the first-level cache. */
    private static final int BLOCKS_AT_A_TIME = 16;
    private static final int TRIALS = 200;
    private static final int TRIAL_BLOCKS = 256;
    private static final long TRIAL_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final int[] states = new int[ScalarMd5.STATE_WORDS * VectorMd5.LANES];
    private final int[] words = new int[BLOCKS_AT_A_TIME * ScalarMd5.BLOCK_WORDS * VectorMd5.LANES];

    /**
     * Vector code is hundreds of times slower until it has been compiled, which it may never be. This runs it for up to
     * some seconds, and says whether it has come to beat the fewest bodies hashed in turn.
     */
    static boolean warmUp() {
        Lanes lanes = new Lanes();
        byte[] bytes = new byte[TRIAL_BLOCKS * ScalarMd5.BLOCK_BYTES];
        List<Backlog> few = Stream.generate(Backlog::new).limit(LEAST_BODIES).toList();
        long scalarNanos = Long.MAX_VALUE;
        for (int trial = 0; trial < TRIALS; trial++) {
            few.forEach(body -> body.add(bytes, 0, TRIAL_BLOCKS));
            few.forEach(body -> body.add(bytes, 0, TRIAL_BLOCKS));
            long start = System.nanoTime();
            few.forEach(body -> body.hashAlone(TRIAL_BLOCKS));
            long middle = System.nanoTime();
            lanes.hash(few, TRIAL_BLOCKS);
            scalarNanos = Math.min(scalarNanos, middle - start);
            if (System.nanoTime() - middle < scalarNanos) {
                return true;
            }
            LockSupport.parkNanos(TRIAL_PAUSE_NANOS);
        }
        return false;
    }

    /** Hashes the next blocks of each. */
    void hash(List<Backlog> bodies, int blocks) {
        for (int lane = 0; lane < bodies.size(); lane++) {
            for (int word = 0; word < ScalarMd5.STATE_WORDS; word++) {
                states[word * VectorMd5.LANES + lane] = bodies.get(lane).state[word];
            }
        }
        for (int left = blocks; left > 0; left -= BLOCKS_AT_A_TIME) {
            int count = Math.min(left, BLOCKS_AT_A_TIME);
            for (int lane = 0; lane < bodies.size(); lane++) {
                bodies.get(lane).spread(count, words, lane, VectorMd5.LANES);
            }
            for (int block = 0; block < count; block++) {
                VectorMd5.compress(states, words, block);
            }
        }
        for (int lane = 0; lane < bodies.size(); lane++) {
            for (int word = 0; word < ScalarMd5.STATE_WORDS; word++) {
                bodies.get(lane).state[word] = states[word * VectorMd5.LANES + lane];
            }
        }
    }
}
