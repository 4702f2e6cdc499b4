package io.skerry.server.erasure;

/** Arithmetic in GF(2^8) modulo x^8 + x^4 + x^3 + x^2 + 1, in which adding is exclusive or. */
final class Field {
    static final int SIZE = 256;

    private static final int POLYNOMIAL = 0x11D;
    private static final int[] LOGARITHMS = new int[SIZE];
    /** Of x, twice over, so that a sum of logarithms needs no reduction. */
    private static final int[] POWERS = new int[2 * SIZE];

    static {
        int power = 1;
        for (int exponent = 0; exponent < SIZE - 1; exponent++) {
            POWERS[exponent] = power;
            POWERS[exponent + SIZE - 1] = power;
            LOGARITHMS[power] = exponent;
            power = power < 0x80 ? power << 1 : (power << 1) ^ POLYNOMIAL;
        }
    }

    private Field() {}

    static int times(int a, int b) {
        return a == 0 || b == 0 ? 0 : POWERS[LOGARITHMS[a] + LOGARITHMS[b]];
    }

    /** The divisor is not 0. */
    static int over(int dividend, int divisor) {
        return times(dividend, POWERS[SIZE - 1 - LOGARITHMS[divisor]]);
    }
}
