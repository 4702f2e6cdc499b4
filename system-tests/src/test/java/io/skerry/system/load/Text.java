package io.skerry.system.load;

import java.util.Arrays;
import java.util.Random;

/** Contents that every client can carry, and that cost next to nothing to make. */
final class Text {
    private static final String POOL = new Random(0).ints(6 << 20, 'a', 'z' + 1)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append).toString();

    private Text() {}

    /** Up to 5 MiB. */
    static String of(int length, Random random) {
        int start = random.nextInt(POOL.length() - length);
        return POOL.substring(start, start + length);
    }

    static void assertSame(String name, String read, String written) {
        if (!read.equals(written)) {
            throw new AssertionError("%s has %d bytes, which differ from the %d written at %d".formatted(name,
                    read.length(), written.length(), Arrays.mismatch(read.toCharArray(), written.toCharArray())));
        }
    }
}
