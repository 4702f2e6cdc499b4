package io.skerry.server.erasure;

import io.skerry.api.Protection;
import io.skerry.server.platform.VectorModule;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A systematic code: pieces 0 to k-1 are the data, and the rest are parity. A parity piece does not depend on how many
 * there are, so 4+2 and 4+3 share theirs. Safe for any thread.
 */
public final class ReedSolomon {
    private static final int CACHE_BITS = 6;
    private static final AtomicReferenceArray<@Nullable ReedSolomon> CODES = new AtomicReferenceArray<>(
            Protection.MAX_DATA_PIECES + 1);

    private final int dataPieces;
    private final int pieces;
    private final Kernel kernel;
    private final Solution encoding;
    /** A set of pieces has one slot, and takes it from whichever was there. */
    private final AtomicReferenceArray<@Nullable Solution> decodings = new AtomicReferenceArray<>(1 << CACHE_BITS);

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Solution(int present, int[][] factors) {}

    ReedSolomon(int dataPieces, Kernel kernel) {
        this.dataPieces = dataPieces;
        this.pieces = dataPieces + Protection.MAX_SPARE_PIECES;
        this.kernel = kernel;
        encoding = new Solution((1 << dataPieces) - 1, Matrices.generator(dataPieces, pieces));
    }

    /** On vector instructions if the JVM has the module {@code jdk.incubator.vector}. */
    public static ReedSolomon of(int dataPieces) {
        ReedSolomon code = CODES.get(checked(dataPieces));
        if (code == null) {
            code = new ReedSolomon(dataPieces, vectorized() ? new WarmingKernel() : ScalarKernel.INSTANCE);
            CODES.set(dataPieces, code);
        }
        return code;
    }

    /** The same code without vector instructions, to compare with. */
    public static ReedSolomon scalar(int dataPieces) {
        return new ReedSolomon(checked(dataPieces), ScalarKernel.INSTANCE);
    }

    public static boolean vectorized() {
        return VectorModule.PRESENT;
    }

    /**
     * Computes the pieces numbered {@code wanted} from the k distinct pieces numbered {@code have}, in any order.
     *
     * @param inputLengths an input counts as zeros from there on, whatever its array holds
     * @param outputs each gets {@code length} bytes from offset 0. None may be an input's array.
     */
    public void derive(int[] have, byte[][] inputs, int[] inputLengths, int[] wanted, byte[][] outputs, int length) {
        int[][] factors = factorsFrom(have);
        for (int piece : wanted) {
            Objects.checkIndex(piece, pieces);
        }
        // In spans within which no input ends.
        for (int from = 0; from < length;) {
            int to = length;
            for (int i = 0; i < dataPieces; i++) {
                if (inputLengths[i] > from) {
                    to = Math.min(to, inputLengths[i]);
                }
            }
            kernel.combine(factors, have, inputs, inputLengths, wanted, outputs, from, to);
            from = to;
        }
    }

    private int[][] factorsFrom(int[] have) {
        int present = 0;
        for (int piece : have) {
            present |= 1 << Objects.checkIndex(piece, pieces);
        }
        if (have.length != dataPieces || Integer.bitCount(present) != dataPieces) {
            throw new IllegalArgumentException(
                    "The code needs " + dataPieces + " distinct pieces, not " + Arrays.toString(have));
        }
        if (present == encoding.present()) {
            return encoding.factors();
        }
        int slot = (present * 0x9E3779B9) >>> (Integer.SIZE - CACHE_BITS);
        Solution solution = decodings.get(slot);
        if (solution == null || solution.present() != present) {
            solution = new Solution(present, Matrices.from(present, dataPieces, pieces));
            decodings.set(slot, solution);
        }
        return solution.factors();
    }

    private static int checked(int dataPieces) {
        if (dataPieces < 1 || dataPieces > Protection.MAX_DATA_PIECES) {
            throw new IllegalArgumentException(
                    "A code has 1 to " + Protection.MAX_DATA_PIECES + " data pieces, not " + dataPieces);
        }
        return dataPieces;
    }
}
