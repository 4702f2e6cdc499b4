package io.skerry.benchmarks.matrix;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes such as {@code 100}, {@code 64KiB} and {@code 16MiB}. */
final class Sizes {
    private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,9})(B?|KiB|MiB)");
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;
    private static final int MOST = 1 << 30;

    private Sizes() {}

    static int parse(String text) {
        Matcher size = FORM.matcher(text);
        long bytes = !size.matches() ? 0 : Long.parseLong(size.group(1)) * switch (size.group(2)) {
            case "KiB" -> KIB;
            case "MiB" -> MIB;
            default -> 1;
        };
        if (bytes < 1 || bytes > MOST) {
            throw new IllegalArgumentException("'" + text + "' is not a size from 1 to 1024MiB, such as 64KiB");
        }
        return (int) bytes;
    }

    static String format(int bytes) {
        if (bytes % MIB == 0) {
            return bytes / MIB + "MiB";
        }
        return bytes % KIB == 0 ? bytes / KIB + "KiB" : bytes + "B";
    }
}
