package io.skerry.server.hash;

import static java.lang.Integer.rotateLeft;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** The compression function of RFC 1321. The JDK's cannot go on from a state that vectors have left. */
final class ScalarMd5 {
    static final int BLOCK_BYTES = 64;
    static final int BLOCK_WORDS = 16;
    static final int STATE_WORDS = 4;
    /** What each of the 64 steps adds. */
    static final int[] SINES = IntStream.rangeClosed(1, 64)
            .map(step -> (int) (long) (Math.abs(StrictMath.sin(step)) * 0x1p32)).toArray();

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private ScalarMd5() {}

    static int[] initialState() {
        return new int[]{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    }

    static int wordAt(byte[] bytes, int offset) {
        return (int) WORDS.get(bytes, offset);
    }

    static void compress(int[] state, byte[] bytes, int offset, int blocks) {
        for (int block = 0; block < blocks; block++) {
            compress(state, bytes, offset + block * BLOCK_BYTES);
        }
    }

    /** Each step waits for the one before, so its newest input comes into the sum last. */
    private static void compress(int[] state, byte[] in, int at) {
        int a = state[0];
        int b = state[1];
        int c = state[2];
        int d = state[3];
        for (int i = 0; i < 16; i += 4) {
            a = b + rotateLeft(a + input(in, at, i, i) + (d ^ (b & (c ^ d))), 7);
            d = a + rotateLeft(d + input(in, at, i + 1, i + 1) + (c ^ (a & (b ^ c))), 12);
            c = d + rotateLeft(c + input(in, at, i + 2, i + 2) + (b ^ (d & (a ^ b))), 17);
            b = c + rotateLeft(b + input(in, at, i + 3, i + 3) + (a ^ (c & (d ^ a))), 22);
        }
        for (int i = 16; i < 32; i += 4) {
            a = b + rotateLeft(a + input(in, at, i, 5 * i + 1) + (c & ~d) + (b & d), 5);
            d = a + rotateLeft(d + input(in, at, i + 1, 5 * i + 6) + (b & ~c) + (a & c), 9);
            c = d + rotateLeft(c + input(in, at, i + 2, 5 * i + 11) + (a & ~b) + (d & b), 14);
            b = c + rotateLeft(b + input(in, at, i + 3, 5 * i) + (d & ~a) + (c & a), 20);
        }
        for (int i = 32; i < 48; i += 4) {
            a = b + rotateLeft(a + input(in, at, i, 3 * i + 5) + (c ^ d ^ b), 4);
            d = a + rotateLeft(d + input(in, at, i + 1, 3 * i + 8) + (b ^ c ^ a), 11);
            c = d + rotateLeft(c + input(in, at, i + 2, 3 * i + 11) + (a ^ b ^ d), 16);
            b = c + rotateLeft(b + input(in, at, i + 3, 3 * i + 14) + (d ^ a ^ c), 23);
        }
        for (int i = 48; i < 64; i += 4) {
            a = b + rotateLeft(a + input(in, at, i, 7 * i) + (c ^ (b | ~d)), 6);
            d = a + rotateLeft(d + input(in, at, i + 1, 7 * i + 7) + (b ^ (a | ~c)), 10);
            c = d + rotateLeft(c + input(in, at, i + 2, 7 * i + 14) + (a ^ (d | ~b)), 15);
            b = c + rotateLeft(b + input(in, at, i + 3, 7 * i + 5) + (d ^ (c | ~a)), 21);
        }
        state[0] += a;
        state[1] += b;
        state[2] += c;
        state[3] += d;
    }

    private static int input(byte[] block, int offset, int step, int word) {
        return wordAt(block, offset + (word & (BLOCK_WORDS - 1)) * Integer.BYTES) + SINES[step];
    }
}
