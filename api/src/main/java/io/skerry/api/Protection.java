package io.skerry.api;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a bucket's data is kept against the loss of nodes. Its text form is {@code copies:N} or {@code ec:K+M}. */
public record Protection(int dataPieces, int sparePieces) {
    public static final int MAX_DATA_PIECES = 16;
    public static final int MAX_SPARE_PIECES = 8;
    public static final Protection DEFAULT = copies(3);

    private static final Pattern TEXT = Pattern.compile("copies:(\\d{1,6})|ec:(\\d{1,6})\\+(\\d{1,6})");

    /**
     * Refuses with {@link Refusal#INVALID_ARGUMENT} what makes no sense.
     *
     * @param dataPieces how many pieces it takes to read a chunk: 1 where each is a copy
     * @param sparePieces how many more are kept, and so how many nodes may be lost
     */
    public Protection {
        if (dataPieces == 1) {
            require(sparePieces >= 0 && sparePieces <= MAX_SPARE_PIECES,
                    "A bucket keeps 1 to " + (MAX_SPARE_PIECES + 1) + " copies");
        } else {
            require(dataPieces >= 2 && dataPieces <= MAX_DATA_PIECES,
                    "A code has 2 to " + MAX_DATA_PIECES + " data pieces");
            require(sparePieces >= 1 && sparePieces <= MAX_SPARE_PIECES,
                    "A code has 1 to " + MAX_SPARE_PIECES + " parity pieces");
        }
    }

    public static Protection copies(int count) {
        return new Protection(1, count - 1);
    }

    /** Reed-Solomon. */
    public static Protection coded(int dataPieces, int parityPieces) {
        require(dataPieces != 1, "A code with 1 data piece only makes copies: ask for copies:N");
        return new Protection(dataPieces, parityPieces);
    }

    public static Protection parse(String text) {
        Matcher parts = TEXT.matcher(text.strip().toLowerCase(Locale.ROOT));
        require(parts.matches(), "A protection is copies:N or ec:K+M, such as copies:3 or ec:4+2");
        return parts.group(1) != null
                ? copies(Integer.parseInt(parts.group(1)))
                : coded(Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
    }

    public boolean isCoded() {
        return dataPieces > 1;
    }

    /** Each goes to a node of its own. */
    public int pieces() {
        return dataPieces + sparePieces;
    }

    @Override
    public String toString() {
        return isCoded() ? "ec:" + dataPieces + "+" + sparePieces : "copies:" + pieces();
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, rule);
        }
    }
}
