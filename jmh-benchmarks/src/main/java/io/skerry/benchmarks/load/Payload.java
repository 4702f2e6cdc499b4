package io.skerry.benchmarks.load;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.HexFormat;
import java.util.SplittableRandom;

/**
 * An object whose name and bytes follow from its number, so that nothing is kept to check a read against. Each block is
 * the same noise under a mask of its own: no two share a word, and nothing compresses.
 *
 * @param nested whether it is in one of 256 directories, which have the names 00 to ff
 */
public record Payload(long id, int size, boolean nested) {
    private static final int BLOCK_BYTES = 4096;
    private static final long[] NOISE = new SplittableRandom(1).longs(BLOCK_BYTES / Long.BYTES).toArray();
    /** Words are moved in bulk. One at a time they cost eight times as much, whenever the compiler inlines less. */
    private static final ThreadLocal<long[]> SCRATCH = ThreadLocal.withInitial(() -> new long[NOISE.length]);

    public Payload(long id, int size) {
        this(id, size, false);
    }

    /** Names do not sort by number, since a store has it easier when keys arrive in order. */
    public String name() {
        String digits = HexFormat.of().toHexDigits(mix(id));
        return nested ? digits.substring(0, 2) + "/" + digits.substring(2) : digits;
    }

    /** Puts a range into the buffer, at its position. */
    public void fill(int offset, int length, ByteBuffer target) {
        int end = offset + length;
        int shift = target.position() - offset;
        for (int at = offset; at < end;) {
            int words = wordsInBlock(at, end);
            if (words == 0) {
                target.put(at + shift, byteAt(at));
                at++;
            } else {
                fillWords(target, at + shift, at % BLOCK_BYTES / Long.BYTES, words, maskAt(at));
                at += words * Long.BYTES;
            }
        }
        target.position(end + shift);
    }

    /** Takes a range from the buffer, at its position, and fails unless every byte is right. */
    public void check(int offset, int length, ByteBuffer source) throws IOException {
        if (length > size - offset) {
            throw new IOException(name() + " is longer than the " + size + " bytes that were written");
        }
        int end = offset + length;
        int shift = source.position() - offset;
        long difference = 0;
        for (int at = offset; at < end;) {
            int words = wordsInBlock(at, end);
            if (words == 0) {
                difference |= source.get(at + shift) ^ byteAt(at);
                at++;
            } else {
                difference |= compareWords(source, at + shift, at % BLOCK_BYTES / Long.BYTES, words, maskAt(at));
                at += words * Long.BYTES;
            }
        }
        if (difference != 0) {
            throw new IOException(name() + " has a wrong byte between " + offset + " and " + end);
        }
        source.position(end + shift);
    }

    public void checkSize(long actual) throws IOException {
        if (actual != size) {
            throw new IOException(name() + " has " + actual + " bytes, and not the " + size + " that were written");
        }
    }

    private static void fillWords(ByteBuffer target, int index, int firstWord, int words, long mask) {
        long[] block = SCRATCH.get();
        for (int word = firstWord; word < firstWord + words; word++) {
            block[word] = NOISE[word] ^ mask;
        }
        wordsOf(target, index, words).put(block, firstWord, words);
    }

    private static long compareWords(ByteBuffer source, int index, int firstWord, int words, long mask) {
        long[] block = SCRATCH.get();
        wordsOf(source, index, words).get(block, firstWord, words);
        long difference = 0;
        for (int word = firstWord; word < firstWord + words; word++) {
            difference |= block[word] ^ NOISE[word] ^ mask;
        }
        return difference;
    }

    private static LongBuffer wordsOf(ByteBuffer bytes, int index, int words) {
        return bytes.slice(index, words * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    /** How many whole words start here, before the range or the block ends. */
    private static int wordsInBlock(int at, int end) {
        return at % Long.BYTES == 0 ? Math.min(end - at, BLOCK_BYTES - at % BLOCK_BYTES) / Long.BYTES : 0;
    }

    private byte byteAt(int at) {
        return (byte) ((NOISE[at % BLOCK_BYTES / Long.BYTES] ^ maskAt(at)) >>> (at % Long.BYTES * Byte.SIZE));
    }

    private long maskAt(int at) {
        return mix(mix(id) + at / BLOCK_BYTES);
    }

    /** One to one: a product with an odd number can be undone, and so can folding the high half into the low. */
    private static long mix(long value) {
        long spread = (value + 1) * 0x9e3779b97f4a7c15L;
        spread = (spread ^ (spread >>> 32)) * 0xd6e8feb86659fd93L;
        return spread ^ (spread >>> 32);
    }
}
