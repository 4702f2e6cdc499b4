package io.skerry.api;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** CRC-64/NVME, which the JDK lacks, sixteen bytes at a time. */
final class Crc64Nvme implements java.util.zip.Checksum {
    static final long POLYNOMIAL = 0x9A6C9329AC4BC9B5L;

    private static final int STRIDE = 16;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /** At 256 n + b: the remainder of the byte b followed by n zero bytes. */
    private static final long[] TABLE = table();

    private long state = -1;

    @Override
    public void update(int value) {
        state = (state >>> 8) ^ TABLE[(int) (state ^ value) & 0xFF];
    }

    @Override
    public void update(byte[] bytes, int offset, int length) {
        int at = offset;
        int end = offset + length;
        long crc = state;
        for (; end - at >= STRIDE; at += STRIDE) {
            crc = fold(crc ^ (long) LONGS.get(bytes, at), 8 * 256) ^ fold((long) LONGS.get(bytes, at + 8), 0);
        }
        state = crc;
        for (; at < end; at++) {
            update(bytes[at]);
        }
    }

    @Override
    public long getValue() {
        return ~state;
    }

    @Override
    public void reset() {
        state = -1;
    }

    private static long fold(long word, int base) {
        return TABLE[base + 7 * 256 + ((int) word & 0xFF)]
                ^ TABLE[base + 6 * 256 + ((int) (word >>> 8) & 0xFF)]
                ^ TABLE[base + 5 * 256 + ((int) (word >>> 16) & 0xFF)]
                ^ TABLE[base + 4 * 256 + ((int) (word >>> 24) & 0xFF)]
                ^ TABLE[base + 3 * 256 + ((int) (word >>> 32) & 0xFF)]
                ^ TABLE[base + 2 * 256 + ((int) (word >>> 40) & 0xFF)]
                ^ TABLE[base + 256 + ((int) (word >>> 48) & 0xFF)]
                ^ TABLE[base + (int) (word >>> 56)];
    }

    private static long[] table() {
        long[] table = new long[STRIDE * 256];
        for (int value = 0; value < 256; value++) {
            long crc = value;
            for (int bit = 0; bit < 8; bit++) {
                crc = (crc >>> 1) ^ (-(crc & 1) & POLYNOMIAL);
            }
            table[value] = crc;
        }
        for (int at = 256; at < table.length; at++) {
            long shorter = table[at - 256];
            table[at] = (shorter >>> 8) ^ table[(int) shorter & 0xFF];
        }
        return table;
    }
}
