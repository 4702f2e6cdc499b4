package io.skerry.server.erasure;

/** The factors that give any piece from k others. Rows and columns are indexed by piece number. */
final class Matrices {
    /** Part of the stored format: it is above the number of any data piece. */
    private static final int FIRST_PARITY_POINT = 16;

    private Matrices() {}

    /**
     * From the data pieces: the identity, above a Cauchy matrix whose rows are scaled to begin with 1. Every square
     * part of such a matrix can be inverted, which is why any k pieces will do.
     */
    static int[][] generator(int dataPieces, int pieces) {
        int[][] factors = new int[pieces][pieces];
        for (int data = 0; data < dataPieces; data++) {
            factors[data][data] = 1;
            for (int parity = dataPieces; parity < pieces; parity++) {
                int point = FIRST_PARITY_POINT + parity - dataPieces;
                factors[parity][data] = Field.over(point, point ^ data);
            }
        }
        return factors;
    }

    /** From the pieces whose bits are set, by exchanging one absent data piece at a time for a parity piece. */
    static int[][] from(int present, int dataPieces, int pieces) {
        int[][] factors = generator(dataPieces, pieces);
        int parity = dataPieces;
        for (int data = 0; data < dataPieces; data++) {
            if ((present & (1 << data)) == 0) {
                parity += Integer.numberOfTrailingZeros(present >>> parity);
                exchange(factors, data, parity++);
            }
        }
        return factors;
    }

    /** Solves the known piece's row for the absent one, and substitutes that in every row. The pivot is never 0. */
    private static void exchange(int[][] factors, int absent, int known) {
        int[] equation = factors[known].clone();
        equation[known] = 1; // now its terms add up to 0, so any multiple of it can be added to a row
        for (int[] row : factors) {
            int scale = Field.over(row[absent], equation[absent]);
            for (int column = 0; column < row.length; column++) {
                row[column] ^= Field.times(scale, equation[column]);
            }
        }
    }
}
