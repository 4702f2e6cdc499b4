package io.skerry.api;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Arithmetic modulo a reflected CRC polynomial, in which the top bit stands for x^0. */
record CrcAlgebra(long polynomial, int bytes) {
    /** Appending n bytes multiplies a CRC by x^(8n), and the inversions at both ends cancel. */
    byte[] concatenate(byte[] first, byte[] second, long secondLength) {
        long shifted = toLong(first);
        long power = one() >>> Byte.SIZE;
        for (long rest = secondLength; rest != 0; rest >>>= 1) {
            if ((rest & 1) != 0) {
                shifted = multiply(shifted, power);
            }
            power = multiply(power, power);
        }
        return toBytes(shifted ^ toLong(second), bytes);
    }

    private long one() {
        return 1L << (bytes * Byte.SIZE - 1);
    }

    private long multiply(long left, long right) {
        long product = 0;
        long term = right;
        for (long bit = one(); bit != 0; bit >>>= 1) {
            if ((left & bit) != 0) {
                product ^= term;
            }
            term = (term >>> 1) ^ (-(term & 1) & polynomial);
        }
        return product;
    }

    private static long toLong(byte[] bigEndian) {
        long value = 0;
        for (byte next : bigEndian) {
            value = value << Byte.SIZE | Byte.toUnsignedLong(next);
        }
        return value;
    }

    static byte[] toBytes(long value, int length) {
        byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(value).array();
        return Arrays.copyOfRange(all, Long.BYTES - length, Long.BYTES);
    }
}
